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
	REASON_BUILD_LOG,
	REASON_ENTRY_POINT,
	REASON_PLT,
	REASON_INIT_FINI,
	REASON_CRTSTUFF,
	REASON_COMPILER_HELPER,
	REASON_OUTLINED,
	REASON_CONTEXT_SWITCH,
	REASON_GO_RUNTIME,

	/* Of an unknown. */
	REASON_UNDECODABLE,
	REASON_UNPROVEN_PATH,
	REASON_NO_FUNCTION,
	REASON_TOO_MANY_STATES,
};

/* The verdict on one function. */
struct judgement {
	uint32_t at; /* offset in the function */
	uint8_t verdict;
	uint8_t reason;
	bool has_frame;
};

/* How a frame makes a function's assembly go wrong; see wrong_code.h. */
enum harm {
	HARM_NONE,
	HARM_CHANGES_FRAME,
	HARM_LOSES_FRAME,
	HARM_SKIPS_EPILOGUE,
};

/* A verdict with its place, for those who report it. */
struct finding {
	uint64_t address;
	const char *name; /* points into the image; NULL if the function has no symbol */
	uint64_t size;
	uint64_t at; /* the instruction that a violation or an unknown is about */
	enum verdict verdict;
	enum reason reason;
	enum harm harm;
	bool has_frame;              /* some path through it sets up a frame record */
	bool is_named_by_debug_file; /* set by whoever attached one */
};

/* The verdict that a reason belongs to. */
enum verdict reason_verdict(enum reason reason);

/* The names in JSON, which are contract. REASON_NONE has none. */
const char *verdict_name(enum verdict verdict);
const char *reason_name(enum reason reason);

/* For people, such as "rbp is used for data". */
const char *reason_text(enum reason reason, enum arch arch);
