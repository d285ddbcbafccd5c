/* The abstract state on one path through a function, and how an instruction changes it. */
#pragma once

#include "verify/decoder.h"
#include "verify/value.h"
#include "verify/verdict.h"

/* What the frame register holds. */
enum frame {
	FRAME_NONE,     /* the caller's value */
	FRAME_PARTIAL,  /* the address of the caller's value, with no return address next to it */
	FRAME_COMPLETE, /* the address of the frame record */
	FRAME_LENT,     /* Go: a second record, made for a helper, that links to the first */
	/*
	 * A value that was not followed. It is data unless the function leaves next: then it is the
	 * caller's, come back by a way that was lost sight of, or belongs to another stack.
	 */
	FRAME_RELOADED,
	FRAME_FOREIGN, /* the same, when it cannot be the caller's */
};

/* How sure it is that the path exists, and has this state. */
enum trust {
	TRUST_CERTAIN,
	TRUST_AFTER_CALL, /* unless a call does not return */
	TRUST_HINTED,     /* it starts where an indirect jump or the unwind tables may lead */
	TRUST_BLIND,      /* it starts at code that nothing is known to lead to */
};

enum {
	MOST_SLOTS = 4,
	MOST_COPIES = 4
};

struct slot {
	struct value address;
	struct value content;
};

struct copy {
	struct value content;
	uint8_t reg;
};

struct state {
	struct value sp;
	struct value fp;
	uint32_t written_at; /* the instruction that made the frame RELOADED or FOREIGN */
	uint32_t next_tag;
	uint8_t frame;
	uint8_t trust;
	uint8_t slot_count;
	uint8_t copy_count;
	bool had_frame;
	bool stack_replaced;   /* sp came from somewhere else than this stack */
	bool in_subroutine;    /* after a call to a label in the same function */
	bool pops_other_frame; /* RELOADED from above this function's part of the stack */
	bool go;
	struct slot slots[MOST_SLOTS];   /* saved frame pointers and return addresses */
	struct copy copies[MOST_COPIES]; /* the other registers that hold something known */
};

struct fault {
	enum reason reason; /* REASON_NONE if there is none */
	uint32_t at;
	bool second_frame; /* a prologue inside a frame: the sign of a path that does not exist */
};

/* What it means when the path leaves the function, or calls, in this state. */
enum departure {
	DEPARTS_CLEANLY,
	DEPARTS_MID_FRAME,
	DEPARTS_AS_PIECE,
	DEPARTS_TO_OTHER_STACK,
	DEPARTS_CLOBBERED,
};

void state_init(struct state *state, const struct decoder *decoder, bool go);

/* `offset` and `address` are the instruction's. A call's own effects are not applied. */
struct fault state_apply(struct state *state, const struct decoder *decoder,
			 const struct instruction *instruction, uint32_t offset, uint64_t address);

struct value state_get(const struct state *state, const struct decoder *decoder, unsigned reg);
void state_store(struct state *state, struct value address, struct value content);

/* Points the frame register at `address`; false if the caller's value is not saved there. */
bool state_point_frame(struct state *state, const struct decoder *decoder, struct value address);

/* Forgets the registers in the mask, which holds neither the stack nor the frame register. */
void state_forget(struct state *state, uint32_t registers);

bool state_has_saved(const struct state *state, enum value_tag content);
enum departure state_departure(const struct state *state, bool returns);

static inline bool state_is_suspect(const struct state *state)
{
	return state->frame >= FRAME_RELOADED;
}

/* States that have the same mark are taken to behave alike, so each is followed once. */
enum {
	MARK_COMPLETE = 1 << 0,
	MARK_LENT = 1 << 1,
	MARK_RELOADED = 1 << 2,
	MARK_FOREIGN = 1 << 3,
	MARK_PARTIAL = 1 << 4,
	MARK_FIRST_UNFRAMED = 1 << 5,
	UNFRAMED_MARKS = 11, /* a prime, for the layouts of the stack */
	MARK_ANY_UNFRAMED = UINT16_MAX & -MARK_FIRST_UNFRAMED,
};

static inline uint16_t state_mark(const struct state *state)
{
	static const uint16_t marks[] = {
		[FRAME_PARTIAL] = MARK_PARTIAL, [FRAME_COMPLETE] = MARK_COMPLETE,
		[FRAME_LENT] = MARK_LENT,       [FRAME_RELOADED] = MARK_RELOADED,
		[FRAME_FOREIGN] = MARK_FOREIGN,
	};

	if (state->frame != FRAME_NONE)
		return marks[state->frame];

	const uint32_t depth =
		state->sp.tag == VALUE_ENTRY_STACK ? -(uint32_t)state->sp.offset / 8 : 7;
	return (uint16_t)(MARK_FIRST_UNFRAMED << (depth + 4U * state->slot_count) % UNFRAMED_MARKS);
}
