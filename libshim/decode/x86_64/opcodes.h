/* The x86-64 opcode maps: for each opcode, what follows it and which register it writes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum x86_attribute {
	X86_IMMEDIATE = 0x7, /* its size in bytes */
	X86_MODRM = 1 << 3,
	X86_WRITES_REG = 1 << 4,
	X86_WRITES_RM = 1 << 5,
	X86_WRITES_VVVV = 1 << 6,
	X86_WRITES_OPCODE = 1 << 7, /* the register in the opcode's low bits */
	X86_BYTE = 1 << 8,          /* without REX, registers 4 to 7 are ah to bh */
	X86_SHRINKS = 1 << 9,       /* the 66 prefix halves the immediate */
	X86_SPECIAL = 1 << 10,      /* the attributes do not say all about it */
	X86_DEPENDS = 1 << 11,      /* what it writes depends on its prefix or its reg field */
	X86_UNUSUAL = 1 << 12,
	X86_PREFIX = 1 << 13,
	X86_INVALID = 1 << 14,
	X86_ESCAPE = 1 << 15, /* it may lead to another map */
};

enum x86_map {
	X86_MAP_PLAIN,
	X86_MAP_0F,
	X86_MAP_0F38,
	X86_MAP_0F3A,
	X86_MAP_VEX_1,
	X86_MAP_VEX_2,
	X86_MAP_VEX_3,
	X86_MAP_VEX_5,
	X86_MAP_VEX_7, /* with either prefix */
	X86_MAP_EVEX_1,
	X86_MAP_EVEX_2,
	X86_MAP_EVEX_3,
	X86_MAP_APX, /* EVEX map 4 */
	X86_MAP_EVEX_5,
	X86_MAP_EVEX_6,
	X86_MAP_XOP_8,
	X86_MAP_XOP_9,
	X86_MAP_XOP_A,
	X86_MAP_NONE,
};

/* The prefix that selects among instructions of one opcode, numbered as in VEX. */
enum x86_selector {
	X86_NO_SELECTOR,
	X86_66,
	X86_F3,
	X86_F2,
};

/* The plain map, then the 0F map. */
extern const uint16_t x86_common_attributes[2 * 256];

/* For an opcode of any later map. */
unsigned x86_extended_attributes(enum x86_map map, unsigned opcode);

/* The X86_WRITES_ bits of an opcode with X86_DEPENDS. */
unsigned x86_dependent_writes(enum x86_map map, unsigned opcode, enum x86_selector selector,
			      unsigned reg_field);
