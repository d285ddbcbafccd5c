/*
 * A signal handler returns to a few instructions that call rt_sigreturn. Only glibc on x86-64
 * gives them unwind rows, but the kernel's frame is the same for all.
 */
#pragma once

#include "discover/program.h"
#include "unwind/location.h"

bool signal_frame_is_at(const struct program *program, uint64_t address);

/* Where the kernel has saved the registers of the interrupted code. */
struct layout signal_frame_layout(const struct program *program);
