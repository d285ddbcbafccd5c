#include "show_config.h"

#include <stdio.h>

#include "base/text.h"
#include "build/shims.h"
#include "report/escape.h"

static const char *const exempt_keys[EXEMPT_KEY_COUNT] = {
	[EXEMPT_SOURCE] = "source",
	[EXEMPT_SYMBOL] = "symbol",
	[EXEMPT_OBJECT] = "object",
	[EXEMPT_OUTPUT] = "output",
};

/* `source` may be NULL. */
static void show_line(const char *text, const char *source)
{
	enum {
		SOURCE_COLUMN = 28,
	};
	AUTO_FREE char *line =
		source ? text_format("%-*s ; %s", SOURCE_COLUMN, text, source) : text_copy(text);

	escape_text(stdout, line);
	putchar('\n');
}

static void show_value(const char *key, const char *value, const char *source)
{
	AUTO_FREE char *text = text_format("%s = %s", key, value);

	show_line(text, source);
}

static void show_exemption(const struct exemption *exemption)
{
	AUTO_FREE char *heading = text_format("[exempt %s]", exemption->name);
	AUTO_FREE char *source = text_format("%s:%u", exemption->file, exemption->line);

	putchar('\n');
	show_line(heading, source);
	for (enum exempt_key key = 0; key < EXEMPT_KEY_COUNT; key++) {
		for (size_t i = 0; i < exemption->patterns[key].count; i++)
			show_value(exempt_keys[key], exemption->patterns[key].items[i], NULL);
	}
	show_value("reason", exemption->reason, NULL);
}

static void show_tools(void)
{
	AUTO(strlist_clear) struct strlist tools = { 0 };

	shims_find_tools(&tools);
	puts("\n; The tools on PATH that are wrapped:");
	for (size_t i = 0; i < tools.count; i++) {
		AUTO_FREE char *line = text_format(";   %s", tools.items[i]);

		show_line(line, NULL);
	}
}

void show_config(const struct config *config)
{
	for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
		const struct setting_spec *spec = &setting_specs[setting];
		const char *source = config->values[setting].source;

		if (setting == 0 || !text_equal(spec->section, spec[-1].section))
			printf("%s[%s]\n", setting ? "\n" : "", spec->section);
		show_value(spec->key, config_text(config, setting), source ? source : "default");
	}
	for (size_t i = 0; i < config->exemptions.count; i++)
		show_exemption(&config->exemptions.items[i]);
	if (config->untrusted_file) {
		AUTO_FREE char *line = text_format(
			"; %s was not read, because another user owns it", config->untrusted_file);

		putchar('\n');
		show_line(line, NULL);
	}
	show_tools();
}
