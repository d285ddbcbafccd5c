/*
 * Passes a function of the usual shape from one scan, without following the paths of its body.
 * It answers only where the analysis would give the same verdict, and would find no side entry.
 */
#pragma once

#include "verify/walk.h"

/* VERDICT_FRAMED or VERDICT_LEAF; or VERDICT_UNKNOWN, which leaves the function to the analysis. */
enum verdict filter_function(struct walk *walk, const struct program *program,
			     const struct function *function);
