/* The fast path for x86-64: lengths alone, from the same tables as the full decoder. */
#pragma once

#include "verify/decoder.h"

uint32_t x86_skim(const struct skim *skim, uint32_t offset);
