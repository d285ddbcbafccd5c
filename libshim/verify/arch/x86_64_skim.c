#include "verify/arch/x86_64_skim.h"

#include "verify/arch/x86_64_encoding.h"

/*
 * Kinds of instruction follow each other at random, so a jump on the kind is mispredicted often
 * enough to cost more than all the rest. The loop computes instead, and branches only to stop.
 */

/* What a ModRM byte means. */
enum {
	LENGTH = 0x7,                 /* with its SIB byte and displacement */
	MAY_GROW = 1 << 3,            /* by a displacement, if the SIB byte names no base */
	REG_WATCHED = X86_WRITES_REG, /* is rsp or rbp, unless REX.R is set */
	RM_WATCHED = X86_WRITES_RM,   /* the same, with REX.B */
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
#define MODRM(byte)                                                                                \
	((1 + HAS_SIB(byte) + DISPLACEMENT(byte)) | (((byte)&0xc7) == 4) * MAY_GROW |              \
	 (REG(byte) / 2 == 2) * REG_WATCHED | (((byte)&0xc6) == 0xc4) * RM_WATCHED |               \
	 (MODE(byte) == 3) * RM_IS_REGISTER | (REG(byte) < 2) * REG_BELOW_2 |                      \
	 (REG(byte) == 2) * REG_IS_2 | (REG(byte) > 0) * REG_ABOVE_0 |                             \
	 (REG(byte) > 2) * REG_ABOVE_2 |                                                           \
	 (HAS_SIB(byte) || (MODE(byte) % 3 != 0 && ((byte)&7) == 5)) * MAY_USE_STACK)
#define MODRM_4(byte) MODRM(byte), MODRM((byte) + 1), MODRM((byte) + 2), MODRM((byte) + 3)
#define MODRM_16(byte) MODRM_4(byte), MODRM_4((byte) + 4), MODRM_4((byte) + 8), MODRM_4((byte) + 12)
#define MODRM_64(byte)                                                                             \
	MODRM_16(byte), MODRM_16((byte) + 16), MODRM_16((byte) + 32), MODRM_16((byte) + 48)

static const uint16_t modrms[256] = { MODRM_64(0), MODRM_64(64), MODRM_64(128), MODRM_64(192) };

/* What the loop knows about an opcode beyond its attributes. */
enum {
	/* Besides these, the ModRM meanings at which to stop; MAY_USE_STACK only without a frame.
	 */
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
#define FOUR(first, value)                                                                         \
	[first] = (value), [(first) + 1] = (value), [(first) + 2] = (value), [(first) + 3] = (value)
#define SIXTEEN(first, value)                                                                      \
	FOUR(first, value), FOUR((first) + 4, value), FOUR((first) + 8, value),                    \
		FOUR((first) + 12, value)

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

/* An instruction with no prefix but REX, from the plain or the 0F map. */
struct glance {
	unsigned rex;
	unsigned opcode; /* plus FROM_0F */
	unsigned attributes;
	unsigned extra;
	unsigned modrm; /* its meaning, or 0 */
	unsigned control;
	uint32_t length;
	uint32_t displacement; /* if it is a branch or a call */
};

static inline struct glance glance_at(const uint8_t *code)
{
	uint64_t bytes = load_u64(code);
	const bool has_rex = (bytes & 0xf0) == 0x40;
	struct glance glance = { .rex = has_rex ? (uint8_t)bytes : 0 };

	bytes = has_rex ? bytes >> 8 : bytes;

	const bool has_0f = (uint8_t)bytes == 0x0f;
	bytes = has_0f ? bytes >> 8 : bytes;
	glance.opcode = (uint8_t)bytes + (has_0f ? FROM_0F : 0U);
	glance.attributes = x86_common_attributes[glance.opcode];
	glance.extra = extras[glance.opcode];
	glance.modrm = modrms[(uint8_t)(bytes >> 8)] & -(glance.attributes / X86_MODRM & 1);
	glance.control = glance.extra & (BRANCHES | CALLS | (glance.modrm & REG_IS_2));
	glance.displacement = glance.attributes & 4 ? (uint32_t)(bytes >> 8)
						    : (uint32_t)sign_extend(bytes >> 8, 8);

	const unsigned grows = glance.modrm / MAY_GROW & ((bytes >> 16 & 7) == 5);
	const unsigned wide_immediate = ((glance.opcode & 0x1f8) == 0xb8) & glance.rex / X86_REX_W;
	glance.length = 1U + has_rex + has_0f + (glance.attributes & X86_IMMEDIATE) +
			(glance.modrm & LENGTH) + 4 * (grows | wide_immediate) +
			(glance.extra & TEST_IMMEDIATE & -(glance.modrm / REG_BELOW_2 & 1));
	return glance;
}

/* Not 0 if the instruction may matter to the frame, or the glance is not enough to tell. */
static inline unsigned may_matter(struct glance glance, unsigned watched_if_wide)
{
	const unsigned understood = glance.extra & UNDERSTOOD ? X86_SPECIAL | X86_DEPENDS : 0;
	const unsigned unclear = glance.attributes &
				 (X86_SPECIAL | X86_DEPENDS | X86_PREFIX | X86_INVALID) &
				 ~understood;
	const unsigned extended = (glance.rex & X86_REX_R) * (REG_WATCHED / X86_REX_R) |
				  (glance.rex & X86_REX_B) * (RM_WATCHED | MAY_USE_STACK);
	const unsigned watched =
		(glance.attributes & (REG_WATCHED | RM_WATCHED)) |
		(glance.extra &
		 (STOPPING_MODRM | (watched_if_wide & -(glance.rex / X86_REX_W & 1))));

	return unclear | (glance.modrm & watched & ~extended) |
	       (glance.attributes & ((glance.opcode & 6) == 4 ? X86_WRITES_OPCODE : 0));
}

/* The full decoder would nearly always stop at these too. */
static inline bool surely_stops(struct glance glance)
{
	return (glance.attributes & (X86_SPECIAL | X86_MOVE)) && !(glance.extra & DECODE_FULLY);
}

/* Out of line, which keeps the loop's values in registers. */
static __attribute__((noinline)) uint32_t pass_slowly(struct skim *skim, uint32_t offset)
{
	return skim_one(&decoder_x86_64, skim, offset);
}

uint32_t x86_skim(struct skim *skim, uint32_t offset)
{
	const uint8_t *const code = skim->code;
	uint16_t *const marks = skim->marks;
	const uint32_t size = skim->size;
	const uint16_t mark = skim->mark;
	const unsigned refused = (skim->passes_branches ? 0 : BRANCHES) |
				 (skim->passes_calls ? 0 : CALLS | CALLS_WITH_REG_2);
	const unsigned refused_if_zero = skim->unlinked ? BRANCHES : BRANCHES | CALLS;
	const unsigned watched_if_wide = skim->unframed ? MAY_USE_STACK : 0;
	unsigned branch_count = skim->branch_count;
	unsigned seen = 0;

	if (skim->readable < (size_t)size + sizeof(uint64_t))
		return offset;
	while (offset < size && marks[offset] == 0 && branch_count < SKIM_MOST_BRANCHES) {
		const struct glance glance = glance_at(code + offset);
		const uint32_t target = offset + glance.length + glance.displacement;
		const unsigned out_of_place = glance.displacement == 0 ? refused_if_zero
					      : target < size          ? CALLS
								       : BRANCHES;
		uint32_t length = glance.length;

		if (__builtin_expect(!(may_matter(glance, watched_if_wide) |
				       (glance.control & (refused | out_of_place)) |
				       (length > size - offset)),
				     1)) {
			skim->branches[branch_count] = target;
			branch_count += glance.control / BRANCHES & 1;
			seen |= glance.control;
		} else {
			skim->branch_count = branch_count;
			length = surely_stops(glance) ? 0 : pass_slowly(skim, offset);
			branch_count = skim->branch_count;
			if (length == 0)
				break;
		}
		marks[offset] = mark;
		offset += length;
	}
	skim->branch_count = branch_count;
	skim->passed_call |= (seen & (CALLS | CALLS_WITH_REG_2)) != 0;
	return offset;
}
