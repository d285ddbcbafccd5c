/* The scan of AArch64 code, which decodes only the instructions that name a watched register. */
#pragma once

#include "decode/scan.h"

void a64_scan(struct scan *scan, uint32_t stop);
