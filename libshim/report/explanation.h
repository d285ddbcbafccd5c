/* Writes the path to a verdict for people: each instruction, with the frame before it. */
#pragma once

#include <stdio.h>

#include "elf/source_lines.h"
#include "verify/explain.h"

void explanation_write(FILE *out, const struct program *program,
		       const struct explanation *explanation, struct source_lines *lines);
