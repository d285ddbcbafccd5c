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
	FACT_KINDS = (EVENT_RESTORE << 1) - 1,
	MOVES_STACK = 1 << 10,  /* adds a constant to rsp */
	COPIES_STACK = 1 << 11, /* mov %rsp, %rbp */
	RESETS_STACK = 1 << 12, /* lea from rbp to rsp */
	FACT_EVENTS = (1 << 13) - 1,

	/* Each of these calls for the full decoder. */
	REG_WATCHED = 1 << 13, /* rsp or rbp is written */
	RM_WATCHED = 1 << 14,
	ARITHMETIC_WATCHED = 1 << 15, /* the same, but for what MOVES_STACK describes */
	MOVE_WATCHED = 1 << 16,       /* but for COPIES_STACK */
	LEA_WATCHED = 1 << 17,        /* but for RESETS_STACK */
	RM_IS_REGISTER = 1 << 18,     /* where that makes another instruction, or none */
	REG_ABOVE_0 = 1 << 19,
	RARE_OPERATION = 1 << 20,  /* of opcode ff */
	PREFIX_AGAIN = 1 << 21,    /* a run of them may make the instruction too long */
	SIZE_MAY_SHRINK = 1 << 22, /* 66 and a second prefix, outside long nops and TLS calls */
	ALWAYS = 1 << 23,
	FACT_STOPS = (1 << 24) - REG_WATCHED,

	/* Its fourth byte is the instruction's entry in a scan's `places`. */
	FACT_PLACE_SHIFT = 24,
};

struct glance_tables {
	const uint64_t *opcodes[256]; /* by the first byte */
	uint8_t lead_sizes[256];      /* how many bytes come before the opcode */
	uint64_t modrms[256];
	uint64_t sibs[256];
};

const struct glance_tables *x86_glance_tables(void);

/* Gives the facts, which need no SIB byte. */
static inline uint32_t x86_glance(const struct glance_tables *tables, const uint8_t *code)
{
	const uint8_t *const opcode = code + tables->lead_sizes[code[0]];

	return (uint32_t)(tables->opcodes[code[0]][opcode[0]] & tables->modrms[opcode[1]]);
}

static inline uint8_t x86_glance_length(const struct glance_tables *tables, const uint8_t *code)
{
	const uint8_t *const opcode = code + tables->lead_sizes[code[0]];
	const uint64_t word = tables->opcodes[code[0]][opcode[0]] & tables->modrms[opcode[1]] &
			      tables->sibs[opcode[2]];

	/* The multiplication adds up the bytes in its top byte. */
	return (uint8_t)((uint32_t)(word >> 32) * 0x01010101U >> 24);
}
