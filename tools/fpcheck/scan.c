/* fpcheck [scan]: checks files and reports on each. */
#include <getopt.h>

#include "base/text.h"
#include "check.h"
#include "messages.h"

enum {
	SHOWN_WITHOUT_ALL = 100
};

struct scan;

struct format {
	const char *name;
	const char *opening;
	void (*write)(const struct scan *scan, const struct checked_file *file);
	const char *closing;
};

struct scan {
	const struct format *format;
	bool list_all;
	size_t file_count;
	size_t statuses[STATUS_COUNT];
};

static void write_text(const struct scan *scan, const struct checked_file *file)
{
	if (file->status != STATUS_ERROR)
		findings_write_text(stdout, file, scan->list_all ? SIZE_MAX : SHOWN_WITHOUT_ALL);
}

static void write_json(const struct scan *scan, const struct checked_file *file)
{
	fputs(scan->file_count ? ",\n " : "\n ", stdout);
	findings_write_json(stdout, file);
}

static const struct format formats[] = {
	{ "text", "", write_text, "" },
	{ "json", "{\"schema\": 1, \"files\": [", write_json, "]}\n" },
};

static const struct format *format_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (text_equal(formats[i].name, name))
			return &formats[i];
	}
	return NULL;
}

static void report(void *context, const struct checked_file *file)
{
	struct scan *scan = context;

	if (file->status == STATUS_ERROR)
		complain("%s: %s", file->path, file->cause);
	scan->format->write(scan, file);
	scan->file_count++;
	scan->statuses[file->status]++;
}

static enum exit_status scan_paths(struct scan *scan, char *const *paths)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(config_clear) struct config config = { 0 };
	const struct checker checker = { &config, { .list_all = scan->list_all }, report, scan };

	if (!config_load(&config, &error))
		return complain("%s", error.message);
	fputs(scan->format->opening, stdout);
	for (; *paths; paths++)
		check_path(&checker, *paths);
	fputs(scan->format->closing, stdout);

	if (scan->statuses[STATUS_ERROR] != 0)
		return EXIT_NOT_CHECKED;
	if (scan->statuses[STATUS_FAIL] != 0)
		return EXIT_VIOLATIONS;
	return scan->statuses[STATUS_PASS] != 0 ? EXIT_CLEAN
						: complain("nothing could be verified");
}

enum exit_status scan_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "all", no_argument, NULL, 'a' },
		{ "format", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	struct scan scan = { .format = &formats[0] };

	for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
		switch (option) {
		case 'a':
			scan.list_all = true;
			break;
		case 'f':
			scan.format = format_named(optarg);
			if (!scan.format)
				return complain("unknown format '%s'; use text or json", optarg);
			break;
		case 'h':
			return print_help();
		case 'V':
			return print_version();
		default:
			return complain_of_option(option, argv);
		}
	}
	if (optind == argc)
		return complain("no file to check; see fpcheck --help");
	return scan_paths(&scan, argv + optind);
}
