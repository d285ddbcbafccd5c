/* What the wrapper says on stderr and in the log. */
#include <stdlib.h>

#include "report/escape.h"
#include "wrapper.h"

struct log_line {
	const struct wrapper *wrapper;
	struct log_context context;
	FILE *stream;
	char *text;
	size_t size;
};

void wrapper_say(FILE *out, const char *level, const char *message)
{
	fprintf(out, "fpcc: %s: ", level);
	escape_text(out, message);
	fputc('\n', out);
}

static bool begin_line(struct log_line *line, const struct wrapper *wrapper)
{
	*line = (struct log_line){
		.wrapper = wrapper,
		.context = { &wrapper->config, wrapper->tool.path, wrapper->output,
			     wrapper->is_probe },
	};
	if (config_text(&wrapper->config, SETTING_LOG)[0])
		line->stream = open_memstream(&line->text, &line->size);
	return line->stream != NULL;
}

/* A log that cannot be written is no reason to lose a build. */
static void finish_line(struct log_line *line)
{
	AUTO(error_clear) struct error error = { 0 };
	const char *path = config_text(&line->wrapper->config, SETTING_LOG);

	if (fclose(line->stream) == 0 && !log_append(path, line->text, &error) &&
	    !line->wrapper->is_probe)
		wrapper_say(stderr, "warning", error.message);
	free(line->text);
}

void wrapper_log_rewrite(const struct wrapper *wrapper, const struct strlist *sources,
			 const struct rewrite *rewrite, const char *exemption)
{
	struct log_line line;

	if ((rewrite_changed(rewrite) || exemption) && begin_line(&line, wrapper)) {
		log_write_rewrite(line.stream, &line.context, sources, rewrite, exemption);
		finish_line(&line);
	}
}

void wrapper_log_link(const struct wrapper *wrapper, const struct link_result *result,
		      const char *failure)
{
	struct log_line line;

	if (begin_line(&line, wrapper)) {
		log_write_link(line.stream, &line.context, result, failure);
		finish_line(&line);
	}
}
