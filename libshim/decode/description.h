/* What an instruction does to the general registers, in words. */
#pragma once

#include "base/strlist.h"
#include "decode/decoder.h"

/* Adds a phrase for each effect, such as "rsp = rsp-8", and one for each scrambled register. */
void describe_effects(const struct decoder *decoder, const struct instruction *instruction,
		      struct strlist *phrases);

/* Such as "indirect jump"; NULL for an instruction that only goes on. */
const char *describe_flow(enum flow flow);
