#include "lint/command.h"

#include <ctype.h>

#include "base/text.h"

/* Programs that run the rest of their words, after their options and so many operands. */
static const struct prefix {
	const char *const *names;
	size_t operands;
	const char *const *options_with_value; /* but for numbers; or NULL */
} prefixes[] = {
	{ TEXTS("exec", "time", "nice", "ionice", "nohup", "tini*", "dumb-init", "catatonit",
		"ccache", "sccache", "buildcache", "distcc", "icecc", "fpenv", "fakeroot",
		"eatmydata", "stdbuf", "taskset", "chrt", "linux32", "linux64", "intercept-build"),
	  0, NULL },
	{ TEXTS("env", "sudo", "doas"), 0, TEXTS("-[ugC]", "--user", "--unset", "--chdir") },
	{ TEXTS("timeout"), 0, TEXTS("-s", "--signal") },
	{ TEXTS("xargs"), 0, TEXTS("-[Ida]") },
	{ TEXTS("bear"), 0, TEXTS("--output", "--config") },
	{ TEXTS("gosu", "su-exec", "flock", "setarch"), 1, NULL },
};

const char *command_variable(const struct command *command, const char *name)
{
	const struct variable *variable =
		scope_find(command->script->file, command->script->scope, name);

	return variable ? variable->value : "";
}

size_t command_find(const struct command *command, const char *const *globs)
{
	for (size_t i = 1; i < command->count; i++) {
		if (text_matches_any(command->words[i].text, globs))
			return i;
	}
	return 0;
}

/* A value may be a list in brackets and quotes. */
static bool may_hide_in_value(const char *setting)
{
	AUTO_FREE char *value = text_copy(strchr(setting, '=') + 1);

	for (char *at = value; *(at += strcspn(at, "[]\"',"));)
		*at = ' ';
	return may_hide_flags(value);
}

bool command_has_unknown_flags(const struct command *command)
{
	const char *const *take_no_flags =
		TEXTS("-[jCoSBGIL]", "--jobs", "--parallel", "--target", "--build", "--bin",
		      "--features", "--package", "-p", "--prefix", "--path", "--profile",
		      "--target-dir", "--manifest-path", "-cp", "-classpath");

	for (size_t i = 1; i < command->count; i++) {
		const char *word = command->words[i].text;
		const bool sets_flags = text_matches_any(
			word, TEXTS("*FLAGS*=*", "*OPT*=*", "*CC=*", "*CXX=*", "*_COMPILER*=*",
				    "*_args=*", "*cflags=*", "*rustflags*=*"));

		if (!text_matches_any(command->words[i - 1].text, take_no_flags) &&
		    (sets_flags ? may_hide_in_value(word) || word[0] == UNRESOLVED[0]
				: may_hide_flags(word)))
			return true;
	}
	return false;
}

const char *command_setting(const struct command *command, const char *name)
{
	for (size_t i = command->count; i-- > 1;) {
		const char *rest = text_after(command->words[i].text, name);

		/* CMake's -DNAME:TYPE=VALUE */
		if (rest && strchr(rest, '=') && strchr("=:", rest[0]))
			return strchr(rest, '=') + 1;
	}
	return NULL;
}

static size_t count_options(const struct command *command, const struct prefix *prefix)
{
	size_t length = 1;

	for (; length < command->count; length++) {
		const char *word = command->words[length].text;

		if (word[0] != '-' && !isdigit((unsigned char)word[0]))
			break;
		length += prefix->options_with_value && length + 1 < command->count &&
			  text_matches_any(word, prefix->options_with_value);
	}
	return length;
}

size_t command_prefix_length(const struct command *command)
{
	if (text_equal(command->program, "find")) {
		const size_t option = command_find(command, TEXTS("-exec", "-execdir"));
		return option ? option + 1 : 0;
	}
	/* It is a linker, unless this comes first. */
	if (text_is_any(command->program, TEXTS("mold", "ld.mold")))
		return command_find(command, TEXTS("-run", "--run")) == 1 ? 2 : 0;
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (text_matches_any(command->program, prefixes[i].names))
			return count_options(command, &prefixes[i]) + prefixes[i].operands;
	}
	return 0;
}
