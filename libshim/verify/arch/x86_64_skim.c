#include "verify/arch/x86_64_skim.h"

#include "verify/arch/x86_64_encoding.h"

/*
 * Kinds of instruction follow each other at random, so a jump on the kind is mispredicted often
 * enough to cost more than all the rest. The loop computes instead, and branches only to stop.
 */

/* What a ModRM byte means. */
enum {
	LENGTH = 0x7,			/* with its SIB byte and displacement */
	MAY_GROW = 1 << 3,		/* by a displacement, if the SIB byte names no base */
	REG_WATCHED = X86_WRITES_REG,	/* is rsp or rbp, unless REX.R is set */
	RM_WATCHED = X86_WRITES_RM,	/* the same, with REX.B */
	RM_IS_REGISTER = 1 << 6,
	REG_BELOW_2 = 1 << 7,
	REG_IS_2 = 1 << 8,
	REG_ABOVE_0 = 1 << 9,
	REG_ABOVE_2 = 1 << 10,
	MAY_USE_STACK = 1 << 15, /* has a SIB byte, or rbp as its base */
};

#define MODE(byte) ((byte) >> 6)
#define REG(byte) ((byte) >> 3 & 7)
#define HAS_SIB(byte) (MODE(byte) != 3 && ((byte)&7) == 4)
#define DISPLACEMENT(byte) ((MODE(byte) == 1) + 4 * (MODE(byte) == 2 || ((byte)&0xc7) == 5))
#define MODRM(byte) \
	((1 + HAS_SIB(byte) + DISPLACEMENT(byte)) | (((byte)&0xc7) == 4) * MAY_GROW | \
	 (REG(byte) / 2 == 2) * REG_WATCHED | (((byte)&0xc6) == 0xc4) * RM_WATCHED | \
	 (MODE(byte) == 3) * RM_IS_REGISTER | (REG(byte) < 2) * REG_BELOW_2 | (REG(byte) == 2) * REG_IS_2 | \
	 (REG(byte) > 0) * REG_ABOVE_0 | (REG(byte) > 2) * REG_ABOVE_2 | (HAS_SIB(byte) || (MODE(byte) % 3 != 0 && ((byte)&7) == 5)) * MAY_USE_STACK)
#define MODRM_4(byte) MODRM(byte), MODRM((byte) + 1), MODRM((byte) + 2), MODRM((byte) + 3)
#define MODRM_16(byte) MODRM_4(byte), MODRM_4((byte) + 4), MODRM_4((byte) + 8), MODRM_4((byte) + 12)
#define MODRM_64(byte) MODRM_16(byte), MODRM_16((byte) + 16), MODRM_16((byte) + 32), MODRM_16((byte) + 48)

static const uint16_t modrms[256] = { MODRM_64(0), MODRM_64(64), MODRM_64(128), MODRM_64(192) };

/* What the loop knows about an opcode beyond its attributes. */
enum {
	/* Besides these, the ModRM meanings at which to stop; MAY_USE_STACK only without a frame. */
	TEST_IMMEDIATE = 0x7, /* its size with REG_BELOW_2 */
	CALLS_WITH_REG_2 = REG_IS_2,
	STOPPING_MODRM = REG_WATCHED | RM_WATCHED | RM_IS_REGISTER | REG_ABOVE_0 | REG_ABOVE_2,
	UNDERSTOOD = X86_SPECIAL,
	BRANCHES = 1 << 12,
	CALLS = 1 << 13,
	DECODE_FULLY = 1 << 14,
	JCC = UNDERSTOOD | BRANCHES,
};

#define FROM_0F 256
#define FOUR(first, value) [first] = (value), [(first) + 1] = (value), [(first) + 2] = (value), [(first) + 3] = (value)
#define SIXTEEN(first, value) FOUR(first, value), FOUR((first) + 4, value), FOUR((first) + 8, value), FOUR((first) + 12, value)

static const uint16_t extras[2 * 256] = {
	SIXTEEN(0x70, JCC),
	SIXTEEN(FROM_0F + 0x80, JCC),
	[0xe8] = UNDERSTOOD | CALLS,
	[0x89] = REG_WATCHED | MAY_USE_STACK,
	[0x8b] = RM_WATCHED | MAY_USE_STACK,
	[0x8d] = RM_IS_REGISTER | MAY_USE_STACK,
	[0xc6] = REG_ABOVE_0,
	[0xc7] = REG_ABOVE_0,
	[0xf6] = UNDERSTOOD | RM_WATCHED | 1,
	[0xf7] = UNDERSTOOD | RM_WATCHED | 4,
	[0xff] = UNDERSTOOD | RM_WATCHED | REG_ABOVE_2 | CALLS_WITH_REG_2,
	[0x62] = DECODE_FULLY,
	[0xc4] = DECODE_FULLY,
	[0xc5] = DECODE_FULLY,
	[FROM_0F + 0x38] = DECODE_FULLY,
	[FROM_0F + 0x3a] = DECODE_FULLY,
};

/* Returns the length of an instruction that may be passed, or 0. */
static __attribute__((noinline)) uint32_t pass_slowly(struct skim *skim, uint32_t offset)
{
	return skim_one(&decoder_x86_64, skim, offset);
}

uint32_t x86_skim(struct skim *skim, uint32_t offset)
{
	const uint8_t *const code = skim->code;
	uint16_t *const marks = skim->marks;
	const uint32_t size = skim->size;
	const unsigned refused = (skim->passes_branches ? 0 : BRANCHES) | (skim->passes_calls ? 0 : CALLS | CALLS_WITH_REG_2);
	const unsigned watched_in_words = skim->unframed ? MAY_USE_STACK : 0;
	const uint16_t mark = skim->mark;
	unsigned branch_count = skim->branch_count;
	unsigned seen = 0;

	if (skim->readable < (size_t)size + sizeof(uint64_t))
		return offset;
	while (offset < size && marks[offset] == 0 && branch_count < SKIM_MOST_BRANCHES) {
		uint64_t bytes = load_u64(code + offset);
		const bool has_rex = (bytes & 0xf0) == 0x40;
		const unsigned rex = has_rex ? (uint8_t)bytes : 0;

		bytes = has_rex ? bytes >> 8 : bytes;
		const bool has_0f = (uint8_t)bytes == 0x0f;
		bytes = has_0f ? bytes >> 8 : bytes;

		const unsigned opcode = (uint8_t)bytes + (has_0f ? FROM_0F : 0U);
		const unsigned attributes = x86_common_attributes[opcode];
		const unsigned extra = extras[opcode];
		const unsigned modrm = modrms[(uint8_t)(bytes >> 8)] & -(attributes / X86_MODRM & 1);
		const bool grows = (modrm & MAY_GROW) & ((bytes >> 16 & 7) == 5 ? MAY_GROW : 0);
		const bool wide_immediate = ((opcode & 0x1f8) == 0xb8) & (rex >> 3);
		uint32_t length = 1U + has_rex + has_0f + (attributes & X86_IMMEDIATE) + (modrm & LENGTH) +
				  4U * (grows | wide_immediate) + (extra & TEST_IMMEDIATE & -(modrm / REG_BELOW_2 & 1));

		const unsigned extended = (rex & X86_REX_R) * (REG_WATCHED / X86_REX_R) | (rex & X86_REX_B) * (RM_WATCHED | MAY_USE_STACK);
		const unsigned watched = (attributes & (REG_WATCHED | RM_WATCHED)) | (extra & STOPPING_MODRM) | (extra & -(rex >> 3 & 1) & watched_in_words);
		const unsigned control = extra & (BRANCHES | CALLS | (modrm & REG_IS_2));
		const uint32_t displacement = attributes & 4 ? (uint32_t)(bytes >> 8) : (uint32_t)sign_extend(bytes >> 8, 8);
		const uint32_t target = offset + length + displacement;
		const unsigned unclear = attributes & (X86_SPECIAL | X86_DEPENDS | X86_PREFIX | X86_INVALID) & ~((extra & UNDERSTOOD) * 3);
		const unsigned stops = unclear | (modrm & watched & ~extended) | (control & refused) |
				       (control & (target < size ? CALLS : BRANCHES)) | (control & (displacement == 0 ? BRANCHES : 0)) |
				       (attributes & ((opcode & 6) == 4 ? X86_WRITES_OPCODE : 0)) | (length > size - offset);

		if (__builtin_expect(stops != 0, 0)) {
			if (!(attributes & (X86_PREFIX | X86_WRITES_OPCODE)) && (attributes & (X86_SPECIAL | X86_MOVE)) && !(extra & DECODE_FULLY))
				break;
			skim->branch_count = branch_count;
			length = pass_slowly(skim, offset);
			branch_count = skim->branch_count;
			if (length == 0)
				break;
		} else {
			skim->branches[branch_count] = target;
			branch_count += control / BRANCHES & 1;
			seen |= control;
		}
		marks[offset] = mark;
		offset += length;
	}
	skim->branch_count = branch_count;
	skim->passed_call |= (seen & (CALLS | CALLS_WITH_REG_2)) != 0;
	return offset;
}
