/* --unpackaged: whether a package database lists a file, with its checksum. */
#pragma once

#include "scan/audit.h"
#include "scan/stored.h"

/* First of all. If the inputs are a few binaries, most packages need not be read. */
void packaged_note_inputs(struct audit *audit);

/* A directory's databases are read from the disk, and are not among its entries' texts. */
void packaged_open_directory(struct audit *audit, struct place place, struct tree *files);

/* Hashes on all processors what packaged_in_tree() would hash one by one. */
void packaged_prepare(struct audit *audit, struct place outer, struct tree *tree);

/* `outer` is the directory, archive or image of `tree`. */
bool packaged_in_tree(struct audit *audit, struct place outer, struct tree *tree,
		      const struct node *node);

/* For a binary that is a file of this system, or of --root. */
bool packaged_on_disk(struct audit *audit, struct content *content);
