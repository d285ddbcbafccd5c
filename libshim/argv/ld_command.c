#include "argv/ld_command.h"

#include <stdlib.h>

#include "base/text.h"

enum ld_role {
	LD_OTHER,
	LD_INPUT,
	LD_OUTPUT,
	LD_SIDE_OUTPUT,
	LD_LIBRARY,
	LD_DIRECTORY,
	LD_SYSROOT,
	LD_SCRIPT,
	LD_STATIC,
	LD_DYNAMIC,
	LD_PUSH_STATE,
	LD_POP_STATE,
	LD_STRIP_ALL,
	LD_STRIP_SOME,
	LD_STRIP_DEBUG,
	LD_RELOCATABLE,
	LD_QUERY,
};

/* Names go without their dashes, since long options take one or two. The first match counts. */
static const struct ld_options {
	enum ld_role role;
	bool takes_value;
	const char *const *names;
} ld_options[] = {
	{ LD_OTHER, true,
	  TEXTS("A", "F", "G", "I", "O", "P", "R", "Tbss", "Tdata", "Tldata-segment",
		"Trodata-segment", "Ttext", "Ttext-segment", "Y", "audit", "auxiliary", "b",
		"defsym", "depaudit", "dynamic-linker", "dynamic-list", "e", "entry",
		"exclude-libs", "export-dynamic-symbol", "f", "filter", "fini", "flavor", "format",
		"h", "hash-style", "image-base", "init", "just-symbols", "m", "mllvm", "oformat",
		"orphan-handling", "plugin", "plugin-opt", "require-defined", "rpath", "rpath-link",
		"section-start", "soname", "symbol-ordering-file", "trace-symbol", "u", "undefined",
		"unresolved-symbols", "version-script", "wrap", "y", "z") },
	{ LD_SIDE_OUTPUT, true,
	  TEXTS("Map", "dependency-file", "out-implib", "reproduce", "why-extract") },
	{ LD_SIDE_OUTPUT, false, TEXTS("M", "print-map", "cref", "separate-debug-file") },
	{ LD_SYSROOT, true, TEXTS("sysroot") },
	{ LD_STATIC, false, TEXTS("Bstatic", "static", "dn", "non_shared") },
	{ LD_DYNAMIC, false, TEXTS("Bdynamic", "dy", "call_shared") },
	{ LD_PUSH_STATE, false, TEXTS("push-state") },
	{ LD_POP_STATE, false, TEXTS("pop-state") },
	{ LD_STRIP_ALL, false, TEXTS("s", "strip-all") },
	{ LD_STRIP_SOME, false, TEXTS("x", "discard-all") },
	{ LD_STRIP_SOME, true, TEXTS("retain-symbols-file") },
	{ LD_STRIP_DEBUG, false, TEXTS("S", "strip-debug") },
	{ LD_RELOCATABLE, false, TEXTS("r", "i", "Ur", "relocatable") },
	{ LD_QUERY, false, TEXTS("version", "help", "target-help") },
	{ LD_DIRECTORY, true, TEXTS("library-path", "L") },
	{ LD_LIBRARY, true, TEXTS("library", "l") },
	{ LD_SCRIPT, true, TEXTS("script", "default-script", "dT", "T") },
	{ LD_OUTPUT, true, TEXTS("output", "o") },
};

struct ld_word {
	enum ld_role role;
	const char *value;
	bool value_follows;
};

static struct ld_word classify(const char *word)
{
	if (word[0] != '-')
		return (struct ld_word){ LD_INPUT, word, false };

	const bool is_long = word[1] == '-';
	for (size_t i = 0; i < ARRAY_SIZE(ld_options); i++) {
		const struct ld_options *row = &ld_options[i];

		for (const char *const *name = row->names; *name; name++) {
			const char *rest = text_after(word + 1 + is_long, *name);
			const bool is_letter = (*name)[1] == '\0';

			if (!rest || (is_letter && is_long))
				continue;
			if (!rest[0])
				return (struct ld_word){ row->role, "", row->takes_value };
			if (is_letter ? row->takes_value && row->role != LD_OTHER : rest[0] == '=')
				return (struct ld_word){ row->role, rest + !is_letter, false };
		}
	}
	return (struct ld_word){ LD_OTHER, "", false };
}

void ld_command_parse(struct ld_command *command, const struct strlist *words)
{
	/* A stack of bits for --push-state; the lowest says whether -l is static now. */
	uint64_t states = 0;

	*command = (struct ld_command){ 0 };
	for (size_t i = 0; i < words->count; i++) {
		struct ld_word word = classify(words->items[i]);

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

	const struct ld_word option = classify(word);
	editor->at_value = option.value_follows;

	const bool strips = option.role == LD_STRIP_ALL || option.role == LD_STRIP_SOME ||
			    option.role == LD_STRIP_DEBUG;
	const bool writes = option.role == LD_OUTPUT || option.role == LD_SIDE_OUTPUT;
	editor->drops_value = (editor->edit == LD_EDIT_FOR_RELINK && (strips || writes)) ||
			      (editor->edit == LD_EDIT_NO_STRIPPING && strips);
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
