/* The JVM that a container starts. */
#include "base/text.h"
#include "lint/checks.h"

#define JVM_FLAG "-XX:+PreserveFramePointer"

static bool may_have_flag(const char *options)
{
	return may_hide_flags(options) || strstr(options, JVM_FLAG) ||
	       text_matches_any(options,
				TEXTS("@*", "* @*", "*-XX:Flags=*", "*-XX:VMOptionsFile=*"));
}

/* After the main class, or the jar or module, come the program's own arguments. */
static size_t count_jvm_words(const struct command *command)
{
	const char *const *with_value =
		TEXTS("-cp", "-classpath", "--class-path", "-p", "--*-path", "--add-*s");
	size_t i = 1;

	for (; i < command->count; i++) {
		const char *word = command->words[i].text;
		const bool is_jar =
			text_ends_with(word, ".jar") ||
			(i + 1 == command->count && text_equal(command->words[i - 1].text, "-jar"));

		if (word[0] != '-' && (is_jar || !strchr("@" UNRESOLVED, word[0])))
			break;
		i += !strchr(word, '=') && text_matches_any(word, with_value) &&
		     i + 1 < command->count;
	}
	return i;
}

void entry_point_check(const struct command *command)
{
	static const char *const variables[] = { "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
						 "_JAVA_OPTIONS" };
	const struct script *script = command->script;
	const struct command jvm = { .words = command->words, .count = count_jvm_words(command) };

	if (!text_equal(command->program, "java") || script->is_covered ||
	    script->stage->is_opaque || command_has_unknown_flags(&jvm) ||
	    command_find(&jvm, TEXTS(JVM_FLAG, "@*", "-XX:Flags=*", "-XX:VMOptionsFile=*",
				     "-version", "--version", "-help", "--help")))
		return;

	const bool turns_it_off = command_find(&jvm, TEXTS("-XX:-PreserveFramePointer")) != 0;
	for (size_t i = 0; i < ARRAY_SIZE(variables) && !turns_it_off; i++) {
		if (may_have_flag(command_variable(command, variables[i])))
			return;
	}
	build_file_report(script->file,
			  build_file_place(script->file, command->words[0].lines, NULL),
			  RULE_JVM_FLAG, "java",
			  "add it before -jar or the class, or put fpenv --runtime in front");
}
