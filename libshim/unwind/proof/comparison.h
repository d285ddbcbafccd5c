/* Holds one row against what the registers and the stack contain. */
#pragma once

#include "unwind/proof/conclusion.h"
#include "unwind/proof/contents.h"
#include "unwind/proof/table.h"

struct comparison {
	uint64_t watched; /* while none of these registers changes, neither does the result */
	bool is_wrong;
	uint8_t doubt;
	uint8_t column; /* the first that is wrong, or else in doubt */
};

struct comparison compare_row(const struct abi *abi, const struct entry_rows *rows,
			      const struct unwind_row *row, const struct contents *contents);

struct difference compare_column(const struct abi *abi, const struct entry_rows *rows,
				 const struct unwind_row *row, const struct contents *contents,
				 unsigned column);

/* The truth alone. */
struct difference locate_column(const struct abi *abi, const struct contents *contents,
				unsigned column);

/* Contents that have what the row says, and nothing else. */
void assume_row(const struct abi *abi, const struct entry_rows *rows, const struct unwind_row *row,
		struct contents *contents);
