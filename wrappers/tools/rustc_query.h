/* The questions that Cargo puts to rustc before it builds. */
#pragma once

#include "wrapper.h"

/* Does the wrapper's work for a command that compiles nothing. */
bool rustc_answer_query(struct wrapper *wrapper, struct error *error);
