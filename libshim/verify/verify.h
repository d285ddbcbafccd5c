/* Judges every function of an image. It knows bytes and addresses, and nothing of policy. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "elf/eh_frame.h"
#include "elf/image.h"
#include "verify/finding.h"

struct verification {
	size_t counts[VERDICT_COUNT];
	ARRAY_OF(struct finding) findings; /* by address */
	struct eh_frame unwind;            /* empty unless it was asked for */
};

struct verify_options {
	bool list_all; /* else only violations and unknowns are listed */
	bool keeps_unwind;
	unsigned threads; /* at most; 0 lets the file's size and the processors decide */
};

/* The image's `arch` must not be ARCH_OTHER. Fails only if the file is damaged. */
bool verify_image(const struct image *image, struct verify_options options,
		  struct verification *result, struct error *error);

void verification_clear(struct verification *result);
