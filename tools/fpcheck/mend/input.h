/* The file that `mend` reads: on disk or from a pipe, and perhaps compressed as a whole. */
#pragma once

#include <stdio.h>
#include <sys/stat.h>

#include "scan/stream.h"

/* Starts zeroed. */
struct input {
	struct stat status;
	struct disk disk;
	struct stream stored;
	struct stream unpacked;
	struct stream *plain; /* one of those two, and NULL until it is open */
	struct bytes head;    /* its first bytes */
	FILE *file;
};

/* "-" is stdin. */
bool input_open(struct input *input, const char *path, struct error *error);

/* The input owns it. To seek in what is no plain file, that is first copied to a temporary one. */
FILE *input_as_file(struct input *input, bool must_seek, struct error *error);

void input_close(struct input *input);
