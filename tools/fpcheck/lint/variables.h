/* The variables of a Makefile, a stage or a shell, as far as the file tells their values. */
#pragma once

#include "lint/build_file.h"

/* These stand for whichever variable of an unforeseen name was last given the flag or fpcc. */
#define OTHER_C_FLAGS " C"
#define OTHER_RUST_FLAGS " Rust"
#define PROFILE_RUST_FLAGS " profile"

enum reach {
	REACHES_ALL,
	REACHES_BUILD, /* a Dockerfile's ARG */
	REACHES_MAKE,  /* not exported */
};

struct variable {
	char *value;
	bool is_too_long;
	enum reach reach;
	struct place dropped; /* where RUSTFLAGS was set without the flag, on some path to here */
	bool dropped_in_branch;
};

/* Starts zeroed, but for `parent` and `is_at_run_time`. */
struct scope {
	const struct scope *parent;
	bool is_at_run_time; /* so there is no ARG */
	struct map by_name;
	ARRAY_OF(struct variable *) variables;
};

struct assignment {
	const char *name;
	const char *value;
	struct span lines;
	enum reach reach;
	bool appends;
	bool is_in_branch;
};

/* NULL if the file has not set it. */
struct variable *scope_find(struct build_file *file, const struct scope *scope, const char *name);

/* Sets it and no more. */
struct variable *scope_set(struct scope *scope, const char *name, const char *value);

/* Reports the harmful flags in the value, and sets nothing. */
void assignment_check(struct build_file *file, const struct assignment *assignment);

/* Checks it, sets it and follows RUSTFLAGS. */
void scope_assign(struct build_file *file, struct scope *scope,
		  const struct assignment *assignment);
void scope_clear(struct scope *scope);

/* Of NAME in NAME=VALUE; 0 if the word is none. */
size_t assignment_name_length(const char *word);

bool is_unresolved(const char *text);

/* Whether a part that is not known could be a flag for frames, or name a wrapper. */
bool may_hide_flags(const char *text);
