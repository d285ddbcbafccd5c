#include "report/advice.h"

#include "base/path.h"
#include "base/text.h"
#include "process/package_owner.h"
#include "report/cache_advice.h"

struct survey {
	const char *sole_path; /* of the one input, if there is no other */
	const struct origin *refused_prebuilt;
	const struct other_compiler *other_compiler;
	const char *lapsed_exemption;
	bool can_rebuild;
	bool any_compiled; /* C that a wrapper may have seen */
	bool any_generated;
	bool any_unwrapped;
	unsigned cached_languages;
};

static void consider(struct survey *survey, const struct ruling *ruling)
{
	static const struct origin missing = { 0 };
	const struct origin *origin = ruling->origin ? ruling->origin : &missing;
	const bool is_compiled = ruling->class == CLASS_COMPILED && origin->place != PLACE_UNSEEN;
	const bool is_explained = origin->compiler || ruling->lapsed_exemption;
	const bool is_c = is_compiled && origin->language != LANGUAGE_RUST && !is_explained;
	/* A compiler made it for this link and deletes it after, so only the linker was wrapped. */
	const bool is_unwrapped = is_c && origin->is_temporary && origin->language == LANGUAGE_C;

	if (!origin->path || origin->is_temporary ||
	    (survey->sole_path && !text_equal(survey->sole_path, origin->path)))
		survey->sole_path = NULL;
	if (ruling->class == CLASS_PREBUILT && ruling->severity == SEVERITY_ERROR)
		survey->refused_prebuilt = origin;
	if (origin->compiler && origin->compiler->flag)
		survey->other_compiler = origin->compiler;
	if (ruling->lapsed_exemption)
		survey->lapsed_exemption = ruling->lapsed_exemption;
	if (is_compiled && !is_unwrapped && !origin->source && !is_explained)
		survey->cached_languages |= 1U << origin->language;
	survey->can_rebuild |= (is_compiled && !origin->source) ||
			       ruling->class == CLASS_PREBUILT || ruling->class == CLASS_TOOLCHAIN;
	survey->any_unwrapped |= is_unwrapped;
	survey->any_compiled |= is_c && !is_unwrapped;
	survey->any_generated |= is_c && !origin->path && !origin->source && !origin->description;
}

static struct survey survey_of(const struct ruling_list *rulings)
{
	const struct origin *first = rulings->items[0]->origin;
	struct survey survey = { .sole_path = first ? first->path : NULL };

	for (size_t i = 0; i < rulings->count; i++)
		consider(&survey, rulings->items[i]);
	return survey;
}

const char *advice_exemption_file(const struct config *config)
{
	if (config->package_file)
		return config->package_file;
	return config_flag(config, SETTING_LOCKED) ? "the system's configuration, which is locked"
						   : PROJECT_CONFIG_NAME;
}

char *advice_way_out(const struct ruling_list *rulings, const struct config *config)
{
	const struct survey survey = survey_of(rulings);
	const bool is_rust = survey.cached_languages & 1U << LANGUAGE_RUST;

	if (!survey.can_rebuild)
		return text_format("give this code a frame, or exempt it in %s:",
				   advice_exemption_file(config));
	return text_format("rebuild %s with %s, or exempt it in %s:",
			   survey.sole_path ? survey.sole_path : "this code",
			   is_rust ? "fprustc" : "fpcc", advice_exemption_file(config));
}

static char *advise_on_prebuilt(const struct origin *origin)
{
	AUTO_FREE char *package = package_owner(origin->real_path);

	return text_format("%s is %s%s; link it dynamically, or set prebuilt = warning under "
			   "[severity] until that has frames",
			   path_base(origin->path), package ? "from the package " : "the system's",
			   package ? package : "");
}

void advice_add_notes(struct strlist *notes, const struct ruling_list *rulings,
		      const struct config *config)
{
	const struct survey survey = survey_of(rulings);

	if (survey.refused_prebuilt)
		strlist_take(notes, advise_on_prebuilt(survey.refused_prebuilt));
	if (survey.other_compiler)
		strlist_take(notes,
			     text_format("%s compiled it, and no wrapper stands in front of that; "
					 "give it %s",
					 survey.other_compiler->name, survey.other_compiler->flag));
	if (survey.lapsed_exemption)
		strlist_take(notes, text_format("it was compiled under [exempt %s], which no "
						"longer covers its source",
						survey.lapsed_exemption));
	if (survey.any_generated)
		strlist_add(notes,
			    "with LTO, each input keeps the flags that it was compiled with");
	if (survey.any_unwrapped)
		strlist_add(notes, "the linker was wrapped, but the compiler was not; is it run by "
				   "its whole path?");
	cache_advice_add(notes, survey.cached_languages, config);
	if (survey.any_compiled)
		strlist_add(notes,
			    "if fpcc compiled it, suspect optimize(\"omit-frame-pointer\"), a "
			    "specs file, a clang config file or CCC_OVERRIDE_OPTIONS; if it is "
			    "assembly, -g lets fpcc see that");
	if (config->untrusted_file)
		strlist_take(notes, text_format("%s was not read, because another user owns it",
						config->untrusted_file));
}
