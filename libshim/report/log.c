#include "report/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "report/escape.h"

static void write_text(FILE *out, const char *key, const char *text)
{
	fprintf(out, ",\"%s\":", key);
	escape_json(out, text);
}

static void write_list(FILE *out, const char *key, const struct strlist *list)
{
	fprintf(out, ",\"%s\":[", key);
	for (size_t i = 0; i < list->count; i++) {
		fputs(i ? "," : "", out);
		escape_json(out, list->items[i]);
	}
	fputc(']', out);
}

static void begin_line(FILE *out, const char *event, const struct log_context *context)
{
	fputs("{\"schema\":1", out);
	write_text(out, "event", event);
	write_text(out, "tool", context->tool);
	write_text(out, "directory", context->config->directory);
	write_text(out, "output", context->output);
	fprintf(out, ",\"probe\":%s", context->is_probe ? "true" : "false");
}

void log_write_rewrite(FILE *out, const struct log_context *context, const struct strlist *sources,
		       const struct rewrite *rewrite, const char *exemption)
{
	begin_line(out, "rewrite", context);
	write_list(out, "sources", sources);
	write_list(out, "added", &rewrite->added);
	write_list(out, "removed", &rewrite->removed);
	write_text(out, "exemption", exemption);
	fputs("}\n", out);
}

static void write_counts(FILE *out, const struct link_result *result)
{
	size_t verdicts[VERDICT_COUNT];
	size_t classes[CLASS_COUNT] = { [CLASS_UNVERIFIED] = result->not_verified != NULL };

	memcpy(verdicts, result->verification.counts, sizeof(verdicts));
	for (size_t i = 0; i < result->offences.count; i++) {
		const struct offence *offence = &result->offences.items[i];

		if (offence->exemption) {
			verdicts[offence->finding->verdict]--;
			verdicts[VERDICT_EXEMPT]++;
		} else {
			classes[offence->class]++;
		}
	}
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		fprintf(out, "%s\"%s\":%zu", verdict ? "," : ",\"counts\":{", verdict_name(verdict),
			verdicts[verdict]);
	for (enum origin_class each = 0; each < CLASS_COUNT; each++)
		fprintf(out, "%s\"%s\":%zu", each ? "," : "},\"classes\":{", class_name(each),
			classes[each]);
	fputc('}', out);
}

/* Unused ones too, so that a reader of the log can find those that no link needs any more. */
static void write_exemptions(FILE *out, const struct config *config,
			     const struct offences *offences)
{
	AUTO(strlist_clear) struct strlist names = { 0 };

	for (size_t i = 0; i < config->exemptions.count + offences->count; i++) {
		const char *name =
			i < config->exemptions.count
				? config->exemptions.items[i].name
				: offences->items[i - config->exemptions.count].exemption;

		if (name && !strlist_contains(&names, name))
			strlist_add(&names, name);
	}
	fputs(",\"exemptions\":{", out);
	for (size_t i = 0; i < names.count; i++) {
		size_t uses = 0;

		for (size_t j = 0; j < offences->count; j++)
			uses += offences->items[j].exemption &&
				text_equal(offences->items[j].exemption, names.items[i]);
		fputs(i ? "," : "", out);
		escape_json(out, names.items[i]);
		fprintf(out, ":%zu", uses);
	}
	fputc('}', out);
}

/* With these, the log alone says why a package opted out. */
static void write_reasons(FILE *out, const struct exemptions *exemptions)
{
	AUTO(strlist_clear) struct strlist names = { 0 };

	fputs(",\"reasons\":{", out);
	for (size_t i = 0; i < exemptions->count; i++) {
		if (strlist_contains(&names, exemptions->items[i].name))
			continue;
		fputs(names.count ? "," : "", out);
		escape_json(out, exemptions->items[i].name);
		fputc(':', out);
		escape_json(out, exemptions->items[i].reason);
		strlist_add(&names, exemptions->items[i].name);
	}
	fputc('}', out);
}

static void write_reported(FILE *out, const struct offences *offences)
{
	const char *separator = "";

	fputs(",\"functions\":[", out);
	for (size_t i = 0; i < offences->count; i++) {
		const struct offence *offence = &offences->items[i];
		const struct origin *origin = offence->origin;

		if (offence->severity == SEVERITY_IGNORE)
			continue;
		fprintf(out, "%s{\"address\":\"0x%" PRIx64 "\",\"at\":\"0x%" PRIx64 "\"", separator,
			offence->finding->address, offence->finding->at);
		write_text(out, "name", offence->finding->name);
		write_text(out, "verdict", verdict_name(offence->finding->verdict));
		write_text(out, "reason", reason_name(offence->finding->reason));
		write_text(out, "class", class_name(offence->class));
		write_text(out, "object", origin ? origin->path : NULL);
		write_text(out, "member", origin ? origin->member : NULL);
		write_text(out, "source", origin ? origin->source : NULL);
		fputc('}', out);
		separator = ",";
	}
	fputc(']', out);
}

static const char *status_of(const struct link_result *result)
{
	if (result->severity == SEVERITY_ERROR)
		return "fail";
	if (result->not_verified)
		return "unverified";
	return result->severity == SEVERITY_WARNING ? "warn" : "pass";
}

void log_write_link(FILE *out, const struct log_context *context, const struct link_result *result,
		    const char *failure)
{
	static const struct link_result nothing = { 0 };

	begin_line(out, "link", context);
	write_text(out, "status", failure ? "error" : status_of(result));
	write_text(out, "cause", failure ? failure : result->not_verified);
	write_text(out, "arch", result->image.arch_name);
	if (failure)
		result = &nothing;
	write_counts(out, result);
	write_exemptions(out, context->config, &result->offences);
	write_reasons(out, &context->config->exemptions);
	write_reported(out, &result->offences);
	fputs("}\n", out);
}

bool log_append(const char *path, const char *lines, struct error *error)
{
	AUTO_CLOSE const int log =
		open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, DEFFILEMODE);

	/* O_APPEND alone does not keep a long line whole in a pipe or on NFS. */
	if (log >= 0)
		flock(log, LOCK_EX);
	return (log >= 0 && file_write_all(log, lines, strlen(lines))) ||
	       FAIL(error, "cannot write the log %s: %s", path, strerror(errno));
}
