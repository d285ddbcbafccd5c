/* Writes a function's rows beside what is true at each instruction, for people. */
#pragma once

#include <stdio.h>

#include "elf/source_lines.h"
#include "unwind/proof/proof.h"

/* `steps` are those of proof_trace(), and none for a function without an entry. */
void unwind_explanation_write(FILE *out, const struct program *program,
			      const struct conclusion *conclusion, const struct proof_steps *steps,
			      struct source_lines *lines);
