#include "verify/arch/x86_64_skim.h"

uint32_t x86_skim(const struct skim *skim, uint32_t offset)
{
	return skim_by_decoding(&decoder_x86_64, skim, offset);
}
