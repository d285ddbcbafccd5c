/* Spends nearly all its time in the C library, or in a function that the library calls. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	WORDS = 20000,
	ROUNDS = 100,
};

static int compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(void)
{
	static char *words[WORDS];
	unsigned state = 1;

	for (int round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < WORDS; i++) {
			const size_t size = 16 + (state = state * 1103515245 + 12345) % 200;

			words[i] = malloc(size);
			snprintf(words[i], size, "%u", state);
		}
		qsort(words, WORDS, sizeof(*words), compare);
		for (int i = 0; i < WORDS; i++)
			free(words[i]);
	}
	return 0;
}
