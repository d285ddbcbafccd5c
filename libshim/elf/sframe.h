/* Reads the bytes of an SFrame section, versions 1 to 3, little-endian. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "elf/unwind_rows.h"

struct sframe_entry {
	uint64_t address;
	uint32_t size;
	uint32_t row_count;
	struct bytes rows;
	uint8_t address_size; /* of each row */
	uint8_t repeat_size;  /* if its rows describe each block of this size, as in a PLT */
	int8_t fixed_return_offset;
	bool is_flexible;
	bool is_signal_frame;
};

struct sframe {
	ARRAY_OF(struct sframe_entry) entries; /* in the section's order */
	size_t piece_count; /* tables in the section, each with a header of its own */
	uint8_t version;    /* of the first piece, as are the next two */
	uint8_t abi;
	bool claims_sorted;
};

struct sframe_source {
	struct bytes bytes;
	uint64_t address;
	/*
	 * An assembler counts each start from its own field, whatever the header says. Only a
	 * linker that knows the format changes that.
	 */
	bool as_assembled;
};

/* Checks every header, entry and row. Clear the table either way. */
bool sframe_parse(struct sframe *table, struct sframe_source source, struct error *error);
void sframe_clear(struct sframe *table);

/* The entry's rows as an FDE would have them, given DWARF's numbers for those two registers. */
void sframe_load_rows(struct unwind_rows *rows, const struct sframe_entry *entry,
		      int stack_register, int frame_register);

/* What the first header says, without reading further: version 0 if there is none. */
uint8_t sframe_version(struct bytes bytes);
bool sframe_claims_sorted(struct bytes bytes);
