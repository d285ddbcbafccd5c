#include "summary/summary.h"

#include <stdlib.h>

#include "base/text.h"
#include "summary/labels.h"

struct folded_line {
	char *text;
	size_t samples;
};

/* The caller frees it. */
static char *text_of(const struct summary *summary, const struct stack *stack)
{
	const struct levels levels = labels_of_stack(
		stack, &summary->labels,
		(struct detail){ summary->shows_threads, summary->folds_kernel_frames });
	ARRAY_OF(char) text = { 0 };

	for (size_t depth = 0; depth < levels.count; depth++) {
		/* A semicolon would part the frame in two. */
		for (const char *at = levels.items[depth].label; *at; at++)
			ARRAY_PUSH(&text, (char)(*at == ';' ? ':' : *at));
		ARRAY_PUSH(&text, (char)(depth + 1 < levels.count ? ';' : '\0'));
	}
	free(levels.items);
	return text.items;
}

/* Stacks that differ only in what is not shown become one line. */
void summary_write_folded(FILE *out, const struct summary *summary)
{
	const struct stacks *stacks = &summary->profile->mended;
	AUTO(hash_table_clear) struct hash_table by_text = { 0 };
	AUTO_FREE struct folded_line *lines = memory_new(stacks->all.count, sizeof(*lines));
	size_t count = 0;

	for (size_t i = 0; i < stacks->all.count; i++) {
		AUTO_FREE char *text = text_of(summary, stacks->all.items[i]);
		void **known = hash_table_place(&by_text, bytes_of_text(text));

		if (!*known) {
			lines[count].text = labels_printable(text);
			*known = &lines[count++];
		}
		((struct folded_line *)*known)->samples += stacks->all.items[i]->samples;
	}
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "%s %zu\n", lines[i].text, lines[i].samples);
		free(lines[i].text);
	}
}
