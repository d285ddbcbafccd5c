#include "origin/exempt_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "origin/object.h"
#include "process/process.h"

/*
 * It has SHF_EXCLUDE, so linkers drop it, but `ld -r` joins those of its inputs. Each mark is a
 * run of strings that an empty one ends: the exemption, the source, the size of the object's code,
 * and then the names of its functions.
 */
#define SECTION_NAME ".fpcc.exempt"

enum {
	FIELD_EXEMPTION,
	FIELD_SOURCE,
	FIELD_CODE_SIZE,
	FIELD_FIRST_FUNCTION,
};

static bool append_bytes(Elf_Scn *section, struct bytes bytes)
{
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return false;
	data->d_buf = bytes_for_libelf(bytes);
	data->d_size = bytes.size;
	data->d_align = 1;
	return true;
}

static bool add_section(Elf *elf, struct bytes content)
{
	static const uint8_t name[] = SECTION_NAME;
	size_t names_index;
	GElf_Shdr names_header;

	if (!elf || elf_getshdrstrndx(elf, &names_index) != 0)
		return false;

	/* Sections will move, so libelf must have read each of them first. */
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		elf_getdata(section, NULL);

	Elf_Scn *names = elf_getscn(elf, names_index);
	Elf_Scn *mark = elf_newscn(elf);
	if (!mark || !gelf_getshdr(names, &names_header))
		return false;

	GElf_Shdr header = {
		.sh_name = (GElf_Word)names_header.sh_size,
		.sh_type = SHT_PROGBITS,
		.sh_flags = SHF_EXCLUDE,
		.sh_addralign = 1,
	};
	elf_flagelf(elf, ELF_C_SET, ELF_F_DIRTY | ELF_F_PERMISSIVE);
	return append_bytes(names, (struct bytes){ name, sizeof(name) }) &&
	       append_bytes(mark, content) && gelf_update_shdr(mark, &header) &&
	       elf_update(elf, ELF_C_WRITE) >= 0;
}

static bool write_marked(int copy, struct bytes object, struct bytes content, struct error *error)
{
	if (!file_write_all(copy, object.data, object.size))
		return FAIL(error, "%s", strerror(errno));

	Elf *elf = elf_begin(copy, ELF_C_RDWR, NULL);
	const bool ok = add_section(elf, content) || FAIL(error, "%s", elf_errmsg(-1));
	elf_end(elf);
	return ok;
}

/* Through a copy, because a compiler cache may have hard-linked the object to its own. */
static bool replace_with_marked(const char *path, mode_t mode, struct bytes object,
				struct bytes content, struct error *error)
{
	AUTO_FREE char *directory = path_directory(path);
	AUTO_FREE char *temporary = path_join(directory, ".fpcc-XXXXXX");

	process_hold_signals();

	AUTO_CLOSE const int copy = mkostemp(temporary, O_CLOEXEC);
	bool ok = copy >= 0 ? write_marked(copy, object, content, error)
			    : FAIL(error, "%s", strerror(errno));
	if (ok && (fchmod(copy, mode & ACCESSPERMS) != 0 || rename(temporary, path) != 0))
		ok = FAIL(error, "%s", strerror(errno));
	if (!ok && copy >= 0)
		unlink(temporary);
	process_release_signals();
	return ok;
}

static uint64_t size_of_code(const struct image *image)
{
	uint64_t size = 0;

	for (size_t i = 0; i < image->section_count; i++)
		size += image->sections[i].flags & SHF_EXECINSTR ? image->sections[i].size : 0;
	return size;
}

static void write_mark(FILE *out, const struct object *object, const char *exemption,
		       const char *source)
{
	struct symbol symbol;

	fprintf(out, "%s%c%s%c%" PRIu64 "%c", exemption, 0, source, 0, size_of_code(&object->image),
		0);
	for (size_t next = 0; object_next_function(object, &next, &symbol);)
		fprintf(out, "%s%c", symbol.name, 0);
	fputc(0, out);
}

/* Without the part that it shares with the working directory, so that builds are reproducible. */
static const char *portable_part(const char *source, const char *working_directory)
{
	AUTO_FREE char *shared = text_copy(working_directory);

	while (!path_is_within(source, shared))
		text_replace(&shared, path_directory(shared));
	return source + strlen(shared) + (source[strlen(shared)] == '/');
}

bool exempt_mark_add(const char *path, const char *exemption, const char *source,
		     const struct config *config, struct error *error)
{
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(object_close) struct object object = { 0 };
	AUTO_FREE char *real_path = path_resolve(path);
	AUTO_FREE char *whole_source = path_absolute(config->directory, source);
	AUTO_FREE char *content = NULL;
	size_t size = 0;
	struct stat status;

	if (stat(real_path, &status) != 0 || !S_ISREG(status.st_mode))
		return true;

	bool ok = mapped_file_open(&file, real_path, error);
	if (ok && object_open(&object, file.bytes) &&
	    !image_section_named(&object.image, SECTION_NAME)) {
		FILE *out = memory_checked(open_memstream(&content, &size));

		write_mark(out, &object, exemption, portable_part(whole_source, config->directory));
		fclose(out);
		ok = replace_with_marked(real_path, status.st_mode, file.bytes,
					 (struct bytes){ (const uint8_t *)content, size }, error);
	}
	return ok || FAIL(error, "cannot mark %s as exempt: %s", path, error->message);
}

static void take_mark(struct exempt_marks *marks, const struct strlist *fields, uint64_t code_size)
{
	const bool has_functions = fields->count > FIELD_CODE_SIZE;
	struct exempt_mark mark = {
		.exemption = text_copy(fields->items[FIELD_EXEMPTION]),
		.source = has_functions ? text_copy(fields->items[FIELD_SOURCE]) : NULL,
		.covers_all = !has_functions ||
			      strtoull(fields->items[FIELD_CODE_SIZE], NULL, 10) == code_size,
	};

	strlist_extend(&mark.functions, fields, FIELD_FIRST_FUNCTION);
	strlist_sort(&mark.functions);
	ARRAY_PUSH(marks, mark);
}

void exempt_marks_read(struct exempt_marks *marks, const struct object *object)
{
	const struct section *section = image_section_named(&object->image, SECTION_NAME);
	const uint64_t code_size = section ? size_of_code(&object->image) : 0;
	struct strlist fields = { 0 };

	for (struct bytes rest = section ? section->bytes : (struct bytes){ 0 }; rest.size != 0;) {
		const size_t length = strnlen((const char *)rest.data, rest.size);

		if (length != 0)
			strlist_take(&fields, text_copy_bytes((const char *)rest.data, length));
		rest = bytes_from(rest, length + 1);
		if (fields.count != 0 && (length == 0 || rest.size == 0)) {
			take_mark(marks, &fields, code_size);
			strlist_clear(&fields);
		}
	}
}

/* The object was compiled in some directory above it, or above this link's. */
static void list_sources(const char *source, const char *start, struct strlist *found)
{
	AUTO_FREE char *directory = text_copy(start);

	for (bool is_last = false; !is_last; text_replace(&directory, path_directory(directory))) {
		AUTO_FREE char *path = path_absolute(directory, source);

		if (access(path, F_OK) == 0)
			strlist_add(found, path);
		is_last = text_equal(directory, "/");
	}
}

static bool confirm(struct exempt_mark *mark, const char *input, struct config *config,
		    struct error *error)
{
	AUTO(strlist_clear) struct strlist sources = { 0 };

	if (mark->source) {
		list_sources(mark->source, input, &sources);
		list_sources(mark->source, config->directory, &sources);
	}
	for (size_t i = 0; i < sources.count && !mark->is_in_force; i++) {
		if (!config_load_near_source(config, sources.items[i], error))
			return false;

		const struct exemption *matching =
			exemptions_find_source(&config->exemptions, sources.items[i]);
		if (matching)
			text_replace(&mark->exemption, text_copy(matching->name));
		mark->is_in_force = matching != NULL;
	}
	/* The object has left its source behind, so only the exemption's name can tell. */
	for (size_t i = 0; sources.count == 0 && i < config->exemptions.count; i++) {
		const struct exemption *each = &config->exemptions.items[i];

		mark->is_in_force |= text_equal(each->name, mark->exemption) &&
				     each->patterns[EXEMPT_SOURCE].count;
	}
	return true;
}

bool exempt_marks_confirm(struct exempt_marks *marks, const char *input, struct config *config,
			  struct error *error)
{
	AUTO_FREE char *path = marks->count ? path_absolute(config->directory, input) : NULL;

	for (size_t i = 0; i < marks->count; i++) {
		if (!confirm(&marks->items[i], path, config, error))
			return false;
	}
	return true;
}

const struct exempt_mark *exempt_marks_find(const struct exempt_marks *marks, const char *function)
{
	for (size_t i = 0; i < marks->count; i++) {
		const struct exempt_mark *mark = &marks->items[i];

		if (mark->covers_all ||
		    (function && strlist_sorted_contains(&mark->functions, function)))
			return mark;
	}
	return NULL;
}

void exempt_marks_clear(struct exempt_marks *marks)
{
	for (size_t i = 0; i < marks->count; i++) {
		free(marks->items[i].exemption);
		free(marks->items[i].source);
		strlist_clear(&marks->items[i].functions);
	}
	free(marks->items);
}
