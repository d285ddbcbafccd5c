/*
 * The functions whose frame record can be the innermost one while some function runs without its
 * own: those that call it, also by tail calls, through the PLT and through other frameless code.
 */
#pragma once

#include "sampled/task.h"

/* A node of a module's call graph. */
struct node_in {
	struct module *module;
	uint64_t address;
};

#define NODE_KEY(node) HASH_KEY((node).module->number, (node).address)

/* A function, and where the call that it has made returns: 0 if there are several. */
struct call_site {
	struct node_in function;
	uint64_t returns_to;
};

/* What can lie between a function and the descendant. */
struct route {
	struct call_site from;
	bool is_direct;           /* nothing */
	struct call_site between; /* this frameless function, unless it has no module */
	bool is_vague;            /* others as well */
};

/* Calls through pointers, as in pointers.h. The C library hands none of its own pointers out. */
struct pointer_calls {
	uint64_t in_c_library;
	uint64_t elsewhere;
};

static inline struct pointer_calls pointer_calls_in(const struct module *module, uint64_t calls)
{
	return module->linkage && module->linkage->is_c_library
		       ? (struct pointer_calls){ calls, 0 }
		       : (struct pointer_calls){ 0, calls };
}

static inline void pointer_calls_add(struct pointer_calls *sum, struct pointer_calls more)
{
	sum->in_c_library |= more.in_c_library;
	sum->elsewhere |= more.elsewhere;
}

static inline bool pointer_calls_meet(struct pointer_calls a, struct pointer_calls b)
{
	return (a.in_c_library & b.in_c_library) || (a.elsewhere & b.elsewhere);
}

static inline bool pointer_calls_exist(struct pointer_calls calls)
{
	return calls.in_c_library || calls.elsewhere;
}

/* A module's calls through pointers that can lead to the descendant by way of frameless code. */
struct detour {
	const struct module *module; /* only the one that has the pointer is taken to use it */
	uint64_t pointer_calls;
};

struct ancestry {
	ARRAY_OF(struct route *) callers;
	struct hash_table callers_by_node;
	struct pointer_calls pointer_calls; /* those that can lead straight to the descendant */
	ARRAY_OF(struct detour) detours;
	/* The file whose frameless code calls it after overwriting the frame register, or NULL. */
	const struct module *breaker;
	bool has_several_breakers;
	bool is_partial; /* the search was given up, so any call may lead to the descendant */
};

/* `descendant` is a function, or for the PLT an address in a stub. */
NEVER_NULL struct ancestry *ancestry_find(struct modules *modules, const struct task *task,
					  struct node_in descendant);

uint64_t ancestry_detours_from(const struct ancestry *ancestry, const struct module *module);
void ancestry_free(void *ancestry);
