#include "config/config.h"

#include <stdlib.h>

#include "base/text.h"

bool config_set(struct config *config, enum setting setting, const char *value, enum layer layer,
		const char *source, struct error *error)
{
	const struct setting_spec *spec = &setting_specs[setting];
	unsigned choice = 0;

	if (layer == LAYER_PACKAGE)
		return FAIL(error, "a package may not set '%s'; its file is for exemptions",
			    spec->key);
	if ((spec->rules & RULE_NOT_IN_PROJECT) && layer == LAYER_PROJECT && value[0] &&
	    !text_equal(value, spec->fallback))
		return FAIL(error,
			    "a " PROJECT_CONFIG_NAME
			    " may not name programs or a log; set %s instead",
			    spec->variable);
	if (spec->choices && !setting_parse_choice(setting, value, &choice, error))
		return false;
	if ((spec->rules & RULE_NUMBER) && value[strspn(value, "0123456789")])
		return FAIL(error, "'%s' is not a value of '%s'; use a whole number", value,
			    spec->key);
	if ((spec->rules & RULE_SYSTEM_ONLY) && layer != LAYER_SYSTEM)
		return choice == 0 ||
		       FAIL(error, "'%s' can be set only in a system file", spec->key);
	if ((spec->rules & RULE_NOT_IN_PROJECT) && layer == LAYER_PROJECT)
		return true;
	if ((spec->rules & RULE_LOCKABLE) && layer != LAYER_SYSTEM &&
	    config_flag(config, SETTING_LOCKED))
		return true;

	struct config_value *slot = &config->values[setting];
	text_replace(&slot->text, text_copy(spec->choices ? spec->choices[choice] : value));
	text_replace(&slot->source, text_copy(source));
	return true;
}

const char *config_text(const struct config *config, enum setting setting)
{
	const char *text = config->values[setting].text;

	return text && text[0] ? text : setting_specs[setting].fallback;
}

static unsigned chosen(const struct config *config, enum setting setting)
{
	unsigned choice = 0;

	while (!text_equal(setting_specs[setting].choices[choice], config_text(config, setting)))
		choice++;
	return choice;
}

bool config_flag(const struct config *config, enum setting setting)
{
	return chosen(config, setting) != 0;
}

enum mode config_mode(const struct config *config)
{
	return (enum mode)chosen(config, SETTING_MODE);
}

enum severity config_severity(const struct config *config, enum origin_class class)
{
	return config_severity_is_auto(config, class)
		       ? SEVERITY_IGNORE
		       : (enum severity)chosen(config, SETTING_OF_CLASS(class));
}

bool config_severity_is_auto(const struct config *config, enum origin_class class)
{
	return text_equal(config_text(config, SETTING_OF_CLASS(class)), "auto");
}

enum severity config_unseen_severity(const struct config *config)
{
	return (enum severity)chosen(config, SETTING_UNSEEN);
}

void config_clear(struct config *config)
{
	for (size_t i = 0; i < SETTING_COUNT; i++) {
		free(config->values[i].text);
		free(config->values[i].source);
	}
	exemptions_clear(&config->exemptions);
	free(config->directory);
	free(config->project_file);
	free(config->package_file);
	free(config->untrusted_file);
	*config = (struct config){ 0 };
}
