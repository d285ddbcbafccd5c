#include "argv/ld_command.h"

#include <stdint.h>
#include <stdlib.h>

#include "argv/ld_options.h"

void ld_command_parse(struct ld_command *command, const struct strlist *words)
{
	/* A stack of bits for --push-state; the lowest says whether -l is static now. */
	uint64_t states = 0;

	*command = (struct ld_command){ 0 };
	for (size_t i = 0; i < words->count; i++) {
		struct ld_word word = ld_word_classify(words->items[i]);

		if (word.value_follows && ++i < words->count)
			word.value = words->items[i];
		switch (word.role) {
		case LD_INPUT:
		case LD_LIBRARY:
		case LD_SCRIPT:
			ARRAY_PUSH(&command->inputs,
				   (struct ld_input){ word.value, word.role == LD_LIBRARY,
						      states & 1 });
			command->has_script |= word.role == LD_SCRIPT;
			break;
		case LD_OUTPUT:
			command->output = word.value;
			break;
		case LD_DIRECTORY:
			ARRAY_PUSH(&command->directories, word.value);
			break;
		case LD_SYSROOT:
			command->sysroot = word.value;
			break;
		case LD_MAP:
			command->map = word.value;
			break;
		case LD_STATIC:
		case LD_DYNAMIC:
			states = (states & ~UINT64_C(1)) | (word.role == LD_STATIC);
			break;
		case LD_PUSH_STATE:
			states = states << 1 | (states & 1);
			break;
		case LD_POP_STATE:
			states >>= 1;
			break;
		default:
			command->is_relocatable |= word.role == LD_RELOCATABLE;
			command->prints_map |= word.role == LD_PRINT_MAP;
			command->is_query |= word.role == LD_QUERY;
		}
	}
}

void ld_command_clear(struct ld_command *command)
{
	free(command->inputs.items);
	free(command->directories.items);
	*command = (struct ld_command){ 0 };
}

const char *ld_editor_next(struct ld_editor *editor, const char *word)
{
	if (editor->at_value) {
		editor->at_value = false;
		return editor->drops_value ? NULL : word;
	}

	const struct ld_word option = ld_word_classify(word);
	editor->at_value = option.value_follows;

	const bool strips = option.role == LD_STRIP_ALL || option.role == LD_STRIP_SOME ||
			    option.role == LD_STRIP_DEBUG;
	const bool writes = option.role == LD_OUTPUT || option.role == LD_SIDE_OUTPUT ||
			    option.role == LD_MAP || option.role == LD_PRINT_MAP;
	editor->drops_value =
		(editor->edit == LD_EDIT_FOR_RELINK && (strips || writes)) ||
		(editor->edit == LD_EDIT_NO_STRIPPING && strips) ||
		(editor->edit == LD_EDIT_KEEP_SYMBOLS && option.role == LD_STRIP_SOME);
	if (editor->edit == LD_EDIT_KEEP_SYMBOLS && option.role == LD_STRIP_ALL)
		return "--strip-debug";
	return editor->drops_value ? NULL : word;
}

void ld_rewrite(const struct strlist *words, enum ld_edit edit, struct rewrite *rewrite)
{
	struct ld_editor editor = { .edit = edit };

	*rewrite = (struct rewrite){ 0 };
	for (size_t i = 0; i < words->count; i++) {
		const char *edited = ld_editor_next(&editor, words->items[i]);

		if (edited == words->items[i]) {
			strlist_add(&rewrite->words, edited);
			continue;
		}
		strlist_add(&rewrite->removed, words->items[i]);
		if (edited)
			rewrite_add(rewrite, edited);
	}
}
