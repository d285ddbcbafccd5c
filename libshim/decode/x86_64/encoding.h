/* Splits an x86-64 instruction into its fields. */
#pragma once

#include "base/bytes.h"
#include "decode/x86_64/opcodes.h"

enum {
	X86_LONGEST = 15,
	/* How far the parser may read from an instruction's start. */
	X86_READ_AHEAD = 32,
	X86_REX_B = 1,
	X86_REX_X = 2,
	X86_REX_R = 4,
	X86_REX_W = 8,
};

struct x86_encoding {
	int64_t immediate;
	int32_t displacement;
	unsigned attributes;
	enum x86_map map;
	enum x86_selector selector;
	uint8_t length;
	uint8_t opcode;
	uint8_t rex;  /* also from VEX and its kin */
	uint8_t rex2; /* the fifth bit of each register, in the places that REX has for the fourth
		       */
	uint8_t reg;  /* with its REX bits, like `rm` */
	uint8_t rm; /* a register, or the base of an address; REGISTER_NONE if that is not simple */
	uint8_t base; /* of any address, or REGISTER_NONE */
	uint8_t vvvv;
	bool rm_is_register;
	bool rip_relative;
	bool has_66;
	bool has_rex2;
	bool has_new_destination; /* an APX instruction that writes `vvvv`, and nothing else */
	bool odd_address;         /* through a segment, or 32 bits wide */
	bool short_address;
};

/* What the prefixes add to the register in the field of X86_REX_B, X86_REX_X or X86_REX_R. */
static inline unsigned x86_extension(const struct x86_encoding *encoding, unsigned field)
{
	return (encoding->rex & field ? 8U : 0) | (encoding->rex2 & field ? 16U : 0);
}

/* False if the bytes are no instruction, or are cut off. */
bool x86_parse(struct bytes code, struct x86_encoding *encoding);
