/* Names the code in sampled processes. A module is one file, or one process's JIT code. */
#pragma once

#include <time.h>

#include "elf/debug_file.h"
#include "elf/source_lines.h"
#include "hash_table.h"
#include "sampled/binaries.h"
#include "sampled/call_graph.h"
#include "sampled/jit.h"
#include "sampled/linkage.h"

enum module_kind {
	MODULE_FILE,
	MODULE_VDSO,
	MODULE_JIT,
	MODULE_OTHER,
};

/* A directory that processes see as /. */
struct root {
	char *path;     /* stays valid when those processes are gone */
	int descriptor; /* keeps it so */
	uint64_t device;
	uint32_t pid; /* the first that was met in it; 0 for ours, or for a recording's */
};

struct module {
	enum module_kind kind;
	size_t number; /* its index among all modules */
	char *path;
	char *build_id;         /* or NULL; that of a running process's file once it is read */
	struct mapping mapping; /* the latest, with the two strings above */
	struct file_version version;
	size_t checked_in_round;
	struct error trouble;                      /* why its functions have no names */
	size_t unread_samples, last_unread_sample; /* those that pass through it, if so */
	const struct root *root;                   /* NULL if it was found in none */

	struct code_file file;
	struct bytes vdso;
	struct debug_file debug;
	struct image image;
	bool is_open;
	struct program program;
	struct site **sites; /* for each of its functions that has been met */
	struct site *rest;   /* for the code in no function; NULL until the functions are read */
	struct source_lines *lines;
	struct linkage *linkage;
	struct call_graph *graph;
	struct jit jit;
};

/* Starts zeroed, but for the first three. */
struct modules {
	time_t since;                    /* when sampling began */
	enum arch arch;                  /* of the samples; ARCH_OTHER for that of the first file */
	const struct binaries *binaries; /* NULL if the processes are running */
	struct map by_identity;
	ARRAY_OF(struct module *) all;
	ARRAY_OF(struct site *) sites;
	ARRAY_OF(struct root *) roots;
	struct hash_table roots_by_inode;
	size_t round;
	struct map mapped_in_round;
};

enum module_kind module_kind_of(const struct mapping *mapping);

/* From now on, each file is checked once more for having been replaced or overwritten. */
void modules_start_round(struct modules *modules);

/* The file is read on demand. */
NEVER_NULL struct module *modules_find(struct modules *modules, const struct mapping *mapping);

/* Reads its functions, and returns whether they can be trusted now. */
bool modules_read(struct modules *modules, struct module *module);

/* The function at an address of a module that has been read, as its own tables count. */
NEVER_NULL struct site *modules_site_at(struct modules *modules, struct module *module,
					uint64_t address);

NEVER_NULL struct site *modules_add_site(struct modules *modules, struct module *module);
NEVER_NULL struct site *modules_add_jit_site(struct modules *modules, struct module *module,
					     uint64_t address);

/* Both are read on the first call, and are NULL for code that cannot be analysed. */
const struct linkage *modules_linkage(struct modules *modules, struct module *module);
const struct call_graph *modules_call_graph(struct modules *modules, struct module *module);

/* Once, after the last sample. */
void modules_name_jit_code(struct modules *modules);

/* The first call for a module reads all its debug info. */
struct source_line module_source_line(const struct site *site, uint64_t address);

void modules_clear(struct modules *modules);
