/* The layout that an unwind row describes. */
#pragma once

#include "discover/program.h"
#include "elf/unwind_rows.h"
#include "unwind/location.h"

struct location location_of_cfa(const struct decoder *decoder, const struct unwind_row *row);

/* `rows` keeps those of the latest function. */
struct layout layout_of_row(const struct program *program, struct unwind_rows *rows,
			    uint64_t address);
