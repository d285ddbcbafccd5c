/*
 * fpcheck [scan] and fpcheck unwind: check files, directories, packages and images, and report on
 * each file. They differ only in what they ask of its code.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "output/messages.h"
#include "sampled/mapped_files.h"
#include "scan/build_log.h"
#include "scan/exhaustion.h"
#include "scan/sniff.h"
#include "scan/survey.h"
#include "scan/table.h"

struct scan {
	struct output output;
	struct checker checker;
	struct audit audit;
	struct strlist build_logs;
	struct strlist pids;
	const char *baseline_path;
	const char *new_baseline_path;
	bool prunes_baseline;
	const char *current_path;
};

extern const struct subcommand scan_command;

static void report(void *context, const struct checked_file *checked)
{
	struct scan *scan = context;
	struct checked_file file = *checked;
	bool *accepted = output_judge(&scan->output, &file);

	output_write(&scan->output, &file, scan->current_path);
	free(accepted);
}

/* One that matches nothing is usual in a gate that many images share, so only a slip is named. */
static void warn_of_missed_exclusion(const struct audit *audit, const char *glob)
{
	for (size_t i = 0; i < audit->rows.count; i++) {
		const struct row *row = audit->rows.items[i];

		if (row->member && filter_glob_is_meant_for(glob, row->path, row->member)) {
			warn_of("no binary matches --exclude=%s; a glob is matched against the "
				"whole "
				"path within a directory or an archive, such as %s",
				glob, row->member);
			return;
		}
	}
}

static void account_for_filter(struct output *output, const struct audit *audit)
{
	const struct filter *filter = &audit->filter;

	output->left_out = (struct left_out){
		.is_filtered = filter_is_set(filter),
		.lacks_database = filter->leaves_out_packaged && !audit->found_database,
		.platforms = audit->left_out_platforms,
	};
	for (size_t i = 0; i < audit->left_out.count; i++)
		++*(audit->left_out.items[i]->choice == CHOICE_PACKAGED
			    ? &output->left_out.packaged
			    : &output->left_out.by_name);
	/* A mistyped glob would otherwise take a program out of the gate for good. */
	for (size_t i = 0; i < filter->only.count; i++) {
		if (!strlist_contains(&filter->matched, filter->only.items[i]))
			warn_of("no binary matches --only=%s; a glob is matched against the path "
				"within a directory or an archive",
				filter->only.items[i]);
	}
	for (size_t i = 0; i < filter->exclude.count; i++) {
		if (!strlist_contains(&filter->matched, filter->exclude.items[i]))
			warn_of_missed_exclusion(audit, filter->exclude.items[i]);
	}
}

/* Plain files are reported as they come, while their debug info is at hand. */
static void check_paths(struct scan *scan, char *const *paths, size_t count)
{
	bool needs_table = scan->checker.follows_libraries || scan->audit.names_subjects ||
			   filter_is_set(&scan->audit.filter);

	for (size_t i = 0; i < count && !needs_table; i++)
		needs_table = sniff_is_collection(paths[i]);
	if (needs_table)
		survey_run(&scan->audit, paths, count);
	output_begin(&scan->output, &scan->audit.subjects);
	if (needs_table) {
		table_write(&scan->output, &scan->audit);
		account_for_filter(&scan->output, &scan->audit);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		scan->current_path = paths[i];
		check_path(&scan->checker, paths[i]);
	}
}

/* The link passed with these, so a failure here would be a surprise. */
static void explain_unusable_exemptions(const struct exemptions *exemptions)
{
	for (size_t i = 0; i < exemptions->count; i++) {
		const struct strlist *patterns = exemptions->items[i].patterns;

		if (patterns[EXEMPT_SOURCE].count + patterns[EXEMPT_OBJECT].count) {
			warn_of("exemptions by source or object apply only with --build-log");
			return;
		}
	}
}

static enum exit_status save_baseline(struct scan *scan, const char *path, enum exit_status status)
{
	AUTO(error_clear) struct error error = { 0 };
	struct baseline *baseline = &scan->output.baseline;

	if (status == EXIT_NOT_CHECKED || (scan->prunes_baseline && scan->audit.left_out_platforms))
		return complain("%s was not written, because the check is incomplete", path);
	if (scan->prunes_baseline && baseline->stale.count == 0)
		return status;
	baseline_prune(baseline);
	return baseline_save(baseline, path, &error) ? status : complain("%s", error.message);
}

static enum exit_status scan_paths(struct scan *scan, char *const *paths, size_t count)
{
	AUTO(error_clear) struct error error = { 0 };
	struct output *output = &scan->output;
	const char *baseline = scan->baseline_path ? scan->baseline_path : scan->new_baseline_path;

	if (scan->baseline_path && !baseline_load(&output->baseline, baseline, &error))
		return complain("baseline %s: %s", baseline, error.message);
	if (!build_log_load(&scan->checker.accepted_code, &scan->build_logs))
		return EXIT_NOT_CHECKED;
	for (size_t i = 0; i < scan->build_logs.count; i++)
		grounds_add(&output->grounds, GROUND_BUILD_LOG, scan->build_logs.items[i]);
	if (baseline)
		grounds_add(&output->grounds, GROUND_BASELINE, baseline);
	output->fills_baseline = scan->new_baseline_path != NULL;
	if (output->fills_baseline)
		baseline_start(&output->baseline);
	check_paths(scan, paths, count);

	const enum exit_status status = output_end(output);
	if (status == EXIT_VIOLATIONS && !output->fills_baseline && scan->build_logs.count == 0 &&
	    !scan->checker.proves_unwind)
		explain_unusable_exemptions(&scan->checker.config->exemptions);
	return output->fills_baseline || scan->prunes_baseline
		       ? save_baseline(scan, baseline, status)
		       : status;
}

static bool check_options(const struct scan *scan, struct error *error)
{
	const char *root = scan->audit.root_path;
	struct stat status;

	if (scan->baseline_path && scan->new_baseline_path)
		return FAIL(error, "--baseline and --write-baseline exclude each other");
	if (scan->prunes_baseline && !scan->baseline_path)
		return FAIL(error, "--prune-baseline needs --baseline=FILE");
	if (!root)
		return true;
	if (!scan->checker.follows_libraries && !scan->audit.filter.leaves_out_packaged)
		return FAIL(error, "--root says where libraries and packages are looked for; add "
				   "--deps or --unpackaged");
	if (stat(root, &status) != 0)
		return FAIL(error, "--root %s: %s", root, strerror(errno));
	return S_ISDIR(status.st_mode) || FAIL(error, "--root %s: %s", root, strerror(ENOTDIR));
}

static void scan_clear(struct scan *scan)
{
	audit_clear(&scan->audit);
	map_clear(&scan->checker.accepted_code);
	output_clear(&scan->output);
}

/* As they could be typed again. The choice of a format changes no result. */
static void list_options(const struct scan *scan, struct strlist *words)
{
	if (scan->checker.proves_unwind)
		strlist_add(words, "unwind");
	FOR_EACH_OPTION(option, &scan_command) {
		const void *value = (const char *)scan + option->offset;
		const struct strlist *list = option->kind == OPTION_LIST ? value : NULL;

		if (option->kind == OPTION_FLAG && *(const bool *)value)
			strlist_take(words, text_format("--%s", option->name));
		if (option->kind == OPTION_TEXT && *(const char *const *)value)
			strlist_take(words, text_format("--%s=%s", option->name,
							*(const char *const *)value));
		for (size_t i = 0; list && i < list->count; i++)
			strlist_take(words, text_format("--%s=%s", option->name, list->items[i]));
	}
}

static void scan_prepare(struct scan *scan, const struct config *config)
{
	struct checker *checker = &scan->checker;
	struct output *output = &scan->output;

	checker->config = output->grounds.config = config;
	checker->report = report;
	checker->context = scan;
	checker->identifies = format_is_json(output->format);
	checker->options.list_all = output->list_all;
	checker->options.threads = exhaustion_is_possible() ? 1 : 0;
	exhaustion_prepare();
	scan->audit.checker = checker;
	scan->audit.names_subjects = output->format == FORMAT_ATTESTATION;
	output->baseline.checks_unwind = checker->proves_unwind;
	output->baseline.checks_symbols = checker->requires_symbols;
	output->baseline.checks_sframe = checker->requires_sframe;
	list_options(scan, &output->options);
}

static int scan_main(void *request, char *const *paths)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(config_clear) struct config config = { 0 };
	struct scan *scan = request;
	AUTO(strlist_clear) struct strlist all = { 0 };

	while (*paths)
		strlist_add(&all, *paths++);
	if (!mapped_files_list(&scan->pids, &all, &error))
		return (int)complain("%s", error.message);
	if (all.count == 0)
		return (int)complain("no file to check; see fpcheck --help");
	if (!check_options(scan, &error) || !config_load(&config, &error))
		return (int)complain("%s", error.message);
	/* Or libarchive has /etc/localtime looked up for each member of a zip file. */
	setenv("TZ", "UTC0", 1);
	scan_prepare(scan, &config);

	const enum exit_status status = scan_paths(scan, all.items, all.count);
	scan_clear(scan);
	return (int)status;
}

static int unwind_main(void *request, char *const *paths)
{
	struct scan *scan = request;

	scan->checker.proves_unwind = true;
	return scan_main(request, paths);
}

static const struct command_option options[] = {
	{ "all", NULL, "List every function, also those that pass.",
	  STORED_IN(struct scan, output.list_all) },
	{ "format", "FORMAT", "Choose the form of the report.",
	  "Text is for people, and may change. An attestation is an in-toto Statement that is "
	  "ready to be signed.",
	  STORED_IN(struct scan, output.format), .choices = TEXTS(REPORT_FORMATS, "attestation"),
	  .initial = "text" },
	{ "deps", NULL, "Also check the libraries that programs load.",
	  STORED_IN(struct scan, checker.follows_libraries) },
	{ "pid", "PID", "Check the files whose code a running process has mapped now.",
	  "That includes what it has loaded with dlopen(), and files in its container.",
	  STORED_IN(struct scan, pids) },
	{ "root", "DIR", "Look for libraries and packages in DIR, not in this system.",
	  STORED_IN(struct scan, audit.root_path) },
	{ "only", "GLOB", "Check only the files whose path matches GLOB.",
	  "The path is the one within a directory, archive or image, such as usr/bin/app. A * also "
	  "matches slashes, and a directory or an archive stands for all that it holds.",
	  STORED_IN(struct scan, audit.filter.only) },
	{ "exclude", "GLOB", "Leave out the files whose path matches GLOB.",
	  "This wins over --only.", STORED_IN(struct scan, audit.filter.exclude) },
	{ "platform", "NAME", "Check only the images for NAME, such as linux/arm64.",
	  STORED_IN(struct scan, audit.filter.platforms) },
	{ "unpackaged", NULL, "Leave out the files that a package manager installed.",
	  "A file is left out if the root's dpkg, apk, pacman or rpm lists its path with a "
	  "matching "
	  "checksum. Reading rpm's database needs the rpm program.",
	  STORED_IN(struct scan, audit.filter.leaves_out_packaged) },
	{ "require-symbols", NULL, "Fail a file whose functions have no symbols.",
	  STORED_IN(struct scan, checker.requires_symbols) },
	{ "sframe", NULL, "Fail a file whose SFrame table is missing, unusable or wrong.",
	  STORED_IN(struct scan, checker.requires_sframe) },
	{ "build-log", "LOG", "Accept the code that a link in LOG accepted.",
	  "LOG is what a build wrote to FPCC_LOG, or a directory of packages' logs. A file is "
	  "known by its instructions, so it may have been stripped, renamed and packaged since.",
	  STORED_IN(struct scan, build_logs) },
	{ "baseline", "FILE", "Fail only on what FILE does not list.",
	  STORED_IN(struct scan, baseline_path) },
	{ "write-baseline", "FILE", "Accept all that fails now, and list it in FILE.",
	  STORED_IN(struct scan, new_baseline_path) },
	{ "prune-baseline", NULL, "Drop from the baseline what no longer occurs.",
	  "It never adds an entry.", STORED_IN(struct scan, prunes_baseline) },
	{ 0 },
};

const struct subcommand scan_command = {
	.name = "scan",
	.summary = "Check files, directories, packages and images (the default).",
	.usage = TEXTS("[scan] [OPTION]... PATH...", "[scan] [OPTION]... --pid=PID"),
	.description =
		"Proves that each function keeps the stack walkable by frame pointers. A PATH is "
		"an ELF executable, shared library, object or static archive for x86-64, AArch64 "
		"or riscv64. It may also be a directory, archive, package or container image that "
		"holds such files. The PATH - reads an archive from stdin.",
	.examples = TEXTS("fpcheck --deps ./server", "fpcheck --unpackaged image.tar"),
	.exit_status = "0 if there is no violation, 1 if there is one, and 2 if something could "
		       "not be checked.",
	.options = options,
	.request_size = sizeof(struct scan),
	.run = scan_main,
};

const struct subcommand unwind_command = {
	.name = "unwind",
	.summary = "Prove that unwind tables agree with the code.",
	.usage = TEXTS("unwind [OPTION]... PATH...", "unwind [OPTION]... --pid=PID"),
	.description =
		"Compares the row of .eh_frame at each instruction with what the code has done to "
		"the "
		"stack and to the registers. Each function is proved, wrong, missing or undecided, "
		"whether or not it has a frame. A PATH is anything that scan takes.",
	.examples = TEXTS("fpcheck unwind libcodec.so", "fpcheck unwind --deps ./server"),
	.exit_status = "0 if no entry is wrong or missing, 1 if one is, and 2 if something could "
		       "not be checked.",
	.options = options,
	.request_size = sizeof(struct scan),
	.run = unwind_main,
};
