/* What the proof of an unwind table finds. */
#pragma once

#include "unwind/location.h"
#include "unwind/proof/abi.h"

/* Why a row can be neither proved nor refuted. */
enum doubt {
	DOUBT_NONE,
	DOUBT_EXPRESSION,
	DOUBT_OPCODE,
	DOUBT_UNFOLLOWED,
	DOUBT_OTHER_STACK,
	DOUBT_UNDECODABLE,
	DOUBT_UNPROVEN_PATH,
	DOUBT_NO_ROW,
	DOUBT_NO_CODE,
	DOUBT_OVERLAP,
	DOUBT_TOO_LARGE,
};

/* What a row says of one column, and what is true. */
struct difference {
	uint8_t column;
	bool is_about_signature;
	bool is_signed; /* in truth */
	struct location said;
	struct location truth; /* unknown if it is nowhere */
};

enum standing {
	STANDING_PROVED,
	STANDING_WRONG,
	STANDING_MISSING,
	STANDING_UNDECIDED,
	STANDING_COUNT,
};

/* Where a path comes from, and so how sure it is that it runs. */
enum footing {
	FOOTING_ENTRY,
	FOOTING_AFTER_CALL, /* from the entry, if the calls on the way return */
	FOOTING_ROW,        /* from a row, where a jump table or an exception may lead */
	FOOTING_STRAY,      /* from a row, in bytes that may be data */
};

/* Of an entry, or of a function that has none. */
struct conclusion {
	uint64_t address;
	uint64_t at;       /* the instruction that it is about */
	uint64_t previous; /* the one before that on the path; `at` if there is none */
	struct difference difference;
	uint32_t size;
	uint8_t standing;
	uint8_t doubt;
	uint8_t footing;
	bool is_in_call; /* the row is wrong only once the call at `at` is under way */
	bool describes_epilogue;
	bool is_wrong_between_calls; /* and only there, and its rows do describe a frame */
};

enum {
	SHOWN_CFA,
	SHOWN_RETURN,
	SHOWN_FRAME,
	SHOWN_COLUMNS,
};

struct proof_step {
	uint64_t address;
	struct difference columns[SHOWN_COLUMNS];
	struct difference difference; /* if it is wrong */
	uint8_t standing;
	uint8_t footing;
};

struct proof_steps {
	struct proof_step *items;
	size_t count;
	size_t capacity;
};

struct conclusions {
	struct conclusion *items;
	size_t count;
	size_t capacity;
};
