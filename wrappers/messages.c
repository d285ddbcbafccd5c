#include "messages.h"

#include "link_probe.h"
#include "policy/accepted_code.h"
#include "report/escape.h"
#include "report/log_link.h"
#include "report/terminal.h"

void wrapper_say(FILE *out, const char *level, const char *message)
{
	fputs("fpcc: ", out);
	terminal_write_level(out, level, terminal_wants_colour(out, NULL));
	escape_text(out, message);
	fputc('\n', out);
}

static bool has_log(const struct wrapper *wrapper)
{
	return config_text(&wrapper->config, SETTING_LOG)[0];
}

static void begin_line(struct log_line *line, const char *event, const struct wrapper *wrapper)
{
	log_begin(line, event,
		  &(struct log_context){ wrapper->config.directory, wrapper->tool.path,
					 wrapper->output, wrapper->is_probe });
}

/* A log that cannot be written is no reason to lose a build. */
static void finish_line(struct log_line *line, const struct wrapper *wrapper)
{
	AUTO(error_clear) struct error error = { 0 };

	if (!log_append(line, config_text(&wrapper->config, SETTING_LOG), &error) &&
	    !wrapper->is_probe)
		wrapper_say(stderr, "warning", error.message);
}

void wrapper_log_rewrite(struct wrapper *wrapper, const struct strlist *sources,
			 const struct rewrite *rewrite, const char *exemption)
{
	struct log_line line;

	if (!has_log(wrapper) || !(rewrite_changed(rewrite) || exemption))
		return;
	wrapper_note_ancestors(wrapper);
	begin_line(&line, "rewrite", wrapper);
	log_put_rewrite(&line, sources, rewrite, exemption);
	finish_line(&line, wrapper);
}

void wrapper_log_link(const struct wrapper *wrapper, const struct assessment *assessment,
		      const struct image *output)
{
	struct log_line line;

	if (output && !wrapper->is_probe)
		accepted_code_record(output, assessment);
	if (!has_log(wrapper))
		return;
	begin_line(&line, "link", wrapper);
	log_put_link(&line, assessment, output, &wrapper->config.exemptions);
	finish_line(&line, wrapper);
}

void wrapper_log_unjudged(const struct wrapper *wrapper, enum status status, const char *cause,
			  const struct image *output)
{
	const struct assessment assessment = {
		.status = status,
		.cause = cause,
		.classes[CLASS_UNVERIFIED] = status == STATUS_UNVERIFIED,
	};

	wrapper_log_link(wrapper, &assessment, output);
}
