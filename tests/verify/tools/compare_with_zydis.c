/*
 * Checks the x86-64 decoder against Zydis: each instruction's length, where it goes
 * next, and whether it writes rbp or rsp.
 *
 * usage: compare_with_zydis FILE...   or   compare_with_zydis --random SEED COUNT
 */
#include <Zydis/Zydis.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/mapped_file.h"
#include "base/text.h"
#include "decode/decoders.h"
#include "elf/code.h"

enum {
	RSP = 4,
	RBP = 5,
	MOST_SHOWN = 20
};

struct tally {
	uint64_t agreed, unknown_to_us, unknown_to_zydis, unknown_to_both, wrong;
};

static ZydisDecoder zydis;

static uint32_t watched_writes(const ZydisDecodedInstruction *theirs,
			       const ZydisDecodedOperand *operands)
{
	uint32_t writes = 0;

	for (unsigned i = 0; i < theirs->operand_count; i++) {
		if (operands[i].type != ZYDIS_OPERAND_TYPE_REGISTER ||
		    !(operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
			continue;

		const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(
			ZYDIS_MACHINE_MODE_LONG_64, operands[i].reg.value);
		writes |= whole == ZYDIS_REGISTER_RSP   ? register_bit(RSP)
			  : whole == ZYDIS_REGISTER_RBP ? register_bit(RBP)
							: 0;
	}
	return writes;
}

static bool flow_agrees(const struct instruction *ours, const ZydisDecodedInstruction *theirs)
{
	const bool direct = theirs->raw.imm[0].is_relative;

	if (direct && ours->displacement != theirs->length + theirs->raw.imm[0].value.s)
		return false;
	switch (theirs->meta.category) {
	case ZYDIS_CATEGORY_CALL:
		return ours->flow == (direct ? FLOW_CALL : FLOW_INDIRECT_CALL);
	case ZYDIS_CATEGORY_UNCOND_BR:
		return theirs->mnemonic == ZYDIS_MNEMONIC_XABORT ||
		       ours->flow == (direct ? FLOW_JUMP : FLOW_INDIRECT_JUMP);
	case ZYDIS_CATEGORY_COND_BR:
		return ours->flow == (direct ? FLOW_BRANCH : FLOW_NEXT);
	case ZYDIS_CATEGORY_RET:
		return ours->flow == FLOW_RETURN;
	default:
		return ours->flow == FLOW_NEXT || ours->flow == FLOW_TRAP ||
		       ours->flow == FLOW_RETURN;
	}
}

static bool agrees(const struct instruction *ours, const ZydisDecodedInstruction *theirs,
		   const ZydisDecodedOperand *operands)
{
	uint32_t our_writes = instruction_writes(ours) & (register_bit(RSP) | register_bit(RBP));

	/* Our flow implies what these do to rsp. */
	if (ours->flow == FLOW_CALL || ours->flow == FLOW_INDIRECT_CALL ||
	    ours->flow == FLOW_RETURN)
		our_writes |= watched_writes(theirs, operands) & register_bit(RSP);
	return ours->length == theirs->length && our_writes == watched_writes(theirs, operands) &&
	       flow_agrees(ours, theirs);
}

static void show(const char *problem, struct bytes code, const ZydisDecodedInstruction *theirs)
{
	printf("%s: %s:", problem, ZydisMnemonicGetString(theirs->mnemonic));
	for (unsigned i = 0; i < theirs->length; i++)
		printf(" %02x", code.data[i]);
	putchar('\n');
}

/* Knights Corner's instructions, and AMD's lightweight profiling. */
static bool is_withdrawn(const ZydisDecodedInstruction *theirs)
{
	return text_starts_with(ZydisISAExtGetString(theirs->meta.isa_ext), "KNC") ||
	       theirs->meta.isa_set == ZYDIS_ISA_SET_LWP;
}

/* Returns the length to go on by. */
static size_t compare(struct bytes code, struct tally *tally)
{
	ZydisDecodedInstruction theirs;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	struct instruction ours;

	decoder_for(ARCH_X86_64)->decode(code, &ours);
	if (!ZYAN_SUCCESS(
		    ZydisDecoderDecodeFull(&zydis, code.data, code.size, &theirs, operands)) ||
	    is_withdrawn(&theirs)) {
		*(ours.flow == FLOW_INVALID ? &tally->unknown_to_both : &tally->unknown_to_zydis) +=
			1;
		return 1;
	}
	if (ours.flow == FLOW_INVALID) {
		if (tally->unknown_to_us++ < MOST_SHOWN)
			show("unknown", code, &theirs);
	} else if (agrees(&ours, &theirs, operands)) {
		tally->agreed++;
	} else if (tally->wrong++ < MOST_SHOWN) {
		show("wrong", code, &theirs);
	}
	return theirs.length;
}

static bool compare_file(const char *path, struct tally *tally)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(image_close) struct image image = { 0 };
	struct code_map map = { 0 };
	const bool read = mapped_file_open(&file, path, &error) &&
			  image_open(&image, file.bytes, &error) &&
			  code_map_read(&map, &image, &error);

	if (!read)
		fprintf(stderr, "%s: %s\n", path, error.message);
	for (size_t i = 0; read && i < map.ranges.count; i++) {
		for (struct bytes code = map.ranges.items[i].bytes; code.size != 0;)
			code = bytes_from(code, compare(code, tally));
	}
	free(map.ranges.items);
	return read;
}

static uint64_t next_random(uint64_t *seed)
{
	uint64_t mixed = *seed += UINT64_C(0x9e3779b97f4a7c15);

	mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
	return mixed ^ mixed >> 31;
}

static void compare_random(uint64_t seed, uint64_t count, struct tally *tally)
{
	/* Uniform bytes would seldom reach the later maps. */
	static const char *const openings[] = {
		"",
		"",
		"\x48",
		"\x66",
		"\x0f",
		"\x66\x0f",
		"\xf2\x0f",
		"\xf3\x0f",
		"\xf3\x48\x0f",
		"\x0f\x38",
		"\x66\x0f\x38",
		"\xf2\x0f\x38",
		"\xf3\x0f\x38",
		"\x66\x0f\x3a",
		"\xc5",
		"\xc5\xf9",
		"\xc4\xe1",
		"\xc4\xe2",
		"\xc4\xe3",
		"\xc4\xe3\x79",
		"\x62\xf1",
		"\x62\xf1\x7e\x08",
		"\x62\xf2\x7d",
		"\x62\xf3\x7d",
		"\x62\xf5",
		"\x62\xf5\x7e\x08",
		"\x62\xf6",
		"\x8f\xe8",
		"\x8f\xe9",
		"\x8f\xea",
	};

	for (uint64_t i = 0; i < count; i++) {
		const uint64_t words[] = { next_random(&seed), next_random(&seed) };
		const char *opening = openings[i % ARRAY_SIZE(openings)];
		uint8_t code[sizeof(words)];

		memcpy(code, words, sizeof(code));
		for (size_t at = 0; opening[at]; at++)
			code[at] = (uint8_t)opening[at];
		compare((struct bytes){ code, sizeof(code) }, tally);
	}
}

int main(int argc, char **argv)
{
	struct tally tally = { 0 };

	ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (argc == 4 && text_equal(argv[1], "--random")) {
		compare_random(strtoull(argv[2], NULL, 0), strtoull(argv[3], NULL, 0), &tally);
	} else {
		for (int i = 1; i < argc; i++) {
			if (!compare_file(argv[i], &tally))
				return 2;
		}
	}
	printf("%" PRIu64 " agreed, %" PRIu64 " wrong, %" PRIu64 " unknown to us, %" PRIu64
	       " unknown to Zydis, %" PRIu64 " unknown to both\n",
	       tally.agreed, tally.wrong, tally.unknown_to_us, tally.unknown_to_zydis,
	       tally.unknown_to_both);
	return tally.agreed == 0 || tally.wrong != 0 || tally.unknown_to_us != 0;
}
