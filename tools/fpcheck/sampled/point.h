/* The addresses that stacks hold. All that is worked out about one is kept with it. */
#pragma once

#include "sampled/module.h"

/* A part of a process's addresses. The first four are as in `struct mapping`. */
struct region {
	uint64_t address;
	uint64_t end;
	uint64_t offset;
	bool is_copy;
	struct module *module;
};

enum point_kind {
	POINT_INTERRUPTED, /* by the sample or by a signal */
	POINT_AFTER_CALL,  /* also any return address in code that cannot be analysed */
	POINT_SIGNAL_RETURN,
	POINT_PLANTED, /* a return address that no call has left */
};

enum answer {
	NOT_ASKED,
	ANSWER_NO,
	ANSWER_YES,
};

struct point {
	struct site *site;
	enum point_kind kind;
	/* As the module's own tables count. After a call, it is that of the call's last byte. */
	uint64_t address;
	uint64_t mapped_at;   /* the same in `region`; 0 if it stands for a name alone */
	struct region region; /* in which it was first met */
	size_t number;        /* its index among all points */
	bool has_layout;
	struct layout layout;
	enum answer is_bottom, is_starter, is_thread_routine; /* see stacks/bottom.h */
};

/* Starts zeroed, but for what `modules` asks for. */
struct points {
	struct modules modules;
	ARRAY_OF(struct point *) all;
	struct hash_table by_offset;
	struct hash_table by_name;
};

/* `address` is in the region, or for a return address the byte before it is. */
NEVER_NULL struct point *points_find(struct points *points, const struct region *region,
				     uint64_t address, bool is_return);

/* The same for an address as the module's own tables count. The module must have been read. */
NEVER_NULL struct point *points_find_in_file(struct points *points, const struct region *region,
					     uint64_t address, bool is_return);

/* A frame that has only a name, or only its module if that is NULL. */
NEVER_NULL struct point *points_find_named(struct points *points, struct module *module,
					   const char *name);

NEVER_NULL const struct layout *point_layout(struct point *point);

/* Whether the frame register still has the caller's value. */
bool point_keeps_frame_register(struct point *point);

void points_clear(struct points *points);
