#include "argv/cc_command.h"

#include <stdlib.h>

#include "argv/ld_command.h"
#include "argv/response_file.h"
#include "base/text.h"

/* How many arguments have each role. */
typedef size_t role_counts[CC_END_OF_OPTIONS + 1];

static void split_arguments(struct cc_command *command)
{
	const struct strlist *words = command->words;
	const char *language = NULL;
	bool only_inputs = false;

	for (size_t i = 0; i < words->count;) {
		const char *word = words->items[i];
		struct cc_argument argument = { CC_OTHER, i, 1, word, language };
		bool ends_options = only_inputs;

		if (only_inputs || word[0] != '-' || !word[1]) {
			argument.role = cc_input_classify(word, language);
		} else {
			const struct cc_option option = cc_option_classify(word);
			const bool dangles = option.value_follows && i + 1 == words->count;

			argument.role = dangles ? CC_OTHER : option.role;
			argument.count += option.value_follows && !dangles;
			argument.value = argument.count == 2 ? words->items[i + 1] : option.value;
			only_inputs = option.role == CC_END_OF_OPTIONS;
			ends_options = only_inputs || dangles;
		}
		if (argument.role == CC_LANGUAGE)
			language = text_equal(argument.value, "none") ? NULL : argument.value;
		if (argument.role == CC_MACHINE &&
		    text_is_any(argument.value, TEXTS("omit-leaf-frame-pointer", "no-backchain")))
			argument.role = CC_OMITS_FRAMES;
		ARRAY_PUSH(&command->arguments, argument);
		command->options_end += !ends_options;
		i += argument.count;
	}
}

static void note_argument(struct cc_command *command, const struct cc_argument *argument)
{
	const char *value = argument->value;

	if (argument->role == CC_OUTPUT)
		text_replace(&command->output, text_copy(value));
	else if (argument->role == CC_TARGET)
		command->target = value;
	else if (argument->role == CC_WORD_SIZE)
		command->word_size =
			(unsigned)strtoul(command->words->items[argument->first] + 2, NULL, 10);
	else if (argument->role == CC_DEFINE && value[0] == '_')
		command->is_kernel |= text_matches_any(
			value, TEXTS("__KERNEL__", "__KERNEL__=*", "__UBOOT__", "__UBOOT__=*"));
	else if (argument->role == CC_LTO || argument->role == CC_NO_LTO)
		command->uses_lto = argument->role == CC_LTO;
}

static enum cc_stage stage_of_link(struct cc_command *command, const role_counts counts)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(ld_command_clear) struct ld_command linker = { 0 };

	for (size_t i = 0; i < command->arguments.count; i++)
		cc_argument_linker_words(&command->arguments.items[i], &words);
	ld_command_parse(&linker, &words);
	if (linker.output)
		text_replace(&command->output, text_copy(linker.output));
	command->has_script = linker.has_script || counts[CC_SCRIPT];

	const size_t inputs = counts[CC_SOURCE] + counts[CC_ASSEMBLY] + counts[CC_OBJECT] +
			      counts[CC_LIBRARY] + counts[CC_SCRIPT] + linker.inputs.count;
	if (linker.is_query || inputs == 0)
		return counts[CC_HEADER] ? CC_STAGE_EARLY : CC_STAGE_QUERY;
	return linker.is_relocatable || counts[CC_RELOCATABLE] ? CC_STAGE_PARTIAL_LINK
							       : CC_STAGE_LINK;
}

void cc_command_parse(struct cc_command *command, const struct strlist *words)
{
	role_counts counts = { 0 };

	*command = (struct cc_command){ .words = words };
	split_arguments(command);
	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		counts[argument->role]++;
		if (argument->role == CC_NO_SYNTAX_ONLY)
			counts[CC_SYNTAX_ONLY] = 0;
		note_argument(command, argument);
	}
	counts[CC_STOP_EARLIER] += counts[CC_SYNTAX_ONLY];
	command->source_count = counts[CC_SOURCE] + counts[CC_HEADER];
	command->assembly_count = counts[CC_ASSEMBLY];
	command->has_no_start_files = counts[CC_NO_START_FILES];

	if (counts[CC_QUERY])
		command->stage = CC_STAGE_QUERY;
	else if (!counts[CC_STOP_EARLIER] && !counts[CC_STOP_AT_OBJECT])
		command->stage = stage_of_link(command, counts);
	else if (command->source_count + command->assembly_count)
		command->stage = counts[CC_STOP_EARLIER] ? CC_STAGE_EARLY : CC_STAGE_OBJECT;
}

void cc_command_clear(struct cc_command *command)
{
	free(command->arguments.items);
	free(command->output);
	*command = (struct cc_command){ 0 };
}

const char *cc_linked_output(const struct cc_command *command)
{
	return command->output ? command->output : "a.out";
}

bool cc_argument_is_input(const struct cc_argument *argument)
{
	return cc_argument_is_translated(argument) || argument->role == CC_HEADER ||
	       argument->role == CC_OBJECT;
}

bool cc_argument_is_translated(const struct cc_argument *argument)
{
	return argument->role == CC_SOURCE || argument->role == CC_ASSEMBLY;
}

void cc_argument_linker_words(const struct cc_argument *argument, struct strlist *words)
{
	AUTO(strlist_clear) struct strlist typed = { 0 };
	AUTO(expansion_clear) struct expansion expansion = { 0 };
	AUTO(error_clear) struct error left_to_the_linker = { 0 };

	if (argument->role == CC_LIST_TO_LINKER)
		strlist_split(&typed, argument->value, ",");
	else if (argument->role == CC_TO_LINKER)
		strlist_add(&typed, argument->value);
	else
		return;

	const bool ok =
		response_expand(&typed, RESPONSE_GNU, PIPES_LEAVE, &expansion, &left_to_the_linker);
	strlist_extend(words, ok ? &expansion.words : &typed, 0);
}
