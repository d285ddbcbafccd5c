/* The general registers, as perf_event_open() numbers them. */
#pragma once

#include "stacks/sample.h"

/* By the name that uname gives it; ARCH_OTHER if stacks cannot be mended there. */
enum arch registers_arch_named(const char *machine);
enum arch registers_host_arch(void);

/* For `sample_regs_user`; 0 for ARCH_OTHER. */
uint64_t registers_mask(enum arch arch);

/* `values` has one word for each bit of the mask. Returns the instruction's address, or 0. */
uint64_t registers_take(struct sample *sample, enum arch arch, uint64_t mask, struct bytes values);
