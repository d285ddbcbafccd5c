/* What a file lacks besides frames, when symbols or unwind tables are required of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "elf/image.h"

enum problem_kind {
	PROBLEM_NO_SYMBOLS,
	PROBLEM_SFRAME_MISSING,
	PROBLEM_SFRAME_DAMAGED,
	PROBLEM_SFRAME_NO_SEGMENT,
	PROBLEM_SFRAME_CONCATENATED,
	PROBLEM_SFRAME_UNSORTED,
	PROBLEM_SFRAME_STALE,
	/* The rest have a site. */
	PROBLEM_SFRAME_UNCOVERED,
	PROBLEM_SFRAME_WRONG,
	PROBLEM_UNWIND_WRONG,
	PROBLEM_UNWIND_MISSING,
	PROBLEM_KIND_COUNT,
};

/* A function and an instruction in it. It owns its strings. */
struct problem_site {
	char *function; /* NULL without a name */
	char *section;  /* only in an object, where reports count addresses from `base` */
	uint64_t base;
	uint64_t address;
	uint64_t at;
	bool is_named_by_debug_file;
	bool is_example; /* of many. It has no name, lest an exemption for one accept them all */
};

struct problem {
	enum problem_kind kind;
	char *message;
	struct problem_site site;
	bool is_accepted; /* by a baseline, or at a link by an exemption */
};

struct problems {
	struct problem *items;
	size_t count;
	size_t capacity;
};

/* The result lasts until the next one is added. */
PRINTF_LIKE(3, 4)
struct problem *problems_add(struct problems *problems, enum problem_kind kind, const char *format,
			     ...);
void problems_add_copy(struct problems *problems, const struct problem *problem);
void problems_drop_accepted(struct problems *problems);
void problems_clear(struct problems *problems);

struct problem_site problem_site_of(const struct image *image, const char *name, uint64_t address,
				    uint64_t at);
struct problem_site problem_site_copy(const struct problem_site *site);
void problem_site_clear(struct problem_site *site);

static inline bool problem_has_site(enum problem_kind kind)
{
	return kind >= PROBLEM_SFRAME_UNCOVERED;
}

/* Whether it is about one instruction, and not a whole function. */
static inline bool problem_is_wrong_row(enum problem_kind kind)
{
	return kind == PROBLEM_SFRAME_WRONG || kind == PROBLEM_UNWIND_WRONG;
}

/* The name in JSON, SARIF and baselines, which is contract. */
const char *problem_name(enum problem_kind kind);

/* What the kind means, as a sentence. */
const char *problem_description(enum problem_kind kind);
