#include "scan/check.h"

#include <stdlib.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/archive.h"
#include "elf/debug_file.h"
#include "elf/symbols.h"
#include "origin/object.h"
#include "policy/code_identity.h"
#include "scan/digest.h"
#include "scan/exhaustion.h"
#include "scan/packer.h"

static const char *const no_code_cause = "it holds no code";
static const char *const lto_cause =
	"it holds code for link-time optimisation; check the linked file";

struct source {
	const struct checker *checker;
	struct check_input input;
	size_t members;
};

static void report_cause(const struct checker *checker, const char *path, enum status status,
			 const char *cause)
{
	checker->report(checker->context,
			&(struct checked_file){ .path = path, .status = status, .cause = cause });
}

static bool has_lto_section(const struct image *image)
{
	for (size_t i = 0; i < image->section_count; i++) {
		if (text_starts_with(image->sections[i].name, ".gnu.lto_"))
			return true;
	}
	return false;
}

/* Whether some functions exist only as gcc's intermediate code, as after `ld -r` of both kinds. */
static bool has_slim_lto(const struct image *image)
{
	AUTO(error_clear) struct error error = { 0 };
	struct symbol_table table;

	if (!has_lto_section(image) || !symbol_table_open(&table, image, SHT_SYMTAB, &error))
		return false;
	for (size_t i = 0; i < table.count; i++) {
		if (text_equal(symbol_table_get(&table, i).name, "__gnu_lto_slim"))
			return true;
	}
	return false;
}

static bool has_code(const struct image *image)
{
	for (size_t i = 0; i < image->section_count; i++) {
		if ((image->sections[i].flags & SHF_EXECINSTR) && image->sections[i].size != 0)
			return true;
	}
	return false;
}

static const char *obstacle_in_header(const struct image *image)
{
	if (image->type != ET_EXEC && image->type != ET_DYN && image->type != ET_REL)
		return "it is not an executable, a library or an object";
	return image->arch == ARCH_OTHER ? "there is no decoder for its architecture" : NULL;
}

bool check_header(const struct checker *checker, const char *name, struct bytes head)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(image_close) struct image image = { 0 };
	Elf64_Ehdr header = { 0 };

	if (head.size < sizeof(header))
		return false;
	/* The part that both classes share, as a file without tables. */
	memcpy(&header, head.data, offsetof(Elf64_Ehdr, e_entry));
	if (!image_open(&image, (struct bytes){ (uint8_t *)&header, sizeof(header) }, &ignored) ||
	    !obstacle_in_header(&image))
		return false;
	checker->report(checker->context,
			&(struct checked_file){ .path = name,
						.status = STATUS_UNVERIFIED,
						.cause = obstacle_in_header(&image),
						.image = &image });
	return true;
}

const char *check_obstacle(const struct image *image)
{
	const struct packing packing = packer_recognise(image);

	if (obstacle_in_header(image))
		return obstacle_in_header(image);
	if (packing.cause && !packing.has_launcher)
		return packing.cause;
	if (image->type == ET_REL && !image_section_of_type(image, SHT_SYMTAB))
		return has_code(image) ? "it is an object without symbols, so nothing says where "
					 "its calls go"
				       : no_code_cause;
	return NULL;
}

static void count_exempted(struct checked_file *file, const struct ruling *ruling)
{
	size_t i = 0;

	while (i < file->exempted.count && file->exempted.items[i].name != ruling->exemption)
		i++;
	if (i == file->exempted.count)
		ARRAY_PUSH(&file->exempted, (struct exempted){ .name = ruling->exemption });
	++*(ruling->finding ? &file->exempted.items[i].functions
			    : &file->exempted.items[i].problems);
}

/* Makes the file's verdicts and problems what the assessment left of them. */
static void apply(const struct assessment *assessment, bool lists_all, struct checked_file *file)
{
	struct verification *verification = &file->verification;
	size_t kept = 0;

	for (size_t i = 0; i < assessment->rulings.count; i++) {
		const struct ruling *ruling = &assessment->rulings.items[i];

		if (ruling->exemption)
			count_exempted(file, ruling);
		if (!ruling->finding || ruling->finding->verdict != VERDICT_VIOLATION ||
		    ruling->severity != SEVERITY_IGNORE)
			continue;

		struct finding *finding =
			&verification->findings
				 .items[ruling->finding - verification->findings.items];
		finding->verdict = VERDICT_EXEMPT;
		finding->reason = ruling->exemption ? REASON_CONFIG : REASON_BUILD_LOG;
		file->accepted_by_link += !ruling->exemption;
		verification->counts[VERDICT_VIOLATION]--;
		verification->counts[VERDICT_EXEMPT]++;
	}
	for (size_t i = 0; i < verification->findings.count; i++) {
		if (lists_all || verification->findings.items[i].verdict != VERDICT_EXEMPT)
			verification->findings.items[kept++] = verification->findings.items[i];
	}
	verification->findings.count = kept;
	assessment_mark_exempt_problems(assessment, &file->problems);
	problems_drop_accepted(&file->problems);
	file->status = assessment->status;
	file->cause = assessment->cause;
}

static size_t count_functions(const struct checked_file *file)
{
	size_t functions = unwind_summary_total(file->unwind.counts);

	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		functions += file->verification.counts[verdict];
	return functions;
}

static bool is_left_to_lto(const struct checked_file *file)
{
	return file->image->type == ET_REL &&
	       (count_functions(file) ? has_slim_lto(file->image) : has_lto_section(file->image));
}

static const char *why_unverified(const struct checked_file *file)
{
	if (is_left_to_lto(file))
		return lto_cause;
	if (file->unwind.has_go && count_functions(file) == 0)
		return "it holds only Go, which has tables of its own";
	return packer_recognise(file->image).cause;
}

static void assess_file(const struct checker *checker, const char *place,
			const struct aliases *aliases, struct checked_file *file)
{
	AUTO(assessment_clear) struct assessment assessment = { 0 };
	AUTO_FREE char *path = path_absolute(checker->config->directory, place);
	AUTO_FREE char *resolved = checker->config->exemptions.count ? path_resolve(path) : NULL;
	const struct evidence evidence = {
		.stage = STAGE_GATE,
		.path = { path, resolved },
		.why_unverified = why_unverified(file),
		.verification = &file->verification,
		.aliases = aliases,
		.is_in_build_log = file->build_log != NULL,
		.problems = &file->problems,
		.has_checked_tables = unwind_summary_total(file->unwind.counts) != 0,
	};

	assess(&evidence, checker->config, &assessment);
	apply(&assessment, checker->options.list_all, file);
}

static bool judge(const struct source *source, struct checked_file *file, struct error *error)
{
	const struct checker *checker = source->checker;
	const bool has_violations = file->verification.counts[VERDICT_VIOLATION];
	AUTO(aliases_close) struct aliases aliases = { 0 };
	AUTO_FREE char *code =
		has_violations && checker->accepted_code.root ? code_identity(file->image) : NULL;

	if ((has_violations || file->problems.count) && checker->config->exemptions.count &&
	    !aliases_open(&aliases, file->image, error))
		return false;
	file->build_log = code ? map_get(&checker->accepted_code, code) : NULL;
	assess_file(checker, source->input.place, &aliases, file);
	return true;
}

void check_with_names(const struct checker *checker, const char *place,
		      const struct aliases *aliases, struct checked_file *file)
{
	if (file->status == STATUS_FAIL)
		assess_file(checker, place, aliases, file);
}

/* A profiler on another machine has no separate debug file. */
static bool require_own_symbols(struct checked_file *file, struct error *error)
{
	AUTO(debug_file_close) struct debug_file embedded = { 0 };
	struct image alone = *file->image;

	alone.debug = NULL;
	debug_file_attach_embedded(&embedded, &alone);
	return require_symbols(&alone, &file->problems, error);
}

static bool check_requirements(const struct checker *checker, struct checked_file *file,
			       struct error *error)
{
	const size_t functions = count_functions(file);

	if (functions == 0)
		return true;
	if (checker->requires_symbols && !require_own_symbols(file, error))
		return false;
	/* Startup code alone, as in crt1.o, has nothing that a table must cover. */
	return !checker->requires_sframe ||
	       functions == file->verification.counts[VERDICT_EXEMPT] ||
	       require_sframe(file->image, &file->sframe, &file->problems, error);
}

static void mark_debug_names(struct checked_file *file)
{
	for (size_t i = 0; file->image->debug && i < file->verification.findings.count; i++) {
		struct finding *finding = &file->verification.findings.items[i];

		finding->is_named_by_debug_file = image_debug_holds(file->image, finding->name);
	}
}

static bool check_code(const struct checker *checker, struct checked_file *file,
		       struct error *error)
{
	file->unwind.is_wanted = checker->proves_unwind;
	return checker->proves_unwind
		       ? require_unwind(file->image, checker->options, &file->unwind,
					&file->problems, error)
		       : verify_image(file->image, checker->options, &file->verification, error);
}

/* One file, with what must be freed even if memory runs out while it is examined. */
struct examination {
	const struct source *source;
	struct bytes bytes;
	struct debug_file debug;
	struct image image;
	struct checked_file file;
	struct error error;
};

static void examine(void *context)
{
	struct examination *each = context;
	const struct source *source = each->source;
	struct checked_file *file = &each->file;

	if (!image_open(&each->image, each->bytes, &each->error))
		return;
	file->image = &each->image;
	if (source->input.is_on_disk) {
		AUTO_FREE char *path = path_resolve(source->input.place);

		debug_file_attach(&each->debug, &each->image, path);
	} else {
		debug_file_attach_embedded(&each->debug, &each->image);
	}
	file->cause = check_obstacle(file->image);
	if (!file->cause && check_code(source->checker, file, &each->error) &&
	    check_requirements(source->checker, file, &each->error))
		judge(source, file, &each->error);
	mark_debug_names(file);
}

void check_clear(struct checked_file *file)
{
	verification_clear(&file->verification);
	problems_clear(&file->problems);
	unwind_summary_clear(&file->unwind);
	free(file->exempted.items);
}

static void check_elf(const struct source *source, const char *name, struct bytes bytes)
{
	const struct checker *checker = source->checker;
	/* First, because libelf is free to change the bytes. */
	const struct digests digests = digests_of(bytes, checker->identifies ? DIGEST_SHA256 : 0);
	AUTO_FREE char *sha256 = digests_sha256_text(&digests);
	AUTO(debug_key_clear) struct debug_key key = { 0 };
	struct examination each = {
		.source = source,
		.bytes = bytes,
		.file = { .path = name, .status = STATUS_UNVERIFIED, .sha256 = sha256 },
	};

	if (bytes_start_with(bytes, LLVM_BITCODE_MAGIC))
		each.file.cause = lto_cause;
	else
		exhaustion_guard(examine, &each, source->input.place, checker->options.threads != 1,
				 &each.error);
	if (checker->identifies && each.file.image && !each.error.message)
		key = debug_key_wanted(each.file.image);
	each.file.build_id = key.build_id;
	if (each.error.message)
		report_cause(checker, name, STATUS_ERROR, each.error.message);
	else
		checker->report(checker->context, &each.file);
	check_clear(&each.file);
	image_close(&each.image);
	debug_file_close(&each.debug);
	error_clear(&each.error);
}

static bool check_member(void *context, const char *member, struct bytes bytes, struct error *error)
{
	struct source *source = context;
	AUTO_FREE char *name = text_format("%s(%s)", source->input.name, member);

	(void)error;
	source->members++;
	/* An archive may carry other files, as Rust's and Go's do. */
	if (image_has_magic(bytes) || bytes_start_with(bytes, LLVM_BITCODE_MAGIC))
		check_elf(source, name, bytes);
	else
		report_cause(source->checker, name, STATUS_UNVERIFIED, "it is not an ELF file");
	return true;
}

void check_bytes(const struct checker *checker, struct check_input input)
{
	AUTO(error_clear) struct error error = { 0 };
	struct source source = { .checker = checker, .input = input };

	if (!archive_has_magic(input.bytes))
		check_elf(&source, input.name, input.bytes);
	else if (!input.disk_path && bytes_start_with(input.bytes, "!<thin>"))
		report_cause(checker, input.name, STATUS_UNVERIFIED,
			     "it is a thin archive, whose members are files of their own");
	else if (!archive_walk(input.bytes, input.disk_path, check_member, &source, &error))
		report_cause(checker, input.name, STATUS_ERROR, error.message);
	else if (source.members == 0)
		report_cause(checker, input.name, STATUS_UNVERIFIED, "the archive is empty");
}

void check_path(const struct checker *checker, const char *path)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };

	if (mapped_file_open(&file, path, &error))
		check_bytes(checker, (struct check_input){ path, path, path, file.bytes, true });
	else
		report_cause(checker, path, STATUS_ERROR, error.message);
}
