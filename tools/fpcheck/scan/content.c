#include "scan/content.h"

#include <stdlib.h>

#include "base/text.h"

struct keeping {
	struct content *content;
	bool reads_dynamic;
	bool is_on_disk;
};

static const char *keep(struct record *record, const char *text)
{
	if (!text)
		return NULL;
	strlist_add(&record->strings, text);
	return record->strings.items[record->strings.count - 1];
}

/* Findings in an object are told by their sections. They come in the sections' order. */
static void keep_sections(struct record *record, const struct checked_file *file)
{
	ARRAY_OF(struct section) kept = { 0 };
	const struct section *previous = NULL;

	for (size_t i = 0; i < file->verification.findings.count; i++) {
		const struct section *section = image_object_section_at(
			file->image, file->verification.findings.items[i].address);

		if (section && section != previous)
			ARRAY_PUSH(&kept, (struct section){ .address = section->address,
							    .name = keep(record, section->name) });
		previous = section;
	}
	record->outline.sections = kept.items;
	record->outline.section_count = kept.count;
}

static void keep_results(struct record *record, const struct checked_file *file)
{
	struct verification *verification = &record->file.verification;
	const size_t count = file->verification.findings.count;

	*verification = file->verification;
	verification->findings.items = memory_new(count, sizeof(struct finding));
	verification->findings.capacity = count;
	for (size_t i = 0; i < count; i++) {
		verification->findings.items[i] = file->verification.findings.items[i];
		verification->findings.items[i].name =
			keep(record, file->verification.findings.items[i].name);
	}
	for (size_t i = 0; i < file->problems.count; i++)
		problems_add_copy(&record->file.problems, &file->problems.items[i]);
	record->file.unwind = unwind_summary_copy(&file->unwind);
	for (size_t i = 0; i < file->exempted.count; i++)
		ARRAY_PUSH(&record->file.exempted, file->exempted.items[i]);
}

static void add_record(void *context, const struct checked_file *file)
{
	const struct keeping *keeping = context;
	struct content *content = keeping->content;
	struct record *record = memory_new(1, sizeof(*record));
	AUTO(error_clear) struct error damage = { 0 };

	record->file = (struct checked_file){ .status = file->status,
					      .accepted_by_link = file->accepted_by_link,
					      .build_log = file->build_log,
					      .sframe = file->sframe };
	record->file.path = keep(record, file->path);
	record->file.cause = keep(record, file->cause);
	record->file.sha256 = keep(record, file->sha256);
	record->file.build_id = keep(record, file->build_id);
	keep_results(record, file);
	ARRAY_PUSH(&content->records, record);
	if (!file->image)
		return;
	record->outline = (struct image){ .arch = file->image->arch,
					  .arch_name = file->image->arch_name,
					  .type = file->image->type };
	record->file.image = &record->outline;
	keep_sections(record, file);
	if (!keeping->is_on_disk && file->path[0] == '\0' && file->image->type != ET_REL)
		debug_names_keep(&content->debug, file);
	if (keeping->reads_dynamic && file->path[0] == '\0' &&
	    !dynamic_read(&content->dynamic, file->image, &damage))
		strlist_add(&content->errors, damage.message);
}

static struct checker keeping_checker(const struct checker *checker, struct keeping *keeping)
{
	struct checker keeper = *checker;

	keeper.report = add_record;
	keeper.context = keeping;
	return keeper;
}

void content_check(struct content *content, const struct checker *checker, struct check_input input)
{
	struct keeping keeping = { content, checker->follows_libraries, input.is_on_disk };
	const struct checker keeper = keeping_checker(checker, &keeping);

	input.name = "";
	if (checker->divert)
		checker->divert(checker->context, &input);
	else
		check_bytes(&keeper, input);
}

bool content_check_header(struct content *content, const struct checker *checker, struct bytes head)
{
	struct keeping keeping = { .content = content };
	const struct checker keeper = keeping_checker(checker, &keeping);

	return check_header(&keeper, "", head);
}

void content_set_sha256(struct content *content, const struct digests *digests)
{
	AUTO_FREE char *text = digests_sha256_text(digests);

	content->records.items[0]->file.sha256 = keep(content->records.items[0], text);
}

void content_add_cause(struct content *content, enum status status, const char *cause)
{
	add_record(&(struct keeping){ .content = content },
		   &(struct checked_file){ .path = "", .status = status, .cause = cause });
}

void content_mark_unsupported(struct content *content, const char *format)
{
	AUTO_FREE char *cause = text_format("%s files are not opened; unpack it first", format);

	content_add_cause(content, STATUS_UNVERIFIED, cause);
}

bool content_is_reported(const struct content *content)
{
	return content && !content->is_layer &&
	       (content_is_binary(content) || content->errors.count || content->has_entries);
}

static void free_record(struct record *record)
{
	check_clear(&record->file);
	strlist_clear(&record->strings);
	free(record->outline.sections);
	free(record);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_NESTING */
void content_free(struct content *content)
{
	if (!content)
		return;
	for (size_t i = 0; i < content->records.count; i++)
		free_record(content->records.items[i]);
	for (size_t i = 0; i < content->entries.count; i++) {
		free(content->entries.items[i].path);
		free(content->entries.items[i].target);
		content_free(content->entries.items[i].content);
	}
	free(content->records.items);
	free(content->entries.items);
	free(content->text);
	free(content->disk_path);
	dynamic_clear(&content->dynamic);
	debug_names_clear(&content->debug);
	strlist_clear(&content->errors);
	free(content);
}
