#include "link_check.h"

#include "base/path.h"
#include "policy/requirements.h"
#include "policy/user_space.h"

static const char *find_obstacle(const struct link *link, const struct image *image)
{
	if (link->not_verified)
		return link->not_verified;
	if (!image->elf)
		return "it is not an ELF file";
	if (image->arch == ARCH_OTHER)
		return "there is no decoder for its architecture";
	if (link->words && user_space_is_ruled_out(image, link->words, link->driver))
		return "it is not a user-space program";
	return NULL;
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

/* Each effort costs more than the last, so none is made that could not change the outcome. */
static bool judge(struct link_check *check, struct evidence *evidence, const struct config *config,
		  struct error *error)
{
	struct verified_file *output = &check->output;

	if (!origin_verify(&check->search, output, error))
		return false;
	if (config->exemptions.count && output->verification.findings.count &&
	    !verified_file_read_names(output, error))
		return false;
	if (config_flag(config, SETTING_SFRAME))
		check_sframe(check, evidence);
	evidence->may_improve = true;
	assess_search(check, evidence, config);
	for (enum effort effort = 0; effort < EFFORT_COUNT && check->assessment.wants_origins;
	     effort++) {
		if (!verified_file_read_names(output, error) ||
		    !origin_find(&check->search, effort, error))
			return false;
		evidence->may_improve = effort + 1 < EFFORT_COUNT;
		assess_search(check, evidence, config);
	}
	assessment_mark_exempt_problems(&check->assessment, &check->problems);
	return true;
}

void link_check_start(struct link_check *check, const struct link *link)
{
	*check = (struct link_check){ .search = { .link = link, .file = &check->output } };
}

bool link_check_run(struct link_check *check, const struct config *config, struct error *error)
{
	const struct link *link = check->search.link;
	AUTO_FREE char *path = path_absolute(config->directory, link->output);
	AUTO_FREE char *resolved = config->exemptions.count ? path_resolve(path) : NULL;
	struct evidence evidence = { .stage = STAGE_LINK,
				     .path = { path, resolved },
				     .problems = &check->problems };

	const bool is_open = verified_file_open(&check->output, link->output, error);
	check->is_foreign =
		link->has_foreign_target &&
		!(is_open && check->output.image.elf && user_space_is_linux(&check->output.image));
	if (!is_open || check->is_foreign)
		return check->is_foreign;
	evidence.doubt = find_obstacle(link, &check->output.image);
	if (!evidence.doubt)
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
