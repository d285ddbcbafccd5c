/* The end of a link's report: what to rebuild, what to suspect, and an exemption to paste. */
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "policy/go_link.h"
#include "report/cache_advice.h"
#include "report/escape.h"
#include "report/link_report.h"

enum {
	MOST_PATTERNS = 30,
};

static const char *const key_names[] = {
	[EXEMPT_SOURCE] = "source",
	[EXEMPT_SYMBOL] = "symbol",
	[EXEMPT_OBJECT] = "object",
	[EXEMPT_OUTPUT] = "output",
};

struct advice {
	struct strlist subjects[ARRAY_SIZE(key_names)];
	bool any_compiled;
	bool any_prebuilt;
	bool any_clobbered;
	bool any_generated;
	bool any_rust;
	bool any_unwrapped;
	unsigned cached; /* enum cached_code */
};

/* Neighbours mostly share their origin, so the latest is checked first. */
static void add_once(struct strlist *list, const char *text)
{
	if (!(list->count && text_equal(list->items[list->count - 1], text)) &&
	    !strlist_contains(list, text))
		strlist_add(list, text);
}

/* A compiler made it for this link and deletes it after, so only the linker was wrapped. */
static bool is_driver_temporary(const struct origin *origin)
{
	const char *chosen = getenv("TMPDIR");

	if (!origin || !origin->path || origin->member)
		return false;

	AUTO_FREE char *directory = path_directory(origin->path);
	AUTO_FREE char *temporary = path_absolute("/", chosen && chosen[0] ? chosen : "/tmp");
	return text_equal(directory, temporary) &&
	       text_matches_any(
		       path_base(origin->path),
		       TEXTS("cc??????.o", "*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].o"));
}

static void consider(struct advice *advice, const struct offence *offence, enum link_maker maker)
{
	const struct origin *origin = offence->origin;
	const bool is_rust =
		origin_is_rustc_temporary(origin) ||
		(origin && origin->member && text_ends_with(origin->member, ".rcgu.o"));
	const bool is_compiled = offence->class == CLASS_COMPILED && !is_rust;
	const bool is_in_go = maker == MADE_BY_GO || go_is_temporary(origin);
	const bool is_temporary = is_driver_temporary(origin);

	if (is_rust)
		advice->cached |= CACHED_RUST;
	if (is_compiled && maker != MADE_UNSEEN && !is_temporary)
		advice->cached |= is_in_go ? CACHED_CGO : CACHED_C;
	advice->any_rust |= is_rust;
	advice->any_unwrapped |= is_compiled && is_temporary;
	advice->any_compiled |= is_compiled && !is_temporary;
	advice->any_prebuilt |=
		offence->class == CLASS_PREBUILT || offence->class == CLASS_TOOLCHAIN;
	advice->any_clobbered |= is_compiled && offence->finding->reason == REASON_CLOBBERED;
	advice->any_generated |=
		is_compiled && !(origin && (origin->path || origin->source || origin->description));
	if (origin && origin->path && !origin_is_rustc_temporary(origin) && !is_in_go &&
	    !is_temporary)
		add_once(&advice->subjects[EXEMPT_OBJECT], origin->path);
	else if (origin && origin->source)
		add_once(&advice->subjects[EXEMPT_SOURCE], origin->source);
	else if (offence->finding->name)
		strlist_add(&advice->subjects[EXEMPT_SYMBOL], offence->finding->name);
}

static void write_exemption(FILE *out, enum exempt_key key, const struct strlist *subjects)
{
	static const char plain[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-";
	const char *first = path_base(subjects->items[0]);
	const int length = (int)strspn(first, plain);

	if (length > 0 && length <= 40)
		fprintf(out, "    [exempt %.*s]\n", length, first);
	else
		fprintf(out, "    [exempt %ss]\n", key_names[key]);
	for (size_t i = 0; i < subjects->count; i++) {
		const char *subject = subjects->items[i];
		AUTO_FREE char *pattern =
			exemption_quote(key == EXEMPT_SYMBOL ? subject : path_base(subject));

		fprintf(out, "    %s = %s\n", key_names[key], pattern);
	}
	fputs("    reason = ...\n", out);
}

static void write_way_out(FILE *out, const struct advice *advice, const struct config *config)
{
	const struct strlist *objects = &advice->subjects[EXEMPT_OBJECT];
	const bool is_one_object = objects->count == 1 && !advice->subjects[EXEMPT_SOURCE].count &&
				   !advice->subjects[EXEMPT_SYMBOL].count;
	const bool can_rebuild =
		advice->any_rust || advice->any_unwrapped ||
		((advice->any_compiled || advice->any_prebuilt) &&
		 (objects->count || advice->any_generated || (advice->cached & CACHED_CGO)));

	if (!can_rebuild) {
		fputs("  note: give this code a frame", out);
	} else {
		fputs("  note: rebuild ", out);
		escape_text(out, is_one_object ? objects->items[0] : "this code");
		fputs(advice->any_rust ? " with fprustc" : " with fpcc", out);
	}
	fputs(", or exempt it in ", out);
	if (config->package_file)
		escape_text(out, config->package_file);
	else if (config_flag(config, SETTING_LOCKED))
		fputs("the system's configuration, which is locked", out);
	else
		fputs(PROJECT_CONFIG_NAME, out);
	fputs(":\n", out);
}

/* A list that fills the screen would bury the report. */
static void shorten(struct advice *advice, const char *output)
{
	size_t count = 0;

	for (size_t key = 0; key < ARRAY_SIZE(advice->subjects); key++)
		count += advice->subjects[key].count;
	if (count <= MOST_PATTERNS)
		return;
	for (size_t key = 0; key < ARRAY_SIZE(advice->subjects); key++)
		strlist_clear(&advice->subjects[key]);
	strlist_add(&advice->subjects[EXEMPT_OUTPUT], output);
}

void link_report_write_advice(FILE *out, const char *output, const struct link_result *result,
			      enum severity severity, const struct config *config)
{
	struct advice advice = { 0 };

	for (size_t i = 0; i < result->offences.count; i++) {
		if (result->offences.items[i].severity == severity)
			consider(&advice, &result->offences.items[i], result->maker);
	}
	write_way_out(out, &advice, config);
	shorten(&advice, output);
	for (enum exempt_key key = 0; key < ARRAY_SIZE(key_names); key++) {
		if (advice.subjects[key].count)
			write_exemption(out, key, &advice.subjects[key]);
		strlist_clear(&advice.subjects[key]);
	}
	if (advice.any_generated)
		fputs("  note: with LTO, each input keeps the flags that it was compiled with\n",
		      out);
	if (advice.any_unwrapped)
		fputs("  note: the linker was wrapped, but the compiler was not; is it run by its "
		      "whole path?\n",
		      out);
	cache_advice_write(out, advice.cached, config);
	if (advice.any_compiled && result->maker != MADE_UNSEEN)
		fprintf(out,
			"  note: if fpcc compiled it, suspect %soptimize(\"omit-frame-pointer\"), "
			"a specs file, a clang config file or CCC_OVERRIDE_OPTIONS\n",
			advice.any_clobbered
				? "inline assembly (which needs a `source` exemption), "
				: "");
	if (config->untrusted_file) {
		fputs("  note: ", out);
		escape_text(out, config->untrusted_file);
		fputs(" was not read, because another user owns it\n", out);
	}
}
