/*
 * Who calls whom in one file. A node is the address of a function, of a stub of the PLT or of a
 * slot. A stub jumps to its slot, a slot to its target, and the resolver of an indirect function
 * to each function that it may choose.
 */
#pragma once

#include "discover/program.h"
#include "sampled/linkage.h"
#include "sampled/pointers.h"

/* The target of a call or a jump through a pointer. */
#define NODE_UNKNOWN UINT64_MAX

enum edge_kind {
	EDGE_CALL,
	EDGE_JUMP,
	EDGE_ADDRESS, /* it takes the other's address */
};

struct edge {
	uint64_t node; /* the one by which its list is sorted */
	uint64_t other;
	uint32_t offset; /* of the instruction, in its function */
	uint8_t length;
	uint8_t kind;
	uint8_t call_bit;       /* towards NODE_UNKNOWN; see pointers.h */
	bool may_precede_frame; /* a path leads here that has not set the frame register */
};

/* The address after its instruction, for an outgoing edge. */
static inline uint64_t edge_end(const struct edge *edge)
{
	return edge->node + edge->offset + edge->length;
}

struct edges {
	struct edge *items;
	size_t count;
	size_t capacity;
};

struct call_graph {
	struct edges outgoing;
	struct edges incoming;
	/* For a node, or a pointer with a name: the calls that may use it. */
	struct hash_table taken;
};

NEVER_NULL struct call_graph *call_graph_read(const struct program *program,
					      const struct linkage *linkage);

/* A part of one of the two lists, in the order of the code. */
struct edges call_graph_edges(const struct edges *list, uint64_t node);

/* The calls through pointers that may reach it, as pointers.h has them; 0 if none can. */
uint64_t call_graph_pointer_calls(const struct call_graph *graph, uint64_t node);
void call_graph_free(struct call_graph *graph);
