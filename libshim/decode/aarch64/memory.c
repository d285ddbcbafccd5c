#include "decode/aarch64/memory.h"

/* Bits 10 and 11 of a single transfer; pairs use the same numbers in bits 23 and 24. */
enum indexing {
	POST_INDEXED = 1,
	PRE_INDEXED = 3,
};

enum writes {
	RT = 1 << 0,
	RT2 = 1 << 1,
	RS = 1 << 2,
	RS_NEXT = 1 << 3,
	BASE = 1 << 4,
	RT_EIGHT = 1 << 5, /* and the seven after it */
};

struct class
{
	uint32_t mask;
	uint32_t value;
	unsigned writes;
	void (*decode)(uint32_t word, struct instruction *instruction);
};

static bool is_vector(uint32_t word)
{
	return a64_bits(word, 26, 1);
}

static void write_back(uint32_t word, struct instruction *instruction, unsigned indexing,
		       int64_t offset)
{
	const unsigned base = a64_bits(word, A64_RN, 5);

	if (indexing == POST_INDEXED || indexing == PRE_INDEXED)
		instruction_add(instruction, EFFECT_ADD_CONSTANT, base, base, offset);
}

static void transfer_one(uint32_t word, struct instruction *instruction, unsigned base,
			 int64_t offset)
{
	const unsigned operation = a64_bits(word, 22, 2);
	const unsigned reg = a64_register(word, A64_RD);

	if (is_vector(word))
		return;
	if (word >> 30 != 3)
		instruction->scrambled = operation == 0 ? 0 : register_bit(reg);
	else if (operation < 2) /* 2 prefetches */
		instruction_add(instruction, operation == 0 ? EFFECT_STORE : EFFECT_LOAD, reg, base,
				offset);
}

static void scaled_offset(uint32_t word, struct instruction *instruction)
{
	transfer_one(word, instruction, a64_bits(word, A64_RN, 5),
		     (int64_t)a64_bits(word, 10, 12) * 8);
}

static void signed_offset(uint32_t word, struct instruction *instruction)
{
	const unsigned indexing = a64_bits(word, 10, 2);
	const int64_t offset = sign_extend(word >> 12, 9);

	transfer_one(word, instruction, a64_bits(word, A64_RN, 5),
		     indexing == POST_INDEXED ? 0 : offset);
	write_back(word, instruction, indexing, offset);
}

static void register_offset(uint32_t word, struct instruction *instruction)
{
	transfer_one(word, instruction, REGISTER_NONE, 0);
}

struct pair {
	unsigned regs[2];
	unsigned indexing;
	int64_t offset;
	bool loads;
	bool is_general; /* of general registers */
	bool is_wide;    /* of whole ones */
};

static void transfer_pair(uint32_t word, struct instruction *instruction, struct pair pair)
{
	const int64_t start = pair.indexing == POST_INDEXED ? 0 : pair.offset;
	const unsigned base = a64_bits(word, A64_RN, 5);
	const enum effect_kind kind = pair.loads ? EFFECT_LOAD : EFFECT_STORE;
	/* Load the base last, if it is loaded. */
	const unsigned first = pair.regs[0] == base;

	if (pair.is_general && pair.is_wide) {
		instruction_add(instruction, kind, pair.regs[first], base, start + (first ? 8 : 0));
		instruction_add(instruction, kind, pair.regs[!first], base,
				start + (first ? 0 : 8));
	} else if (pair.is_general && pair.loads) {
		instruction->scrambled = register_bit(pair.regs[0]) | register_bit(pair.regs[1]);
	}
	write_back(word, instruction, pair.indexing, pair.offset);
}

static void pair(uint32_t word, struct instruction *instruction)
{
	/* Width 3 is for sttp and ldtp, which are as wide as width 2. */
	const unsigned width = word >> 30 == 3 ? 2 : word >> 30;
	const bool loads = a64_bits(word, 22, 1);
	const bool with_tag = !is_vector(word) && width == 1 && !loads;
	const int64_t size = with_tag ? 16 : 4 << (is_vector(word) ? width : width / 2);

	transfer_pair(word, instruction,
		      (struct pair){
			      .regs = { a64_register(word, A64_RD), a64_register(word, A64_RT2) },
			      .indexing = a64_bits(word, 23, 2),
			      .offset = sign_extend(word >> 15, 7) * size,
			      .loads = loads,
			      .is_general = !is_vector(word),
			      .is_wide = width == 2,
		      });
}

/* stilp and ldiapp, which push and pop unless bit 12 is set. */
static void ordered_pair(uint32_t word, struct instruction *instruction)
{
	const bool loads = a64_bits(word, 22, 1);
	const bool is_wide = a64_bits(word, 30, 1);
	const int64_t size = a64_bits(word, 12, 1) ? 0 : is_wide ? 16 : 8;

	transfer_pair(word, instruction,
		      (struct pair){
			      .regs = { a64_register(word, A64_RD), a64_register(word, A64_RM) },
			      .indexing = size == 0 ? 0
					  : loads   ? POST_INDEXED
						    : PRE_INDEXED,
			      .offset = loads ? size : -size,
			      .loads = loads,
			      .is_general = true,
			      .is_wide = is_wide,
		      });
}

static void literal(uint32_t word, struct instruction *instruction)
{
	const unsigned width = word >> 30;

	if (width == 3) /* prefetches */
		return;
	instruction_set_flow(instruction, FLOW_LITERAL, sign_extend(word >> 5, 19) * 4);
	instruction->literal_size = (uint8_t)(4 << (is_vector(word) ? width : width % 2));
	if (!is_vector(word))
		instruction->scrambled = register_bit(a64_register(word, A64_RD));
}

static void store_tags(uint32_t word, struct instruction *instruction)
{
	write_back(word, instruction, a64_bits(word, 10, 2), sign_extend(word >> 12, 9) * 16);
}

static void invalid(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->flow = FLOW_INVALID;
}

/* The first match wins. */
static const struct class classes[] = {
	{ 0x3b000000, 0x39000000, 0, scaled_offset },
	{ 0x3a000000, 0x28000000, 0, pair },
	{ 0x3b200000, 0x38000000, 0, signed_offset },
	{ 0x3b200c00, 0x38200800, 0, register_offset },
	{ 0x3b000000, 0x18000000, 0, literal },
	{ 0xbe800000, 0x0c000000, 0, NULL },            /* vector structures */
	{ 0xbe800000, 0x0c800000, BASE, NULL },         /* the same, post-indexed */
	{ 0x3fe00000, 0x08000000, RS, NULL },           /* stxr */
	{ 0x3f600000, 0x08400000, RT, NULL },           /* ldxr, ldar */
	{ 0x3fe00000, 0x08800000, 0, NULL },            /* stlr */
	{ 0xbfa00000, 0x08200000, RS | RS_NEXT, NULL }, /* casp */
	{ 0xbfe00000, 0x88600000, RT | RT2, NULL },     /* ldxp */
	{ 0x3f200000, 0x08200000, RS, NULL },           /* stxp, cas */
	{ 0xfffffc00, 0xf83fd000, RT_EIGHT, NULL },     /* ld64b */
	{ 0xfffffc00, 0xf83f9000, 0, NULL },            /* st64b */
	{ 0xffe0ec00, 0xf820a000, RS, NULL },           /* st64bv */
	{ 0x3f200c00, 0x38200000, RT, NULL },           /* atomic operations, ldapr */
	{ 0xff200c00, 0xf8200400, RT, NULL },           /* ldraa */
	{ 0xff200c00, 0xf8200c00, RT | BASE, NULL },    /* ldraa, pre-indexed */
	{ 0x3fe00c00, 0x19000000, 0, NULL },            /* stlur */
	{ 0x3f200c00, 0x19000000, RT, NULL },           /* ldapur */
	{ 0xff600c00, 0xd9600000, RT, NULL },           /* ldg, ldgm */
	{ 0xff200000, 0xd9200000, 0, store_tags },
	{ 0x3be00c00, 0x19c00400, RT | BASE, NULL },      /* set */
	{ 0x3b200c00, 0x19000400, RT | RS | BASE, NULL }, /* cpy */
	{ 0xbfa0ec00, 0x99000800, 0, ordered_pair },
	{ 0xbffffc00, 0x99800800, BASE, NULL },         /* stlr, pre-indexed */
	{ 0xbffffc00, 0x99c00800, RT | BASE, NULL },    /* ldapr, post-indexed */
	{ 0x3f200c00, 0x1d000800, 0, NULL },            /* stlur and ldapur of vectors */
	{ 0xbf200c00, 0x19200000, RT | RS, NULL },      /* ldclrp, swpp */
	{ 0xbf20fc00, 0x19200800, RS, NULL },           /* rcwcas */
	{ 0xbf20fc00, 0x19200c00, RS | RS_NEXT, NULL }, /* rcwcasp */
	{ 0xbfe00000, 0x89400000, RT, NULL },           /* ldtxr */
	{ 0xbf600000, 0x89000000, RS, NULL },           /* sttxr, cast */
	{ 0xffe00000, 0xc9c00000, RS, NULL },           /* casat */
	{ 0xffa00000, 0x49800000, RS | RS_NEXT, NULL }, /* caspt */
	{ 0xbf200c00, 0x19200400, RT, NULL },           /* ldtadd, swpt */
	{ 0x3f200c00, 0x3c200000, 0, NULL },            /* ldfadd */
	{ 0xffa0dc00, 0xd9005800, 0, ordered_pair },    /* stlp, ldap */
	{ 0xffffec00, 0xd91f0c00, 0, NULL },            /* gcsstr */
	{ 0, 0, 0, invalid },
};

static uint32_t written_registers(uint32_t word, unsigned writes)
{
	const uint32_t rs = register_bit(a64_register(word, A64_RM));

	return (writes & RT ? register_bit(a64_register(word, A64_RD)) : 0) |
	       (writes & RT_EIGHT ? (0xffU << a64_bits(word, A64_RD, 5)) & ~register_bit(A64_SP)
				  : 0) |
	       (writes & RT2 ? register_bit(a64_register(word, A64_RT2)) : 0) |
	       (writes & RS ? rs : 0) | (writes & RS_NEXT ? (rs << 1) & ~register_bit(A64_SP) : 0) |
	       (writes & BASE ? register_bit(a64_bits(word, A64_RN, 5)) : 0);
}

void a64_decode_memory(uint32_t word, struct instruction *instruction)
{
	const struct class *class = classes;

	while ((word & class->mask) != class->value)
		class ++;
	if (class->decode)
		class->decode(word, instruction);
	else
		instruction->scrambled = written_registers(word, class->writes);
}
