#include "link_check.h"

#include "base/path.h"
#include "origin/object.h"
#include "policy/requirements.h"
#include "policy/user_space.h"

static const char *find_obstacle(const struct link *link, const struct image *image,
				 bool is_bare_metal)
{
	if (link->not_verified)
		return link->not_verified;
	if (!image->elf)
		return "it is not an ELF file";
	if (image->arch == ARCH_OTHER)
		return "there is no decoder for its architecture";
	return is_bare_metal ? "it is not a user-space program" : NULL;
}

static void check_sframe(struct link_check *check, struct evidence *evidence)
{
	AUTO(error_clear) struct error damage = { 0 };
	const size_t *counts = check->output.verification.counts;
	struct sframe_summary summary;

	if (counts[VERDICT_FRAMED] + counts[VERDICT_LEAF] + counts[VERDICT_VIOLATION] == 0)
		return;
	if (!require_sframe(&check->output.image, &summary, &check->problems, &damage))
		problems_add(&check->problems, PROBLEM_SFRAME_DAMAGED, "%s", damage.message);
	evidence->has_partial_sframe = summary.covered_functions != 0;
}

static void assess_search(struct link_check *check, struct evidence *evidence,
			  const struct config *config)
{
	const struct origin_search *search = &check->search;

	evidence->verification = &search->file->verification;
	evidence->aliases = &search->file->aliases;
	evidence->origins = search->origins.of ? &search->origins : NULL;
	evidence->is_stripped = verified_file_is_stripped(search->file);
	assess(evidence, config, &check->assessment);
}

static bool find_origins(struct link_check *check, enum effort effort, struct config *config,
			 struct error *error)
{
	const struct origins *origins = &check->search.origins;

	if (!verified_file_read_names(&check->output, error) ||
	    !origin_find(&check->search, effort, error))
		return false;
	for (size_t i = 0; i < origins->all.count; i++) {
		struct origin *origin = origins->all.items[i];

		if (!exempt_marks_confirm(&origin->marks, origin->path, config, error))
			return false;
	}
	return true;
}

/* Each effort costs more than the last, so none is made that could not change the outcome. */
static bool judge(struct link_check *check, struct evidence *evidence, struct config *config,
		  struct error *error)
{
	struct verified_file *output = &check->output;

	if (!verified_file_verify(output, link_harm_search(check->search.link), error))
		return false;
	if (evidence->stage == STAGE_LINK && config_flag(config, SETTING_SFRAME))
		check_sframe(check, evidence);
	if (config->exemptions.count &&
	    output->verification.findings.count + check->problems.count != 0 &&
	    !verified_file_read_names(output, error))
		return false;
	evidence->may_improve = true;
	assess_search(check, evidence, config);
	for (enum effort effort = 0; effort < EFFORT_COUNT && check->assessment.wants_origins;
	     effort++) {
		if (!find_origins(check, effort, config, error))
			return false;
		evidence->may_improve = effort + 1 < EFFORT_COUNT;
		assess_search(check, evidence, config);
	}
	assessment_mark_exempt_problems(&check->assessment, &check->problems);
	return true;
}

bool link_check_run(struct link_check *check, const struct link *link, struct config *config,
		    struct error *error)
{
	const struct image *image = &check->output.image;
	AUTO_FREE char *path = path_absolute(config->directory, link->output);
	AUTO_FREE char *resolved = config->exemptions.count ? path_resolve(path) : NULL;
	struct evidence evidence = { .stage = link->source ? STAGE_COMPILE : STAGE_LINK,
				     .path = { path, resolved },
				     .problems = &check->problems };

	check->search = (struct origin_search){ .link = link, .file = &check->output };

	const bool is_open = verified_file_open(&check->output, link->output, error);
	check->is_foreign =
		link->has_foreign_target && !(is_open && image->elf && user_space_is_linux(image));
	if (!is_open || check->is_foreign)
		return check->is_foreign;

	const bool is_bare_metal = image->elf && link->words &&
				   user_space_is_ruled_out(image, link->words, link->driver);
	evidence.why_unverified = find_obstacle(link, image, is_bare_metal);
	evidence.is_for_linux = image->elf && image->type != ET_REL && !is_bare_metal &&
				(link->driver || !link->words || user_space_is_linux(image));
	evidence.declares_frame_change =
		link->source &&
		object_has_constraint(check->output.mapping.bytes, link->frame_constraints);
	if (!evidence.why_unverified)
		return judge(check, &evidence, config, error);
	assess(&evidence, config, &check->assessment);
	return true;
}

void link_check_clear(struct link_check *check)
{
	assessment_clear(&check->assessment);
	problems_clear(&check->problems);
	origin_search_clear(&check->search);
	verified_file_close(&check->output);
}
