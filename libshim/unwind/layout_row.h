/* The layout that an unwind row describes. */
#pragma once

#include "elf/unwind_rows.h"
#include "unwind/location.h"
#include "verify/program.h"

/* `rows` keeps those of the latest function. */
struct layout layout_of_row(const struct program *program, struct unwind_rows *rows,
			    uint64_t address);
