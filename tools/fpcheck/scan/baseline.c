#include "scan/baseline.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "output/replacement.h"
#include "policy/stable_name.h"
#include "report/escape.h"

/* One check for every reason, since the optimiser may turn one into another. */
#define FRAMES_CHECK "frames"

enum {
	BASELINE_VERSION = 1
};

/* A JSON key must be valid UTF-8. It frees `name`. */
static char *as_key(char *name)
{
	const char *at = name;
	char *key = NULL;
	size_t size = 0;

	while (isalnum((uint8_t)*at) || (*at && strchr("_./-", *at)))
		at++;

	FILE *out = *at ? open_memstream(&key, &size) : NULL;
	if (!out)
		return name;
	escape_text(out, name);
	fclose(out);
	free(name);
	return key;
}

static char *function_key(const char *symbol)
{
	return as_key(stable_function_name(symbol ? symbol : ""));
}

/* A baseline must hold on machines with and without debug files. */
static const char *own_name(const struct finding *finding)
{
	return finding->is_named_by_debug_file ? NULL : finding->name;
}

static json_t *object_in(json_t *parent, const char *key)
{
	json_t *object = json_object_get(parent, key);

	if (!object)
		json_object_set_new(parent, key, object = json_object());
	return object;
}

static json_int_t count_of(const json_t *checks, const char *check, const char *key)
{
	return json_integer_value(json_object_get(json_object_get(checks, check), key));
}

/* The counter in `checks`, which it raises. */
static const json_t *count_one(json_t *checks, const char *check, const char *key)
{
	json_t *functions = object_in(checks, check);
	json_t *count = json_object_get(functions, key);

	if (!count)
		json_object_set_new(functions, key, count = json_integer(0));
	json_integer_set(count, json_integer_value(count) + 1);
	return count;
}

/* How often a name fails in a file, and how often it may. */
struct tally {
	const json_t *found;
	json_int_t allowed;
};

static struct tally count_failure(json_t *found, const json_t *stored, const char *check,
				  const char *symbol)
{
	AUTO_FREE char *key = function_key(symbol);

	return (struct tally){ count_one(found, check, key), count_of(stored, check, key) };
}

/* Counts into `found`. Returns a tally for each finding and then each problem; the caller frees. */
static struct tally *count_failures(json_t *found, const json_t *stored,
				    const struct checked_file *file)
{
	const size_t count = file->verification.findings.count;
	struct tally *tallies = memory_new(count + file->problems.count, sizeof(*tallies));

	for (size_t i = 0; i < count; i++) {
		const struct finding *finding = &file->verification.findings.items[i];

		if (finding->verdict == VERDICT_VIOLATION)
			tallies[i] = count_failure(found, stored, FRAMES_CHECK, own_name(finding));
	}
	for (size_t i = 0; i < file->problems.count; i++) {
		const struct problem *problem = &file->problems.items[i];
		/* Released baselines have an uncovered function under any name that it had. */
		const bool is_nameless = problem->site.is_named_by_debug_file &&
					 problem->kind != PROBLEM_SFRAME_UNCOVERED;

		tallies[count + i] = count_failure(found, stored, problem_name(problem->kind),
						   is_nameless ? NULL : problem->site.function);
	}
	return tallies;
}

/* Files may share a name, as in an image for several platforms. Each is judged alone. */
static void raise_counts(json_t *checks, json_t *found)
{
	const char *check = NULL;
	const char *key = NULL;
	json_t *functions = NULL;
	json_t *count = NULL;

	json_object_foreach(found, check, functions)
	{
		json_object_foreach(functions, key, count)
		{
			if (json_integer_value(count) > count_of(checks, check, key))
				json_object_set(object_in(checks, check), key, count);
		}
	}
}

void baseline_add(struct baseline *baseline, const struct checked_file *file)
{
	if (file->status != STATUS_FAIL)
		return;

	AUTO_FREE char *name = as_key(stable_file_name(file->path, file->member));
	json_auto_t *found = json_object();

	free(count_failures(found, NULL, file));
	raise_counts(object_in(baseline->files, name), found);
}

void baseline_expect(struct baseline *baseline, const char *member)
{
	AUTO_FREE char *name = member && baseline->met ? as_key(text_copy(member)) : NULL;

	if (name)
		versions_note(&baseline->versions, SIDE_PRESENT, name);
}

static char *stored_name(const struct baseline *baseline, const char *path, const char *member)
{
	AUTO_FREE char *name = as_key(stable_file_name(path, member));

	return versions_stored_name(&baseline->versions, name);
}

void baseline_spare(struct baseline *baseline, const char *path, const char *member)
{
	AUTO_FREE char *name = baseline->met ? stored_name(baseline, path, member) : NULL;

	if (name)
		json_object_set_new(baseline->met, name, json_true());
}

/* With too many under one name, nothing tells which is new, so none is accepted. */
static bool accepts(struct tally tally)
{
	return tally.found && json_integer_value(tally.found) <= tally.allowed;
}

bool *baseline_apply(struct baseline *baseline, struct checked_file *file)
{
	AUTO_FREE char *name = stored_name(baseline, file->path, file->member);
	const json_t *stored = json_object_get(baseline->files, name);
	json_auto_t *found = json_object();
	AUTO_FREE struct tally *tallies = count_failures(found, stored, file);
	bool *accepted = memory_new(file->verification.findings.count, sizeof(*accepted));

	if (stored && file->status == STATUS_UNVERIFIED)
		baseline_spare(baseline, file->path, file->member);
	else if (stored && baseline->met && !json_is_true(json_object_get(baseline->met, name)))
		raise_counts(object_in(baseline->met, name), found);
	file->in_baseline = accepted;
	file->baseline_count = 0;
	for (size_t i = 0; i < file->verification.findings.count; i++) {
		accepted[i] = accepts(tallies[i]);
		file->baseline_count += accepted[i];
	}
	for (size_t i = 0; i < file->problems.count; i++) {
		struct problem *problem = &file->problems.items[i];

		problem->is_accepted = accepts(tallies[file->verification.findings.count + i]);
		file->baseline_count += problem->is_accepted;
	}
	if (file->status == STATUS_FAIL &&
	    file->baseline_count ==
		    file->verification.counts[VERDICT_VIOLATION] + file->problems.count)
		file->status = STATUS_PASS;
	return accepted;
}

/* The members of a static archive are spared with it. */
static bool is_spared(const struct baseline *baseline, const char *name)
{
	AUTO_FREE char *holder = text_copy(name);

	while (!json_is_true(json_object_get(baseline->met, holder))) {
		char *bracket = strrchr(holder, '(');

		if (!bracket)
			return false;
		*bracket = '\0';
	}
	return true;
}

static bool was_checked(const struct baseline *baseline, const char *check)
{
	if (text_equal(check, problem_name(PROBLEM_NO_SYMBOLS)))
		return baseline->checks_symbols;
	if (text_starts_with(check, "unwind"))
		return baseline->checks_unwind;
	return text_starts_with(check, "sframe")
		       ? baseline->checks_sframe
		       : text_equal(check, FRAMES_CHECK) && !baseline->checks_unwind;
}

static void find_stale_in(struct baseline *baseline, const char *name, json_t *checks)
{
	const json_t *met = json_object_get(baseline->met, name);
	const char *check = NULL;
	const char *key = NULL;
	json_t *functions = NULL;
	json_t *count = NULL;

	json_object_foreach(checks, check, functions)
	{
		json_object_foreach(functions, key, count)
		{
			const json_int_t gone =
				json_integer_value(count) - count_of(met, check, key);

			if (gone > 0 && (!met || was_checked(baseline, check)))
				ARRAY_PUSH(&baseline->stale,
					   (struct stale_entry){ name, check, key, (size_t)gone });
		}
	}
}

void baseline_find_stale(struct baseline *baseline)
{
	const char *name = NULL;
	json_t *checks = NULL;

	json_object_foreach(baseline->met ? baseline->files : NULL, name, checks)
	{
		if (!is_spared(baseline, name))
			find_stale_in(baseline, name, checks);
	}
}

void baseline_prune(struct baseline *baseline)
{
	for (size_t i = 0; i < baseline->stale.count; i++) {
		const struct stale_entry entry = baseline->stale.items[i];
		json_t *checks = json_object_get(baseline->files, entry.file);
		json_t *functions = json_object_get(checks, entry.check);
		json_t *count = json_object_get(functions, entry.function);

		json_integer_set(count, json_integer_value(count) - (json_int_t)entry.count);
		if (json_integer_value(count) == 0)
			json_object_del(functions, entry.function);
		if (json_object_size(functions) == 0)
			json_object_del(checks, entry.check);
		if (json_object_size(checks) == 0)
			json_object_del(baseline->files, entry.file);
	}
	baseline->stale.count = 0;
}

void baseline_start(struct baseline *baseline)
{
	baseline->files = json_object();
}

static bool holds_counts(json_t *checks)
{
	const char *key = NULL;
	json_t *functions = NULL;
	json_t *count = NULL;

	json_object_foreach(checks, key, functions)
	{
		const char *function = NULL;

		if (!json_is_object(functions))
			return false;
		json_object_foreach(functions, function, count)
		{
			if (json_integer_value(count) < 1)
				return false;
		}
	}
	return json_is_object(checks);
}

bool baseline_load(struct baseline *baseline, const char *path, struct error *error)
{
	AUTO_CLOSE const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	size_t size = 0;
	AUTO_FREE char *text = descriptor < 0 ? NULL : file_read_all(descriptor, &size);
	json_error_t syntax;
	const char *name = NULL;
	json_t *checks = NULL;

	if (!text)
		return FAIL(error, "%s", strerror(errno));

	const struct bytes bytes =
		bytes_after_byte_order_mark((struct bytes){ (uint8_t *)text, size });
	json_auto_t *document =
		json_loadb((const char *)bytes.data, bytes.size, JSON_REJECT_DUPLICATES, &syntax);
	if (!document)
		return FAIL(error, "line %d: %s", syntax.line, syntax.text);

	const json_int_t version = json_integer_value(json_object_get(document, "baseline"));
	baseline->files = json_incref(json_object_get(document, "files"));
	if (version > BASELINE_VERSION)
		return FAIL(error, "it has version %lld, and this fpcheck reads version %d",
			    version, BASELINE_VERSION);
	if (version < 1 || !json_is_object(baseline->files))
		return FAIL(error, "it is not a baseline; --write-baseline makes one");
	json_object_foreach(baseline->files, name, checks)
	{
		if (!holds_counts(checks))
			return FAIL(error, "the entry of %s does not hold counts", name);
		versions_note(&baseline->versions, SIDE_STORED, name);
	}
	baseline->met = json_object();
	return true;
}

bool baseline_save(const struct baseline *baseline, const char *path, struct error *error)
{
	json_auto_t *document =
		json_pack("{s:i, s:O}", "baseline", BASELINE_VERSION, "files", baseline->files);
	AUTO(replacement_discard) struct replacement file = { 0 };

	if (!replacement_open(&file, path, error))
		return false;
	/* Not report/json_writer.h: users commit this file, so its order and layout must stay. */
	if (json_dumpf(document, file.stream, JSON_INDENT(1) | JSON_SORT_KEYS) != 0)
		return FAIL(error, "cannot write %s: %s", path, strerror(errno));
	putc('\n', file.stream);
	return replacement_commit(&file, error);
}

void baseline_clear(struct baseline *baseline)
{
	json_decref(baseline->files);
	json_decref(baseline->met);
	versions_clear(&baseline->versions);
	free(baseline->stale.items);
}
