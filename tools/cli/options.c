#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "config/suggest.h"

static const struct command_option common_rows[] = {
	{ "help", NULL, "Show the help; -h does too.", STORED_IN(struct parsed, wants_help) },
	{ "version", NULL, "Show the version; -V does too.",
	  STORED_IN(struct parsed, wants_version) },
	{ 0 },
};

const struct subcommand common_options = { .options = common_rows };

char *option_list_choices(const struct command_option *option)
{
	char *list = text_copy(option->choices[0]);

	for (const char *const *choice = option->choices + 1; *choice; choice++)
		text_replace(&list,
			     text_format("%s%s%s", list, choice[1] ? ", " : " or ", *choice));
	return list;
}

static bool store_choice(const struct command_option *option, const char *value, unsigned *index,
			 struct error *error)
{
	for (*index = 0; option->choices[*index]; ++*index) {
		if (text_equal(option->choices[*index], value))
			return true;
	}

	AUTO_FREE char *choices = option_list_choices(option);
	return FAIL(error, "unknown %s '%s'; use %s", option->name, value, choices);
}

static bool store_number(const struct command_option *option, const char *value, void *member,
			 struct error *error)
{
	const bool is_whole = option->kind == OPTION_WHOLE_NUMBER;
	char *end = NULL;
	const double number = strtod(value, &end);

	if (*end || !(number >= option->least && number <= option->most) ||
	    (is_whole && value[strspn(value, "0123456789")]))
		return FAIL(error, "--%s takes a %snumber from %.10g to %.10g, not '%s'",
			    option->name, is_whole ? "whole " : "", option->least, option->most,
			    value);
	if (is_whole)
		*(long *)member = (long)number;
	else
		*(double *)member = number;
	return true;
}

static bool store(const struct command_option *option, const char *value, void *request,
		  struct error *error)
{
	void *member = (char *)request + option->offset;

	if (option->kind == OPTION_FLAG) {
		*(bool *)member = true;
		return !value || FAIL(error, "--%s takes no value", option->name);
	}
	/* `--root "$UNSET"` must not come to mean the default. */
	if (!value || !value[0])
		return FAIL(error, "--%s needs a value", option->name);
	switch (option->kind) {
	case OPTION_TEXT:
		if (option->only_once && *(const char **)member)
			return FAIL(error, "--%s is given twice", option->name);
		*(const char **)member = value;
		return true;
	case OPTION_LIST:
		strlist_add(member, value);
		return true;
	case OPTION_CHOICE:
		return store_choice(option, value, member, error);
	default:
		return store_number(option, value, member, error);
	}
}

static const struct command_option *find_exact(const struct subcommand *command, const char *name)
{
	FOR_EACH_OPTION(option, command) {
		if (text_equal(option->name, name))
			return option;
	}
	return NULL;
}

/* What the user may have meant by an option that `command` does not have. */
static char *advise(const struct parsed *parsed, const char *name)
{
	const struct cli_program *program = parsed->program;
	const struct subcommand *const tables[] = { parsed->command, &common_options };
	AUTO(strlist_clear) struct strlist names = { 0 };
	AUTO(strlist_clear) struct strlist longer = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		FOR_EACH_OPTION(option, tables[i]) {
			strlist_add(&names, option->name);
			if (name[0] && text_starts_with(option->name, name))
				strlist_add(&longer, option->name);
		}
	}
	for (const struct subcommand *const *other = program->commands; *other; other++) {
		if (!longer.count && find_exact(*other, name))
			return text_format("it belongs to %s %s", program->name, (*other)->name);
	}

	AUTO_FREE char *fitting = longer.count ? strlist_join(&longer, " or --") : NULL;
	const char *meant =
		fitting ? fitting : suggest_close(name, (const char *const *)names.items);
	if (meant)
		return text_format("did you mean --%s?", meant);
	return parsed->command == program->commands[0]
		       ? text_format("see %s --help", program->name)
		       : text_format("see %s %s --help", program->name, parsed->command->name);
}

/* Takes the option at `*cursor`, and moves on if the next word is its value. */
static bool take_option(struct parsed *parsed, char *const **cursor, struct error *error)
{
	const char *word = **cursor;
	const bool is_long = word[1] == '-';
	const size_t length = strcspn(word, "=");
	AUTO_FREE char *typed = text_copy_bytes(word + 1 + is_long, length - 1 - is_long);
	const char *value = word[length] ? word + length + 1 : NULL;

	if (word[1] == 'h' || word[1] == 'V') {
		*(word[1] == 'h' ? &parsed->wants_help : &parsed->wants_version) = true;
		return true;
	}

	const struct command_option *common = find_exact(&common_options, typed);
	const struct command_option *option = find_exact(parsed->command, typed);
	if (!is_long || (!common && !option)) {
		AUTO_FREE char *advice = advise(parsed, typed);

		return FAIL(error, "unknown option '%.*s'; %s", (int)length, word, advice);
	}
	if (common)
		return store(common, value, parsed, error);
	if (!value && option->kind != OPTION_FLAG)
		value = option->implied ? option->implied : *++*cursor;
	return store(option, value, parsed->request, error);
}

bool options_parse(struct parsed *parsed, char *const *words, struct error *error)
{
	const bool operand_ends_options =
		parsed->command->runs_operands || getenv("POSIXLY_CORRECT");
	bool takes_options = true;

	parsed->request = memory_new(1, parsed->command->request_size + 1);
	FOR_EACH_OPTION(option, parsed->command) {
		if (option->initial && !store(option, option->initial, parsed->request, error))
			return false;
	}
	for (; *words && !parsed->wants_help && !parsed->wants_version; words++) {
		if (!takes_options || (*words)[0] != '-' || !(*words)[1]) {
			ARRAY_PUSH(&parsed->operands, *words);
			takes_options &= !operand_ends_options;
		} else if (text_equal(*words, "--")) {
			takes_options = false;
		} else if (!take_option(parsed, &words, error)) {
			return false;
		}
	}
	ARRAY_PUSH(&parsed->operands, NULL);
	return true;
}

void parsed_clear(struct parsed *parsed)
{
	FOR_EACH_OPTION(option, parsed->command) {
		if (parsed->request && option->kind == OPTION_LIST)
			strlist_clear((void *)((char *)parsed->request + option->offset));
	}
	free(parsed->request);
	free(parsed->operands.items);
}
