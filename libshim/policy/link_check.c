#include "policy/link_check.h"

#include <stdlib.h>

#include "argv/ld_command.h"
#include "base/path.h"
#include "base/text.h"
#include "policy/go_link.h"
#include "policy/relink.h"
#include "policy/zig_link.h"

struct check {
	const struct link *link;
	const struct config *config;
	struct link_result *result;
	const char *output; /* absolute */
};

static enum severity severity_of(const struct config *config, enum origin_class class)
{
	const enum severity severity = config_severity(config, class);

	return severity == SEVERITY_ERROR && config_mode(config) == MODE_WARN ? SEVERITY_WARNING
									      : severity;
}

static bool has_own_start_and_script(const struct link *link)
{
	AUTO(ld_command_clear) struct ld_command linker = { 0 };

	if (link->driver)
		return link->driver->has_script && link->driver->has_no_start_files;
	ld_command_parse(&linker, link->words);
	for (size_t i = 0; i < linker.inputs.count; i++) {
		if (text_ends_with(linker.inputs.items[i].name, "crt1.o"))
			return false;
	}
	return linker.has_script;
}

static const char *why_unverified(const struct link *link, const struct image *image)
{
	uint64_t needed;

	if (link->not_verified)
		return link->not_verified;
	if (image->arch == ARCH_OTHER)
		return "there is no decoder for its architecture";
	if (link->words && !image_dynamic_value(image, DT_NEEDED, &needed) &&
	    has_own_start_and_script(link))
		return "it is not a user-space program";
	return NULL;
}

/* An object may have been compiled under a .fpcc.ini that the link's directory cannot see. */
static bool accepts_foreign_mark(const struct config *config, const char *mark)
{
	for (size_t i = 0; i < config->exemptions.count; i++) {
		const struct exemption *exemption = &config->exemptions.items[i];

		if (text_equal(exemption->name, mark) && exemption->patterns[EXEMPT_SOURCE].count)
			return false;
	}
	return !config_flag(config, SETTING_LOCKED);
}

static const char *find_exemption(const struct check *check, const struct offence *offence)
{
	static const struct origin unknown = { 0 };
	const struct config *config = check->config;
	const struct origin *origin = offence->origin ? offence->origin : &unknown;

	if (origin->mark && accepts_foreign_mark(config, origin->mark))
		return origin->mark;
	if (config->exemptions.count == 0)
		return NULL;

	AUTO_FREE char *object =
		origin->path ? path_absolute(config->directory, origin->path) : NULL;
	struct exempt_subject subject =
		aliases_subject(&check->result->aliases, offence->finding->address, check->output);
	subject.object = object;
	subject.member = origin->member;
	subject.mark = origin->mark;

	const struct exemption *exemption = exemptions_find(&config->exemptions, &subject);
	return exemption ? exemption->name : NULL;
}

static bool list_offences(const struct check *check, bool list_all, struct error *error)
{
	struct link_result *result = check->result;
	const bool minds_unknown = config_severity(check->config, CLASS_UNKNOWN) != SEVERITY_IGNORE;

	if (!verify_image(&result->image, (struct verify_options){ .list_all = list_all },
			  &result->verification, error))
		return false;
	for (size_t i = 0; i < result->verification.findings.count; i++) {
		const struct finding *finding = &result->verification.findings.items[i];
		struct offence offence = { .finding = finding, .class = CLASS_UNKNOWN };

		if (finding->verdict == VERDICT_VIOLATION ||
		    (finding->verdict == VERDICT_UNKNOWN && minds_unknown)) {
			if (!result->aliases.names &&
			    !aliases_open(&result->aliases, &result->image, error))
				return false;
			offence.exemption = find_exemption(check, &offence);
			offence.needs_origin = !offence.exemption;
		}
		if (finding->verdict == VERDICT_VIOLATION || finding->verdict == VERDICT_UNKNOWN)
			ARRAY_PUSH(&result->offences, offence);
	}
	return true;
}

/* In a stripped file, a function that is only called through a pointer has no known start. */
static bool symbols_may_decide(const struct link_result *result, const struct offence *offence)
{
	return offence->finding->reason == REASON_UNPROVEN_PATH &&
	       !image_section_of_type(&result->image, SHT_SYMTAB);
}

static bool lacks_evidence(const struct link_result *result)
{
	for (size_t i = 0; i < result->offences.count; i++) {
		const struct offence *offence = &result->offences.items[i];

		if ((offence->needs_origin && !offence->origin) ||
		    symbols_may_decide(result, offence))
			return true;
	}
	return false;
}

static bool open_output(struct link_result *result, const char *path, struct error *error)
{
	return mapped_file_open(&result->file, path, error) &&
	       (!image_has_magic(result->file.bytes) ||
		image_open(&result->image, result->file.bytes, error));
}

/* The second output takes the place of the first in the result. */
static bool find_origins_by_relinking(const struct check *check, const struct link_inputs *inputs,
				      struct error *error)
{
	AUTO(relink_clear) struct relink relink = { 0 };
	struct link_result *result = check->result;

	link_result_clear(result);
	return relink_run(&relink, check->link, error) &&
	       open_output(result, relink.output, error) &&
	       (result->image.elf || FAIL(error, "linking again gave no ELF file")) &&
	       list_offences(check, true, error) &&
	       relink_find_origins(&relink, check->link, inputs, &result->image,
				   &result->verification, &result->origins, &result->offences,
				   error);
}

static bool find_linker_origins(const struct check *check, struct error *error)
{
	AUTO(link_inputs_clear) struct link_inputs inputs = { 0 };
	struct link_result *result = check->result;
	const struct link *link = check->link;

	if (!link_inputs_find(&inputs, link, error))
		return false;

	/*
	 * RISC-V's linkers shorten code. A name with a loose size could then mistake a function of
	 * this command's own sources for a library's.
	 */
	const bool sizes_may_shrink =
		result->image.arch == ARCH_RISCV64 &&
		!(link->driver && link->driver->source_count + link->driver->assembly_count);
	if (image_section_of_type(&result->image, SHT_SYMTAB))
		origins_match_symbols(&result->origins, &result->offences, &result->aliases,
				      &inputs, sizes_may_shrink);
	if (lacks_evidence(result) && !find_origins_by_relinking(check, &inputs, error))
		return false;
	origins_find_rust_library(&result->origins, &result->offences, &inputs);
	return true;
}

/* Its cache keeps zig's inputs, but only a second run shows where. */
static bool find_zig_origins(const struct check *check, struct error *error)
{
	AUTO(link_inputs_clear) struct link_inputs inputs = { 0 };
	struct link_result *result = check->result;
	AUTO_FREE char *twin = zig_link_again(check->link, &inputs, error);

	link_result_clear(result);
	if (!twin || !open_output(result, twin, error))
		return false;
	if (!result->image.elf)
		return FAIL(error, "linking again gave no ELF file");
	if (!list_offences(check, false, error))
		return false;
	origins_match_symbols(&result->origins, &result->offences, &result->aliases, &inputs,
			      result->image.arch == ARCH_RISCV64);
	return true;
}

static bool find_go_origins(const struct check *check, struct error *error)
{
	struct link_result *result = check->result;

	(void)error;
	go_find_origins(&result->origins, &result->offences, &result->image, check->link->go_root);
	return true;
}

static bool find_no_origins(const struct check *check, struct error *error)
{
	struct link_result *result = check->result;
	struct origin *origin = origins_add(&result->origins, NULL, NULL);

	(void)error;
	origin->description = "inputs that fpcc did not see";
	for (size_t i = 0; i < result->offences.count; i++)
		result->offences.items[i].origin = origin;
	return true;
}

static bool (*const origin_finders[])(const struct check *, struct error *) = {
	[MADE_BY_LINKER] = find_linker_origins,
	[MADE_BY_ZIG] = find_zig_origins,
	[MADE_BY_GO] = find_go_origins,
	[MADE_UNSEEN] = find_no_origins,
};

static enum origin_class class_of(const struct offence *offence)
{
	const struct origin *origin = offence->origin;

	if (offence->finding->verdict == VERDICT_UNKNOWN)
		return CLASS_UNKNOWN;
	if (origin && origin->class != CLASS_COMPILED)
		return origin->class;

	/* Top-level assembly in a C file. */
	return origin && origin->has_fdes && !offence->finding->has_fde ? CLASS_ASSEMBLY
									: CLASS_COMPILED;
}

static void judge(const struct check *check)
{
	struct link_result *result = check->result;

	for (size_t i = 0; i < result->offences.count; i++) {
		struct offence *offence = &result->offences.items[i];

		if (!offence->needs_origin)
			continue;
		offence->class = class_of(offence);
		offence->severity = severity_of(check->config, offence->class);
		/* It may be the toolchain's own code. */
		if (check->link->maker == MADE_UNSEEN && offence->severity == SEVERITY_ERROR)
			offence->severity = SEVERITY_WARNING;
		if (offence->severity != SEVERITY_IGNORE)
			offence->exemption = find_exemption(check, offence);
		if (offence->exemption)
			offence->severity = SEVERITY_IGNORE;
		if (offence->severity > result->severity)
			result->severity = offence->severity;
	}
}

bool link_check(const struct link *link, const struct config *config, struct link_result *result,
		struct error *error)
{
	AUTO_FREE char *output = path_absolute(config->directory, link->output);
	const struct check check = { link, config, result, output };

	*result = (struct link_result){ 0 };
	if (!open_output(result, link->output, error))
		return false;
	result->not_verified =
		result->image.elf ? why_unverified(link, &result->image) : "it is not an ELF file";
	if (result->not_verified) {
		const struct exempt_subject whole = { .output = output };

		if (!exemptions_find(&config->exemptions, &whole))
			result->severity = severity_of(config, CLASS_UNVERIFIED);
		return true;
	}
	if (!list_offences(&check, false, error) ||
	    (lacks_evidence(result) && !origin_finders[link->maker](&check, error)))
		return false;
	judge(&check);
	result->maker = link->maker;
	return true;
}

void link_result_clear(struct link_result *result)
{
	free(result->offences.items);
	origins_clear(&result->origins);
	aliases_close(&result->aliases);
	verification_clear(&result->verification);
	image_close(&result->image);
	mapped_file_close(&result->file);
	*result = (struct link_result){ 0 };
}
