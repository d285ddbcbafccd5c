/* The layout that an unwind row describes. */
#pragma once

#include "discover/program.h"
#include "elf/unwind_rows.h"
#include "unwind/location.h"

/* `rows` keeps those of the latest function. */
struct layout layout_of_row(const struct program *program, struct unwind_rows *rows,
			    uint64_t address);
