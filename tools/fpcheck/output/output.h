/* Takes each checked file through the baseline to stdout, and works out the exit status. */
#pragma once

#include "commands.h"
#include "output/attestation.h"
#include "output/grounds.h"
#include "report/sarif.h"
#include "scan/baseline.h"

/* In the order of the choices of each --format. */
enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_SARIF,
	FORMAT_SARIF_GITHUB,
	FORMAT_ATTESTATION,
};

#define REPORT_FORMATS "text", "json", "sarif", "sarif-github"

static inline bool format_is_json(enum format format)
{
	return format == FORMAT_JSON || format == FORMAT_ATTESTATION;
}

static inline bool format_is_sarif(enum format format)
{
	return format == FORMAT_SARIF || format == FORMAT_SARIF_GITHUB;
}

/* How many files a filter kept from the report. */
struct left_out {
	bool is_filtered;
	bool lacks_database; /* although --unpackaged was given */
	size_t by_name;
	size_t packaged;
	size_t platforms;
};

enum {
	SHOWN_WITHOUT_ALL = 100
};

struct output {
	enum format format;
	bool list_all;
	struct baseline baseline; /* without files if there is none */
	bool fills_baseline;
	struct strlist options; /* those that decide the result */
	struct grounds grounds;
	struct left_out left_out;
	struct attestation attestation;
	struct json_writer json;
	struct sarif sarif;
	size_t file_count;
	size_t statuses[STATUS_COUNT];
};

/* Applies the baseline. The caller frees the result, which may be NULL, once done with `file`. */
bool *output_judge(struct output *output, struct checked_file *file);

/* Opens the JSON document of a scan or a lint, up to its array of files. */
void output_begin_json(struct json_writer *json);

/* Ends the SARIF log of either, and warns if it was cut short. */
void output_end_sarif(struct sarif *log, bool is_complete);

void output_begin(struct output *output, const struct subjects *subjects);

/* Counts a judged file, and says on stderr if it is an error. */
void output_count(struct output *output, const struct checked_file *file);

/* Counts and writes it. `location` is the file on disk that holds it. */
void output_write(struct output *output, const struct checked_file *file, const char *location);
enum exit_status output_end(struct output *output);
void output_clear(struct output *output);
