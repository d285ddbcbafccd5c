#include "look/unseen_file.h"

#include "base/path.h"
#include "base/text.h"
#include "origin/verified_file.h"
#include "policy/accepted_code.h"
#include "policy/probe.h"
#include "policy/user_space.h"

/* Cargo's build scripts and procedural macros are never shipped, and no link verifies them. */
static bool is_build_helper(const char *path, const struct image *image)
{
	return text_matches_any(path, TEXTS("*/build/*/build[-_]script[-_]*")) ||
	       image_section_named(image, ".rustc") || probe_recognise(path, NULL);
}

/* Firmware has none of the three signs. */
static bool is_linux_program(const struct image *image)
{
	return image->elf && (image->type == ET_EXEC || image->type == ET_DYN) &&
	       image->arch != ARCH_OTHER && !image_is_debug_file(image) &&
	       (image_segment_of_type(image, PT_DYNAMIC) ||
		image_segment_of_type(image, PT_GNU_STACK) || user_space_is_linux(image));
}

char *unseen_file_describe(const char *path, const struct config *config)
{
	AUTO(verified_file_close) struct verified_file file = { 0 };
	AUTO(assessment_clear) struct assessment assessment = { 0 };
	AUTO(error_clear) struct error damage = { 0 };
	AUTO_FREE char *absolute = path_absolute(config->directory, path);

	/* Test suites are full of damaged files, and none of those can run. */
	if (!verified_file_open(&file, path, &damage) || !is_linux_program(&file.image) ||
	    is_build_helper(absolute, &file.image) ||
	    accepted_code_has(&file.image, config_mode(config)) ||
	    !verified_file_verify(&file, HARM_SEARCH_NONE, &damage) ||
	    file.verification.counts[VERDICT_VIOLATION] == 0 ||
	    (config->exemptions.count && !verified_file_read_names(&file, &damage)))
		return NULL;
	assess(&(struct evidence){ .stage = STAGE_GATE,
				   .path = { absolute, NULL },
				   .verification = &file.verification,
				   .aliases = &file.aliases },
	       config, &assessment);
	if (assessment.status != STATUS_FAIL)
		return NULL;

	const size_t count = assessment.counts[VERDICT_VIOLATION];
	return text_format("%s: %zu function%s", path, count, count == 1 ? "" : "s");
}
