#include "config/suggest.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

/* Swapping two neighbours is one edit, so the two rows before the current one are kept. */
static size_t edit_distance(const char *word, const char *known)
{
	const size_t width = strlen(known) + 1;
	AUTO_FREE size_t *rows = memory_new(3 * width, sizeof(*rows));
	size_t *row = rows;

	for (size_t k = 0; k < width; k++)
		row[k] = k;
	for (size_t w = 1; word[w - 1]; w++) {
		const size_t *above = row;
		const size_t *two_above = rows + (w + 1) % 3 * width;
		const int letter = tolower((unsigned char)word[w - 1]);

		row = rows + w % 3 * width;
		row[0] = w;
		for (size_t k = 1; k < width; k++) {
			const size_t shifted = MIN(above[k], row[k - 1]) + 1;

			row[k] = MIN(shifted, above[k - 1] + (letter != known[k - 1]));
			if (w > 1 && k > 1 && letter == known[k - 2] && word[w - 2] == known[k - 1])
				row[k] = MIN(row[k], two_above[k - 2] + 1);
		}
	}
	return row[width - 1];
}

const char *suggest_nearest(const char *word, const char *const *known)
{
	const char *nearest = known[0];
	size_t least = SIZE_MAX;

	for (; *known; known++) {
		if (strcmp(word, *known) == 0)
			return *known;

		const size_t distance = edit_distance(word, *known);

		if (distance < least) {
			least = distance;
			nearest = *known;
		}
	}
	return nearest;
}

const char *suggest_close(const char *word, const char *const *known)
{
	const char *nearest = suggest_nearest(word, known);

	return edit_distance(word, nearest) <= strlen(nearest) / 3 ? nearest : NULL;
}
