/*
 * A short cut for the usual shape of a function: paths without a frame from the entry to a
 * prologue, a body that leaves the frame register alone, and epilogues that lead out. One scan
 * shows that, with no need to follow the body's paths. Anything else is left to flow.c, so this
 * never gives another verdict than the full analysis would.
 */
#pragma once

#include "verify/walk.h"

/* VERDICT_FRAMED or VERDICT_LEAF; VERDICT_UNKNOWN if the function has another shape. */
enum verdict quick_verdict(struct walk *walk);
