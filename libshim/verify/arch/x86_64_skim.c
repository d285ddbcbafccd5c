#include "verify/arch/x86_64_skim.h"

#include <pthread.h>

#include "base/memory.h"
#include "verify/arch/x86_64_encoding.h"

/*
 * Kinds of instruction follow each other at random, so a jump on the kind is mispredicted often
 * enough to cost more than all the rest. Instead, the first byte, the opcode, the ModRM byte and
 * the SIB byte each select a word, and the AND of the four words describes the instruction. Each
 * table clears the bits that its byte rules out.
 */

/* The low bytes of a word are parts of the length, which add up to it. */
enum part {
	PART_FIXED,   /* the opcode and its immediate */
	PART_REX,     /* and the four bytes by which REX.W widens a move's immediate */
	PART_MODRM,   /* with its SIB byte and displacement */
	PART_NO_BASE, /* the displacement of a SIB byte that names no base */
	PART_TEST,    /* the immediate of f6 and f7 */
	PARTS,
};

#define PART(part, length) ((uint64_t)(length) << 8 * (part))
#define WHOLE(part) PART(part, 0xff)
#define FACT(number) (UINT64_C(1) << (8 * PARTS + (number)))

/* The facts in the rest of it. */
#define REG_WATCHED FACT(0) /* rsp or rbp is written, or copied */
#define RM_WATCHED FACT(1)
#define OPCODE_WATCHED FACT(2)
#define RM_IS_REGISTER FACT(3) /* where that makes another instruction, or none */
#define REG_ABOVE_0 FACT(4)
#define REG_ABOVE_2 FACT(5)
#define ALWAYS_STOPS FACT(6)
#define DECODE_FULLY FACT(7)  /* the full decoder may well pass it */
#define MAY_USE_STACK FACT(8) /* a wide move or lea with a SIB byte, or with rbp as its base */
#define BRANCHES FACT(9)
#define CALLS FACT(10)
#define CALLS_INDIRECTLY FACT(11)
#define SHORT_DISPLACEMENT FACT(12)
#define STOPS                                                                                      \
	(REG_WATCHED | RM_WATCHED | OPCODE_WATCHED | RM_IS_REGISTER | REG_ABOVE_0 | REG_ABOVE_2 |  \
	 ALWAYS_STOPS | DECODE_FULLY)

enum {
	FROM_0F = 256
};

/* Opcodes of which the attributes do not say enough. */
static const struct {
	unsigned first, last;
	uint64_t facts;
} understood[] = {
	{ 0x70, 0x7f, BRANCHES | SHORT_DISPLACEMENT },
	{ FROM_0F + 0x80, FROM_0F + 0x8f, BRANCHES },
	{ 0xe8, 0xe8, CALLS },

	{ 0x89, 0x89, REG_WATCHED | MAY_USE_STACK },
	{ 0x8b, 0x8b, RM_WATCHED | MAY_USE_STACK },
	{ 0x8d, 0x8d, RM_IS_REGISTER | MAY_USE_STACK },
	{ 0xb8, 0xbf, PART(PART_REX, 4) },
	{ 0xc6, 0xc7, REG_ABOVE_0 },
	{ 0xf6, 0xf6, RM_WATCHED | PART(PART_TEST, 1) },
	{ 0xf7, 0xf7, RM_WATCHED | PART(PART_TEST, 4) },
	{ 0xff, 0xff, RM_WATCHED | REG_ABOVE_2 | CALLS_INDIRECTLY },
	{ 0x62, 0x62, DECODE_FULLY },
	{ 0xc4, 0xc5, DECODE_FULLY },
	{ FROM_0F + 0x38, FROM_0F + 0x3a, DECODE_FULLY },
};

static struct {
	uint64_t first_bytes[256];
	uint64_t opcodes[2 * 256];
	uint64_t modrms[256];
	uint64_t sibs[8]; /* by their base */
} tables;

static uint64_t when(bool condition, uint64_t bits)
{
	return condition ? bits : 0;
}

static uint64_t first_byte_word(unsigned byte)
{
	const unsigned rex = (byte & 0xf0) == 0x40 ? byte : 0;

	return ~(when(!rex, PART(PART_REX, 1)) |
		 when(!(rex & X86_REX_W), PART(PART_REX, 4) | MAY_USE_STACK) |
		 when(rex & X86_REX_R, REG_WATCHED) |
		 when(rex & X86_REX_B, RM_WATCHED | OPCODE_WATCHED | MAY_USE_STACK));
}

static uint64_t opcode_word(unsigned opcode)
{
	const unsigned attributes = x86_common_attributes[opcode];

	return PART(PART_FIXED, 1 + opcode / FROM_0F + (attributes & X86_IMMEDIATE)) |
	       PART(PART_REX, 1) |
	       when(attributes & X86_MODRM, WHOLE(PART_MODRM) | WHOLE(PART_NO_BASE)) |
	       when(attributes & X86_WRITES_REG, REG_WATCHED) |
	       when(attributes & X86_WRITES_RM, RM_WATCHED) |
	       when((attributes & X86_WRITES_OPCODE) && (opcode & 6) == 4, OPCODE_WATCHED) |
	       when(attributes & (X86_SPECIAL | X86_INVALID), ALWAYS_STOPS) |
	       when((attributes & (X86_PREFIX | X86_DEPENDS)) && !(attributes & X86_SPECIAL),
		    DECODE_FULLY);
}

static uint64_t modrm_word(unsigned byte)
{
	const unsigned mode = byte >> 6;
	const unsigned reg = byte >> 3 & 7;
	const unsigned rm = byte & 7;
	const bool has_sib = mode != 3 && rm == 4;
	const unsigned displacement = mode == 1 ? 1 : 4U * (mode == 2 || (mode == 0 && rm == 5));
	const uint64_t ruled_out =
		WHOLE(PART_MODRM) | when(!has_sib || mode != 0, WHOLE(PART_NO_BASE)) |
		when(reg > 1, WHOLE(PART_TEST)) | when(reg / 2 != 2, REG_WATCHED) |
		when(mode != 3 || rm / 2 != 2, RM_WATCHED) | when(mode != 3, RM_IS_REGISTER) |
		when(reg == 0, REG_ABOVE_0) | when(reg <= 2, REG_ABOVE_2) |
		when(reg != 2, CALLS_INDIRECTLY) |
		when(!has_sib && (mode % 3 == 0 || rm != 5), MAY_USE_STACK);

	return ~ruled_out | PART(PART_MODRM, 1 + has_sib + displacement);
}

/* At first use, and not by a constructor, which every compile would pay for. */
static void fill_tables(void)
{
	for (unsigned byte = 0; byte < 256; byte++) {
		tables.first_bytes[byte] = first_byte_word(byte);
		tables.modrms[byte] = modrm_word(byte);
	}
	for (unsigned base = 0; base < ARRAY_SIZE(tables.sibs); base++)
		tables.sibs[base] = ~WHOLE(PART_NO_BASE) | when(base == 5, PART(PART_NO_BASE, 4));
	for (unsigned opcode = 0; opcode < ARRAY_SIZE(tables.opcodes); opcode++)
		tables.opcodes[opcode] = opcode_word(opcode);
	for (size_t i = 0; i < ARRAY_SIZE(understood); i++) {
		for (unsigned opcode = understood[i].first; opcode <= understood[i].last; opcode++)
			tables.opcodes[opcode] =
				(tables.opcodes[opcode] & ~ALWAYS_STOPS) | understood[i].facts;
	}
}

struct glance {
	uint64_t word;
	uint32_t length;
	uint32_t displacement; /* if it is a branch or a call */
};

static inline struct glance glance_at(const uint8_t *code)
{
	const uint64_t first = tables.first_bytes[code[0]];
	uint64_t bytes = load_u64(code);

	bytes = (bytes & 0xf0) == 0x40 ? bytes >> 8 : bytes;

	const bool has_0f = (uint8_t)bytes == 0x0f;
	bytes >>= 8 * has_0f;

	const uint64_t word = first & tables.opcodes[(uint8_t)bytes + FROM_0F * has_0f] &
			      tables.modrms[(uint8_t)(bytes >> 8)] & tables.sibs[bytes >> 16 & 7];
	return (struct glance){
		.word = word,
		/* The multiplication adds up the parts in its fifth byte. */
		.length = (uint8_t)(word * UINT64_C(0x0101010101) >> 32),
		.displacement =
			(uint32_t)(word & SHORT_DISPLACEMENT ? (uint64_t)sign_extend(bytes >> 8, 8)
							     : bytes >> 8),
	};
}

/* Passes what the tables describe fully. Returns where it stops, and in `word` why. */
static uint32_t pass_quickly(struct skim *skim, uint32_t offset, uint64_t *word)
{
	const uint8_t *const code = skim->code;
	uint16_t *const marks = skim->marks;
	const uint32_t size = skim->size;
	const uint16_t mark = skim->mark;
	const uint64_t stops = STOPS | when(skim->unframed, MAY_USE_STACK) |
			       when(!skim->passes_branches, BRANCHES) |
			       when(!skim->passes_calls, CALLS | CALLS_INDIRECTLY);
	/* One that the linker has yet to fill in is 0. The other is out of reach anyway. */
	const uint32_t outside_displacement = skim->unlinked ? 0 : UINT32_C(1) << 31;
	uint32_t *branch = skim->branches + skim->branch_count;
	uint64_t seen = 0;

	*word = 0;
	while (offset < size && marks[offset] == 0 &&
	       branch < skim->branches + SKIM_MOST_BRANCHES) {
		const struct glance glance = glance_at(code + offset);
		const uint32_t next = offset + glance.length;
		const uint32_t target = next + glance.displacement;
		const bool is_inside =
			(target < size) & (glance.displacement != outside_displacement);

		/* CALLS is the bit above BRANCHES. */
		if (__builtin_expect((glance.word & (stops | BRANCHES << is_inside)) || next > size,
				     0)) {
			*word = glance.word;
			break;
		}
		*branch = target;
		branch += glance.word / BRANCHES & 1;
		seen |= glance.word;
		marks[offset] = mark;
		offset = next;
	}
	skim->branch_count = (unsigned)(branch - skim->branches);
	skim->passed_call |= (seen & (CALLS | CALLS_INDIRECTLY)) != 0;
	return offset;
}

/* The rest of a prologue or the start of an epilogue, which only move the stack pointer. */
static uint32_t pass_pushes_and_pops(struct skim *skim, uint32_t offset)
{
	while (offset < skim->size && skim->marks[offset] == 0) {
		const bool extended = skim->code[offset] == 0x41;
		const unsigned opcode = skim->code[offset + extended];

		if ((opcode & 0xf0) != 0x50 || (!extended && (opcode & 6) == 4) ||
		    offset + extended >= skim->size)
			break;
		skim->stack_change += opcode & 8 ? 8 : -8;
		skim->marks[offset] = skim->mark;
		offset += 1U + extended;
	}
	return offset;
}

uint32_t x86_skim(struct skim *skim, uint32_t offset)
{
	static pthread_once_t filled = PTHREAD_ONCE_INIT;

	pthread_once(&filled, fill_tables);
	if (skim->readable < (size_t)skim->size + sizeof(uint64_t))
		return offset;
	if (!skim->unframed)
		offset = pass_pushes_and_pops(skim, offset);
	for (;;) {
		uint64_t word;

		offset = pass_quickly(skim, offset, &word);

		const uint32_t length =
			word & DECODE_FULLY ? skim_one(&decoder_x86_64, skim, offset) : 0;
		if (length == 0)
			return offset;
		skim->marks[offset] = skim->mark;
		offset += length;
	}
}
