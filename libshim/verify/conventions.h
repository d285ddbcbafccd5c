/* Calls that compilers make before or without a frame, to helpers with rules of their own. */
#pragma once

#include "verify/subject.h"

struct call {
	const struct instruction *instruction;
	uint32_t offset;
	uint64_t target;
};

struct excuse {
	bool holds;
	bool keeps_only_link; /* it puts the link register back, and no other */
	uint8_t skipped;      /* bytes after the call that the helper returns past */
	struct fault fault;   /* in what the helper does for its caller */
};

/* Whether the call is one of those. If so, applies what the helper does to the state. */
struct excuse conventions_excuse(const struct subject *subject, struct state *state,
				 struct call call);
