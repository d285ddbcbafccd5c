/* The general registers of this machine, as perf_event_open() numbers them. */
#pragma once

#include "stacks/sample.h"

/* ARCH_OTHER if stacks cannot be mended here. */
enum arch host_arch(void);

/* For `sample_regs_user`; 0 for ARCH_OTHER. */
uint64_t host_register_mask(void);

/* `values` has one word for each bit of the mask. */
void host_registers_take(struct sample *sample, const uint64_t *values);
