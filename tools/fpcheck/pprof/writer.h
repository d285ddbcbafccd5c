/*
 * Writes a pprof profile piece by piece. Messages that follow each other are read as one, so each
 * piece is a profile of its own with a single item.
 */
#pragma once

#include <stdio.h>
#include <zlib.h>

#include "pprof/original.h"

struct pprof_writer {
	FILE *out;
	z_stream gzip;
	const struct strlist *labels;    /* of the sites */
	const struct original *original; /* to which the pieces are added, or NULL */
	int64_t string_count;
	struct hash_table strings;
	struct hash_table ids[3]; /* of mappings, locations and functions */
	uint64_t last_ids[3];
};

/* With an original, it writes all of that but its samples and its locations. */
void pprof_writer_open(struct pprof_writer *writer, FILE *out, const struct strlist *labels,
		       const struct original *original);
void pprof_writer_add(struct pprof_writer *writer, const Pprof__Profile *piece);
void pprof_writer_add_sample(struct pprof_writer *writer, Pprof__Sample *sample);

/* These write the item if it is new, and return its index or its id. */
int64_t pprof_writer_string(struct pprof_writer *writer, const char *text);
uint64_t pprof_writer_location(struct pprof_writer *writer, const struct point *point);

/* Gives a location the point's function and line, if it has none of its own. */
void pprof_writer_add_location(struct pprof_writer *writer, Pprof__Location location,
			       const struct point *point);

void pprof_writer_close(struct pprof_writer *writer);
