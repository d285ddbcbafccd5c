#include "decode/x86_64/lengths.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#include <pthread.h>
#include <string.h>

#include "decode/x86_64/opcodes.h"

#define WITH_AVX2 __attribute__((target("avx2")))

/* A comparison gives -1 in each byte for which it holds, and 0 in the others. */
typedef int8_t block __attribute__((vector_size(X86_LENGTHS_BLOCK)));

/* Each other size of immediate belongs to an opcode that takes the full decoder. */
enum property {
	HAS_MODRM,
	HAS_IMMEDIATE_1,
	HAS_IMMEDIATE_4,
	PROPERTY_COUNT,
};

enum {
	LANE = 16,
	PREFETCH_DISTANCE = 1024,
	QUARTERS = 4, /* of x86_common_attributes */
};

/* A bit for each opcode: its low four bits select the byte, and the next three the bit. */
static uint8_t opcodes_with[PROPERTY_COUNT][QUARTERS][LANE];
static x86_lengths_finder *chosen;

static void fill_sets(void)
{
	for (unsigned opcode = 0; opcode < QUARTERS * 128; opcode++) {
		const unsigned attributes = x86_common_attributes[opcode];
		const bool has[PROPERTY_COUNT] = {
			[HAS_MODRM] = attributes & X86_MODRM,
			[HAS_IMMEDIATE_1] = (attributes & X86_IMMEDIATE) == 1,
			[HAS_IMMEDIATE_4] = (attributes & X86_IMMEDIATE) == 4,
		};

		for (unsigned i = 0; i < PROPERTY_COUNT; i++)
			opcodes_with[i][opcode / 128][opcode % LANE] |=
				(uint8_t)(has[i] << opcode / LANE % 8);
	}
}

static inline WITH_AVX2 block load(const uint8_t *bytes)
{
	return (block)_mm256_loadu_si256((const void *)bytes);
}

static inline WITH_AVX2 block choose(block condition, block then, block otherwise)
{
	return (block)_mm256_blendv_epi8((__m256i)otherwise, (__m256i)then, (__m256i)condition);
}

/* By the low four bits of each index. It gives 0 for a negative one. */
static inline WITH_AVX2 block look_up(const uint8_t table[LANE], block indices)
{
	return (block)_mm256_shuffle_epi8(
		_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
		(__m256i)indices);
}

static inline WITH_AVX2 block high_four_bits(block bytes)
{
	return (block)_mm256_srli_epi16((__m256i)bytes, 4) & 15;
}

static inline WITH_AVX2 block matches(block bytes, uint8_t mask, uint8_t value)
{
	return (bytes & (int8_t)mask) == (int8_t)value;
}

static inline WITH_AVX2 block has(enum property property, block opcode, block is_in_0f)
{
	static const uint8_t bits[LANE] = {
		1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128
	};
	const block bit = look_up(bits, high_four_bits(opcode));
	const block upper = opcode ^ INT8_MIN;

	return ((look_up(opcodes_with[property][0], opcode | is_in_0f) |
		 look_up(opcodes_with[property][1], upper | is_in_0f) |
		 look_up(opcodes_with[property][2], opcode | ~is_in_0f) |
		 look_up(opcodes_with[property][3], upper | ~is_in_0f)) &
		bit) == bit;
}

/* With its SIB byte and displacement. */
static inline WITH_AVX2 block modrm_length(block modrm, block sib)
{
	static const uint8_t by_mode[LANE] = { 1, 1, 1, 1, 2, 2, 2, 2, 5, 5, 5, 5, 1, 1, 1, 1 };
	const block has_sib = matches(modrm, 7, 4) & ~matches(modrm, 0xc0, 0xc0);
	const block has_no_base =
		matches(modrm, 0xc0, 0) & matches(choose(has_sib, sib, modrm), 7, 5);

	return look_up(by_mode, high_four_bits(modrm)) + (has_sib & 1) + (has_no_base & 4);
}

static inline WITH_AVX2 block block_lengths(const uint8_t *code)
{
	const block first = load(code);
	const block is_0f = first == 0x0f;
	const block is_66 = first == 0x66;
	const block has_lead = matches(first, 0xf0, 0x40) | is_0f | is_66;
	const block opcode = choose(has_lead, load(code + 1), first);
	const block modrm = choose(has_lead, load(code + 2), load(code + 1));
	const block sib = choose(has_lead, load(code + 3), load(code + 2));

	const block is_test = matches(opcode, 0xfe, 0xf6) & ~is_0f & matches(modrm, 0x30, 0);
	const block is_wide = matches(opcode, 1, 1);
	const block is_movabs = matches(first, 0xf8, 0x48) & matches(opcode, 0xf8, 0xb8);
	const block immediate =
		((has(HAS_IMMEDIATE_1, opcode, is_0f) | (is_test & ~is_wide)) & 1) +
		((has(HAS_IMMEDIATE_4, opcode, is_0f) | (is_test & is_wide)) & (4 - (is_66 & 2))) +
		(is_movabs & 4);
	/* Then the lead is a prefix that counts by itself. */
	const block is_another_lead = ((opcode == 0x0f) | (opcode == 0x66) | (opcode == 0x2e) |
				       matches(opcode, 0xf8, 0x48)) &
				      ~is_0f;

	return 1 + (has_lead & ~is_another_lead & 1) + immediate +
	       (has(HAS_MODRM, opcode, is_0f) & modrm_length(modrm, sib));
}

static WITH_AVX2 void find_with_avx2(const uint8_t *code, size_t size, uint8_t *lengths)
{
	for (size_t offset = 0; offset < size; offset += X86_LENGTHS_BLOCK) {
		const block found = block_lengths(code + offset);

		__builtin_prefetch(code + offset + PREFETCH_DISTANCE);
		memcpy(lengths + offset, &found, sizeof(found));
	}
}

/* __builtin_cpu_supports() would ask in a constructor, which every compile would pay for. */
static __attribute__((target("xsave"))) bool has_avx2(void)
{
	const unsigned saved_registers = 6; /* by the kernel: those of SSE and of AVX */
	unsigned a;
	unsigned b;
	unsigned c;
	unsigned d;

	return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) &&
	       (_xgetbv(0) & saved_registers) == saved_registers &&
	       __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

static void choose_finder(void)
{
	fill_sets();
	chosen = has_avx2() ? find_with_avx2 : NULL;
}

x86_lengths_finder *x86_lengths_choose(void)
{
	static pthread_once_t has_chosen = PTHREAD_ONCE_INIT;

	pthread_once(&has_chosen, choose_finder);
	return chosen;
}
#else
x86_lengths_finder *x86_lengths_choose(void)
{
	return NULL;
}
#endif
