/*
 * The length and kind of most x86-64 instructions, by tables alone.
 *
 * Kinds of instruction follow each other at random, so a jump on the kind is mispredicted often
 * enough to cost more than all the rest. Instead, the opcode, the ModRM byte and the SIB byte each
 * select a word, and the AND of the three words describes the instruction. Each table clears the
 * bits that its byte rules out. A first byte that is REX, 66 or 0f selects another table of
 * opcodes. Any other prefix counts as an instruction of its own, since it changes no length.
 */
#pragma once

#include "decode/scan.h"

/* A word's low bits are the kind of event, and its top four bytes add up to the length. */
enum fact {
	FACT_KINDS = (EVENT_SAVE << 1) - 1,
	MOVES_STACK = 1 << 11,  /* adds a constant to rsp */
	COPIES_STACK = 1 << 12, /* mov %rsp, %rbp */
	RESETS_STACK = 1 << 13, /* lea from rbp to rsp */
	FACT_EVENTS = (1 << 14) - 1,

	/* Each of these calls for the full decoder. */
	REG_WATCHED = 1 << 14, /* rsp or rbp is written */
	RM_WATCHED = 1 << 15,
	ARITHMETIC_WATCHED = 1 << 16, /* the same, but for what MOVES_STACK describes */
	MOVE_WATCHED = 1 << 17,       /* but for COPIES_STACK */
	LEA_WATCHED = 1 << 18,        /* but for RESETS_STACK */
	RM_IS_REGISTER = 1 << 19,     /* where that makes another instruction, or none */
	REG_ABOVE_0 = 1 << 20,
	RARE_OPERATION = 1 << 21,  /* of opcode ff */
	PREFIX_AGAIN = 1 << 22,    /* a run of them may make the instruction too long */
	SIZE_MAY_SHRINK = 1 << 23, /* 66 and a second prefix, outside long nops and TLS calls */
	STORE_WATCHED = 1 << 24,   /* mov %rbp to memory */
	ALWAYS = 1 << 25,
	FACT_STOPS = (1 << 26) - REG_WATCHED,

	/* The two bits below the length are the instruction's entry in a scan's `places`. */
	FACT_PLACE_SHIFT = 30,
};

struct lookup_tables {
	const uint64_t *opcodes[256]; /* by the first byte */
	uint8_t lead_sizes[256];      /* how many bytes come before the opcode */
	uint64_t modrms[256];
	uint64_t sibs[256];
};

const struct lookup_tables *x86_lookup_tables(void);

/* Gives the facts, which need no SIB byte. */
static inline uint32_t x86_lookup(const struct lookup_tables *tables, const uint8_t *code)
{
	const uint8_t *const opcode = code + tables->lead_sizes[code[0]];

	return (uint32_t)(tables->opcodes[code[0]][opcode[0]] & tables->modrms[opcode[1]]);
}

static inline uint8_t x86_lookup_length(const struct lookup_tables *tables, const uint8_t *code)
{
	const uint8_t *const opcode = code + tables->lead_sizes[code[0]];
	const uint64_t word = tables->opcodes[code[0]][opcode[0]] & tables->modrms[opcode[1]] &
			      tables->sibs[opcode[2]];

	/* The multiplication adds up the bytes in its top byte. */
	return (uint8_t)((uint32_t)(word >> 32) * 0x01010101U >> 24);
}
