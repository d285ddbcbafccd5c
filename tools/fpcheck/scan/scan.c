/* fpcheck [scan]: checks files, directories, packages and images, and reports on each file. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "output/messages.h"
#include "scan/build_log.h"
#include "scan/sniff.h"
#include "scan/survey.h"
#include "scan/table.h"

struct scan {
	struct output output;
	struct checker checker;
	struct audit audit;
	struct strlist build_logs;
	const char *baseline_path;
	const char *new_baseline_path;
	const char *current_path;
};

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
		.by_name = audit->left_out_by_name,
		.packaged = audit->left_out_packaged,
	};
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
	bool needs_table = scan->checker.follows_libraries || filter_is_set(&scan->audit.filter);

	for (size_t i = 0; i < count && !needs_table; i++)
		needs_table = sniff_is_collection(paths[i]);
	if (needs_table) {
		survey_run(&scan->audit, paths, count);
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

static enum exit_status scan_paths(struct scan *scan, char *const *paths, size_t count)
{
	AUTO(error_clear) struct error error = { 0 };
	struct output *output = &scan->output;

	if (scan->baseline_path && !baseline_load(&output->baseline, scan->baseline_path, &error))
		return complain("baseline %s: %s", scan->baseline_path, error.message);
	if (!build_log_load(&scan->checker.accepted_code, &scan->build_logs))
		return EXIT_NOT_CHECKED;
	output->fills_baseline = scan->new_baseline_path != NULL;
	if (output->fills_baseline)
		baseline_start(&output->baseline);
	output_begin(output);
	check_paths(scan, paths, count);

	const enum exit_status status = output_end(output);
	if (status == EXIT_VIOLATIONS && !output->fills_baseline && scan->build_logs.count == 0)
		explain_unusable_exemptions(&scan->checker.config->exemptions);
	if (!output->fills_baseline)
		return status;
	if (status == EXIT_NOT_CHECKED)
		return complain("%s was not written, because the check is incomplete",
				scan->new_baseline_path);
	return baseline_save(&output->baseline, scan->new_baseline_path, &error)
		       ? status
		       : complain("%s", error.message);
}

static bool check_options(const struct scan *scan, struct error *error)
{
	const char *root = scan->audit.root_path;
	struct stat status;

	if (scan->baseline_path && scan->new_baseline_path)
		return FAIL(error, "--baseline and --write-baseline exclude each other");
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
	strlist_clear(&scan->checker.accepted_code);
	baseline_clear(&scan->output.baseline);
}

static int scan_main(void *request, char *const *paths)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(config_clear) struct config config = { 0 };
	struct scan *scan = request;
	size_t count = 0;

	while (paths[count])
		count++;
	if (count == 0)
		return (int)complain("no file to check; see fpcheck --help");
	if (!check_options(scan, &error) || !config_load(&config, &error))
		return (int)complain("%s", error.message);
	/* Or libarchive has /etc/localtime looked up for each member of a zip file. */
	setenv("TZ", "UTC0", 1);
	scan->checker.config = &config;
	scan->checker.report = report;
	scan->checker.context = scan;
	scan->checker.options.list_all = scan->output.list_all;
	scan->audit.checker = &scan->checker;

	const enum exit_status status = scan_paths(scan, paths, count);
	scan_clear(scan);
	return (int)status;
}

static const struct command_option options[] = {
	{ "all", NULL, "List every function, not only violations and unknowns.",
	  STORED_IN(struct scan, output.list_all) },
	{ "format", "FORMAT", "Choose the form of the report.",
	  "Text is for people, and may change.", STORED_IN(struct scan, output.format),
	  .choices = ALL_FORMATS, .initial = "text" },
	{ "deps", NULL, "Also check the libraries that programs load.",
	  STORED_IN(struct scan, checker.follows_libraries) },
	{ "root", "DIR", "Look for libraries and packages in DIR, not in this system.",
	  STORED_IN(struct scan, audit.root_path) },
	{ "only", "GLOB", "Check only the files whose path matches GLOB.",
	  "The path is the one within a directory, archive or image, such as usr/bin/app. A * also "
	  "matches slashes, and a directory or an archive stands for all that it holds.",
	  STORED_IN(struct scan, audit.filter.only) },
	{ "exclude", "GLOB", "Leave out the files whose path matches GLOB.",
	  "This wins over --only.", STORED_IN(struct scan, audit.filter.exclude) },
	{ "unpackaged", NULL, "Leave out the files that dpkg, apk or rpm installed.",
	  "A file is left out if the root's package database lists its path with a matching "
	  "checksum. Reading rpm's database needs the rpm program.",
	  STORED_IN(struct scan, audit.filter.leaves_out_packaged) },
	{ "require-symbols", NULL, "Fail a file whose functions have no symbols.",
	  STORED_IN(struct scan, checker.requires_symbols) },
	{ "sframe", NULL, "Fail a file whose SFrame table is missing or unusable.",
	  STORED_IN(struct scan, checker.requires_sframe) },
	{ "build-log", "LOG", "Accept the code that a link in LOG accepted.",
	  "LOG is what a build wrote to FPCC_LOG, or a directory of packages' logs. A file is "
	  "known by its instructions, so it may have been stripped, renamed and packaged since.",
	  STORED_IN(struct scan, build_logs) },
	{ "baseline", "FILE", "Fail only on what FILE does not list.",
	  STORED_IN(struct scan, baseline_path) },
	{ "write-baseline", "FILE", "Accept all that fails now, and list it in FILE.",
	  STORED_IN(struct scan, new_baseline_path) },
	{ 0 },
};

const struct subcommand scan_command = {
	.name = "scan",
	.summary = "Check files, directories, packages and images (the default).",
	.usage = TEXTS("[scan] [OPTION]... PATH..."),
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
