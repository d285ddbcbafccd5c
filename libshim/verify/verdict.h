/* What the verifier can say of a function, and the words for it. */
#pragma once

#include "elf/image.h"

enum verdict {
	VERDICT_FRAMED,
	VERDICT_LEAF,
	VERDICT_EXEMPT,
	VERDICT_VIOLATION,
	VERDICT_UNKNOWN,
	VERDICT_COUNT,
};

enum reason {
	REASON_NONE,

	/* Of a violation. */
	REASON_CALL_WITHOUT_FRAME,
	REASON_CLOBBERED,
	REASON_BAD_FRAME,

	/* Of an exemption. */
	REASON_CONFIG,
};

/* The names in JSON, which are contract. REASON_NONE has none. */
const char *verdict_name(enum verdict verdict);
const char *reason_name(enum reason reason);

/* For people, such as "rbp is used for data". */
const char *reason_text(enum reason reason, enum arch arch);
