/* The layout that an unwind row describes, or that the proof finds in its place. */
#pragma once

#include "discover/program.h"
#include "elf/unwind_rows.h"
#include "unwind/proof/conclusion.h"

struct layout layout_of_step(const struct decoder *decoder, const struct proof_step *step);

/* `rows` keeps those of the latest function. */
struct layout layout_of_row(const struct program *program, struct unwind_rows *rows,
			    uint64_t address);
