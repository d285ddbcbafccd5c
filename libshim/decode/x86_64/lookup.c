#include "decode/x86_64/lookup.h"

#include <pthread.h>

#include "decode/x86_64/encoding.h"

/* The parts of the length. */
enum part {
	PART_OPCODE,  /* with the byte before it, and its immediate */
	PART_MODRM,   /* with its SIB byte and displacement */
	PART_NO_BASE, /* the displacement of a SIB byte that names no base */
	PART_TEST,    /* the immediate of f6 and f7 */
};

#define PART(part, length) ((uint64_t)(length) << 8 * (4 + (part)))
#define WHOLE(part) PART(part, 0xff)

/* What stands before the opcode. */
enum lead {
	LEAD_NONE,
	LEAD_0F,
	LEAD_66,
	LEAD_REX, /* and on, by its bits but X, which names no register that is written */
	LEAD_COUNT = LEAD_REX + 8,
};

enum {
	FROM_0F = 256,
	STARTS = PLACE_START << FACT_PLACE_SHIFT,
};

#define LONE_PREFIX                                                                                \
	(PART(PART_OPCODE, 1) | (uint64_t)(PLACE_START | PLACE_PREFIX) << FACT_PLACE_SHIFT)

/* Opcodes of which the attributes do not say enough. With 66 before, all take the full decoder. */
static const struct {
	unsigned first, last;
	uint64_t facts;
} special_opcodes[] = {
	{ 0x50, 0x5f, EVENT_STACK },
	{ 0x68, 0x68, EVENT_STACK },
	{ 0x6a, 0x6a, EVENT_STACK },
	{ 0x70, 0x7f, EVENT_BRANCH },
	{ 0xc3, 0xc3, EVENT_RETURN },
	{ 0xc9, 0xc9, EVENT_STACK | EVENT_RESTORE },
	{ 0xcc, 0xcc, EVENT_TRAP },
	{ 0xe8, 0xe8, EVENT_CALL },
	{ 0xe9, 0xe9, EVENT_JUMP },
	{ 0xeb, 0xeb, EVENT_JUMP },
	{ 0xf6, 0xf6, PART(PART_TEST, 1) },
	{ 0xf7, 0xf7, PART(PART_TEST, 4) },
	{ 0xfe, 0xfe, REG_ABOVE_0 },
	{ 0xff, 0xff, EVENT_INDIRECT_CALL | EVENT_INDIRECT_JUMP | RARE_OPERATION },
	{ FROM_0F + 0x0b, FROM_0F + 0x0b, EVENT_TRAP },
	{ FROM_0F + 0x80, FROM_0F + 0x8f, EVENT_BRANCH },
};

static struct lookup_tables tables;
static uint64_t opcodes_by_lead[LEAD_COUNT][256];

static uint64_t when(bool condition, uint64_t bits)
{
	return condition ? bits : 0;
}

static uint64_t special_facts(unsigned opcode)
{
	for (size_t i = 0; i < ARRAY_SIZE(special_opcodes); i++) {
		if (opcode >= special_opcodes[i].first && opcode <= special_opcodes[i].last)
			return special_opcodes[i].facts;
	}
	return ALWAYS;
}

/* What to watch for in an instruction whose r/m field or opcode names one of the first eight. */
static uint64_t low_register_facts(unsigned opcode, unsigned rex)
{
	const unsigned attributes = x86_common_attributes[opcode];

	if ((opcode & 0x1fd) == 0x81 && (rex & X86_REX_W))
		return MOVES_STACK | ARITHMETIC_WATCHED;
	if (opcode == 0x89 && (rex & (X86_REX_W | X86_REX_R)) == X86_REX_W)
		return COPIES_STACK | MOVE_WATCHED;
	return when(attributes & (X86_WRITES_RM | X86_DEPENDS), RM_WATCHED) |
	       when((attributes & X86_WRITES_OPCODE) && (opcode & 6) == 4, ALWAYS) |
	       when(opcode == 0x55, EVENT_SAVE) | when(opcode == 0x5c, ALWAYS) |
	       when(opcode == 0x5d, EVENT_RESTORE);
}

static unsigned immediate_size(unsigned opcode, enum lead lead, unsigned rex)
{
	const unsigned attributes = x86_common_attributes[opcode];

	if ((opcode & 0x1f8) == 0xb8 && (rex & X86_REX_W))
		return 8;
	return lead == LEAD_66 && (attributes & X86_SHRINKS) ? 2 : attributes & X86_IMMEDIATE;
}

static uint64_t opcode_word(unsigned byte, enum lead lead, unsigned rex)
{
	const unsigned opcode = byte + (lead == LEAD_0F ? FROM_0F : 0);
	const unsigned attributes = x86_common_attributes[opcode];
	const bool may_write_reg =
		(attributes & X86_WRITES_REG) || ((attributes & X86_DEPENDS) && lead == LEAD_0F);

	/* No length in the 0f map depends on a prefix. A register may be watched for nothing. */
	if (opcode == 0x0f)
		return LONE_PREFIX;
	if (lead == LEAD_66 && (opcode == 0x66 || opcode == 0x2e))
		return LONE_PREFIX | SIZE_MAY_SHRINK;
	/* REX.W overrides it. */
	if (lead == LEAD_66 && (opcode & 0x1f8) == 0x48)
		return LONE_PREFIX;
	if (attributes & X86_PREFIX)
		return lead == LEAD_NONE && opcode != 0x67 ? LONE_PREFIX | PREFIX_AGAIN : ALWAYS;
	return STARTS |
	       PART(PART_OPCODE,
		    (lead == LEAD_NONE ? 1U : 2U) + immediate_size(opcode, lead, rex)) |
	       when(attributes & X86_MODRM, WHOLE(PART_MODRM) | WHOLE(PART_NO_BASE)) |
	       when(may_write_reg && !(rex & X86_REX_R),
		    opcode == 0x8d && (rex & ~(unsigned)X86_REX_X) == 0x48
			    ? RESETS_STACK | LEA_WATCHED
			    : REG_WATCHED) |
	       when(!(rex & X86_REX_B), low_register_facts(opcode, rex)) |
	       when(opcode == 0x89 && (rex & (X86_REX_W | X86_REX_R)) == X86_REX_W, STORE_WATCHED) |
	       when(opcode == 0x8d, RM_IS_REGISTER) | when((opcode & ~1U) == 0xc6, REG_ABOVE_0) |
	       /* Two zero bytes are a sign of data. */
	       when((attributes & (X86_INVALID | X86_UNUSUAL)) || opcode == 0, ALWAYS) |
	       when(attributes & X86_SPECIAL, lead == LEAD_66 ? ALWAYS : special_facts(opcode));
}

static uint64_t modrm_word(unsigned byte)
{
	const unsigned mode = byte >> 6;
	const unsigned reg = byte >> 3 & 7;
	const unsigned rm = byte & 7;
	const bool has_sib = mode != 3 && rm == 4;
	const bool names_watched = mode == 3 && rm / 2 == 2;
	const bool moves_stack = byte == 0xc4 || byte == 0xec;
	const bool copies_stack = byte == 0xe5;
	const bool resets_stack = byte == 0x65 || byte == 0xa5;
	const unsigned displacement = mode == 1 ? 1 : 4U * (mode == 2 || (mode == 0 && rm == 5));
	const uint64_t ruled_out =
		WHOLE(PART_MODRM) | when(!has_sib || mode != 0, WHOLE(PART_NO_BASE)) |
		when(reg > 1, WHOLE(PART_TEST)) | when(reg / 2 != 2, REG_WATCHED) |
		when(!names_watched, RM_WATCHED) | when(mode != 3, RM_IS_REGISTER) |
		when(reg == 0, REG_ABOVE_0) | when(reg <= 2 || reg == 4, RARE_OPERATION) |
		when(reg != 2, EVENT_INDIRECT_CALL) | when(reg != 4, EVENT_INDIRECT_JUMP) |
		when(!(x86_common_attributes[byte] & X86_PREFIX) || byte >> 4 == 4, PREFIX_AGAIN) |
		when(byte == 0x2e || byte == 0x0f || byte == 0x48, SIZE_MAY_SHRINK) |
		when(reg != 5 || mode == 3, STORE_WATCHED) | when(!moves_stack, MOVES_STACK) |
		when(moves_stack || !names_watched, ARITHMETIC_WATCHED) |
		when(!resets_stack, RESETS_STACK) |
		when(resets_stack || reg / 2 != 2, LEA_WATCHED) |
		when(!copies_stack, COPIES_STACK) |
		when(copies_stack || !names_watched, MOVE_WATCHED);

	return ~ruled_out | PART(PART_MODRM, 1 + has_sib + displacement);
}

static enum lead lead_of(unsigned byte)
{
	if ((byte & 0xf0) == 0x40)
		return LEAD_REX + (byte >> 1 & 6) + (byte & X86_REX_B);
	return byte == 0x0f ? LEAD_0F : byte == 0x66 ? LEAD_66 : LEAD_NONE;
}

/* At first use, and not by a constructor, which every compile would pay for. */
static void fill_tables(void)
{
	for (unsigned byte = 0; byte < 256; byte++) {
		const enum lead lead = lead_of(byte);
		uint64_t *opcodes = opcodes_by_lead[lead];

		for (unsigned opcode = 256; opcodes[0] == 0 && opcode-- > 0;)
			opcodes[opcode] = opcode_word(opcode, lead, lead >= LEAD_REX ? byte : 0);
		tables.opcodes[byte] = opcodes;
		tables.lead_sizes[byte] = lead != LEAD_NONE;
		tables.modrms[byte] = modrm_word(byte);
		tables.sibs[byte] =
			~WHOLE(PART_NO_BASE) | when(byte % 8 == 5, PART(PART_NO_BASE, 4));
	}
}

const struct lookup_tables *x86_lookup_tables(void)
{
	static pthread_once_t filled = PTHREAD_ONCE_INIT;

	pthread_once(&filled, fill_tables);
	return &tables;
}
