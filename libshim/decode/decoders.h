/* The decoder of each architecture. */
#pragma once

#include "decode/decoder.h"

/* NULL for ARCH_OTHER. */
const struct decoder *decoder_for(enum arch arch);
