/*
 * The functions of a sampled file. A large one, such as libLLVM, has a hundred thousand, and to
 * list them would cost more than all the sampling. There each is looked up when it is first met.
 */
#pragma once

#include "run/exports.h"
#include "verify/program.h"

/* One function, in a program that has no other unwind rows than its own. */
struct excerpt {
	struct program program;
	struct function function;
	struct cie cie;
	struct fde fde;
};

/* Starts zeroed. */
struct catalogue {
	struct program program; /* if `is_partial`, it knows only the full symbol table */
	struct exports exports;
	bool is_partial;
	ARRAY_OF(struct excerpt *) excerpts;
};

/* They last as long as the catalogue. */
struct catalogued {
	const struct program *program;
	const struct function *function; /* NULL if the address is in none */
};

bool catalogue_read(struct catalogue *catalogue, const struct image *image, struct error *error);

/* Each call may use more memory, so the caller remembers what it has found. */
struct catalogued catalogue_find(struct catalogue *catalogue, uint64_t address);

void catalogue_clear(struct catalogue *catalogue);
