/* The abstract state on one path through a function, and how an instruction changes it. */
#pragma once

#include "decode/decoder.h"
#include "verify/verdict.h"

/* What is known about the content of a register or of a stack slot. */
enum value_tag {
	VALUE_UNKNOWN,
	VALUE_CONSTANT,
	VALUE_CALLER_FRAME, /* the frame register's value on entry */
	VALUE_RETURN_ADDRESS,
	/* Each of the rest is a point in the stack. The distances between them are not known. */
	VALUE_ENTRY_STACK,
	VALUE_ASSUMED_STACK, /* the stack pointer where the analysis has not followed it */
	VALUE_FIRST_FRESH_STACK,
};

struct value {
	uint32_t tag;
	int32_t offset; /* from the point in the stack; or the constant */
};

static inline bool value_is_stack(struct value value)
{
	return value.tag >= VALUE_ENTRY_STACK;
}

static inline bool value_equal(struct value a, struct value b)
{
	return a.tag == b.tag && a.offset == b.offset;
}

static inline struct value value_plus(struct value value, int64_t amount)
{
	if (value_is_stack(value) || value.tag == VALUE_CONSTANT)
		return (struct value){ value.tag, (int32_t)(value.offset + amount) };
	return amount == 0 ? value : (struct value){ VALUE_UNKNOWN, 0 };
}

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
	FRAME_CLEARED, /* zero, after a system call: a new thread's end of the chain, or data */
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
	uint32_t reg;
};

/* It has no padding and its unused entries are zero, so equal states have equal bytes. */
struct state {
	struct value sp;
	struct value fp;
	uint32_t written_at; /* the instruction that made the frame RELOADED or FOREIGN */
	uint8_t frame;
	uint8_t trust;
	uint8_t slot_count;
	uint8_t copy_count;
	bool had_frame;
	bool stack_replaced;     /* sp came from somewhere else than this stack */
	bool in_subroutine;      /* after a call to a label in the same function */
	bool pops_other_frame;   /* RELOADED from above this function's part of the stack */
	bool after_system_call;  /* with no other call since */
	bool uses_callers_frame; /* it has gone to memory through the caller's value */
	bool go;
	bool unused;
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
	DEPARTS_AS_THREAD,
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

/* Gives up the stack pointer's value, and with it all that lies at an assumed place. */
void state_lose_stack(struct state *state);

/* A point in the stack at an unknown distance from all that the state knows. */
struct value state_fresh_stack(const struct state *state);

bool state_has_saved(const struct state *state, enum value_tag content);
enum departure state_departure(const struct state *state, bool returns);

static inline bool state_is_suspect(const struct state *state)
{
	return state->frame >= FRAME_RELOADED;
}

/* As a call leaves it: no frame, and nothing pushed. */
static inline bool state_is_untouched(const struct state *state)
{
	return state->frame == FRAME_NONE &&
	       value_equal(state->sp, (struct value){ VALUE_ENTRY_STACK, 0 });
}
