/* The words for what the proof finds. The caller frees every `char *`. */
#pragma once

#include "discover/program.h"
#include "unwind/proof/conclusion.h"

/* The name in JSON, which is contract. */
const char *standing_name(enum standing standing);

const char *doubt_text(enum doubt doubt);

/* Such as "rsp+16", "[CFA-24]" or "rbx". */
char *location_text(const struct abi *abi, struct location location);

/* Such as "the CFA" or "the caller's rbx". */
char *subject_text(const struct abi *abi, unsigned column);

/* Its bytes, and what it does. */
char *instruction_text(const struct program *program, uint64_t address);

/*
 * Empty if it is proved. For a wrong row: the instruction, what the row says, what is true, and the
 * directive that would mend it.
 */
char *conclusion_text(const struct program *program, const struct conclusion *conclusion);
