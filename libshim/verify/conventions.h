/* Calls that compilers make before or without a frame, to helpers with rules of their own. */
#pragma once

#include "verify/step.h"

/*
 * Whether the call at `offset` is one of those. If so, applies what the helper does to the state
 * and to the step, which may then hold a fault.
 */
bool conventions_excuse_call(const struct subject *subject, struct state *state, uint32_t offset,
			     struct step *step);
