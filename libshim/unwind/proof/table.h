/* The entries and rows of .eh_frame or of an SFrame table, in one form. */
#pragma once

#include "discover/program.h"
#include "elf/sframe.h"
#include "unwind/proof/abi.h"

/* Borrows everything. */
struct table {
	const struct program *program; /* it must have a decoder */
	const struct sframe *sframe;   /* sorted; NULL for .eh_frame */
};

struct table_entry {
	uint64_t address;
	uint32_t size;
	size_t weight; /* what it costs to load its rows */
	bool is_signal_frame;
	bool may_have_landing_pads;
};

/* The rows of one entry at a time. It keeps its memory for the next, and starts zeroed. */
struct entry_rows {
	struct table_entry entry;
	struct unwind_rows list;
	uint64_t described;       /* the columns that this kind of table speaks of */
	uint64_t mentioned;       /* those that have a rule in some row */
	unsigned return_register; /* where the return address is if it has no rule */
};

size_t table_count(const struct table *table);
struct table_entry table_entry(const struct table *table, size_t index);

/* How many entries start below `address`. */
size_t table_count_below(const struct table *table, uint64_t address);

/* The entry that covers `address`, or table_count(). */
size_t table_find(const struct table *table, uint64_t address);

void table_load(const struct table *table, size_t index, struct entry_rows *rows);

/* Gives each stub of a PLT its own rows. It takes memory by the entry's size, so check that first.
 */
void table_expand_stubs(const struct table *table, size_t index, struct entry_rows *rows);
