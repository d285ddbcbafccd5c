/* The scan of x86-64 code, which finds most instructions' lengths and kinds by tables alone. */
#pragma once

#include "decode/scan.h"

void x86_scan(struct scan *scan, uint32_t stop);
