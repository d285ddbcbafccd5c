/* The fast path for x86-64: lengths alone, from the same tables as the full decoder. */
#pragma once

#include "verify/skim.h"

uint32_t x86_skim(struct skim *skim, uint32_t offset);
