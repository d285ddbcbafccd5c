/* Names the code in sampled processes. A module is one file, or one process's JIT code. */
#pragma once

#include <time.h>

#include "elf/source_lines.h"
#include "map.h"
#include "sampled/code_file.h"
#include "sampled/site.h"

/* Starts zeroed, but for the first two. */
struct modules {
	time_t since;   /* when sampling began */
	enum arch arch; /* of the registers in samples */
	struct map by_identity;
	ARRAY_OF(struct module *) all;
	ARRAY_OF(struct site *) sites;
	size_t round;
	struct map mapped_in_round;
};

/* One address in a module. */
struct spot {
	struct site *site;
	uint64_t address; /* as the module's own tables count */
};

/* From now on, each file is checked once more for having been replaced or overwritten. */
void modules_start_round(struct modules *modules);

/* The file is read on demand. */
NEVER_NULL struct module *modules_find(struct modules *modules, const struct mapping *mapping);

/* `offset` is in the file. JIT code has none, and goes by its `address`. */
struct spot modules_spot(struct modules *modules, struct module *module, uint64_t offset,
			 uint64_t address);

/* Once, after the last sample. Returns whether any was sampled. */
bool modules_name_jit_code(struct modules *modules);

/* Where a function starts. The first call for a module reads all its debug info. */
struct source_line module_source_line(const struct site *site);

const char *module_path(const struct module *module);
uint32_t module_pid(const struct module *module);

/* Why its functions have no names, or NULL. */
const char *module_trouble(const struct module *module);

/* Why the perf map of sampled JIT code could not be read, or NULL. */
const char *module_map_trouble(const struct module *module);

void modules_clear(struct modules *modules);
