/* /tmp/perf-PID.map, in which a JIT compiler names its code: "START SIZE NAME" on each line. */
#pragma once

#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#include "base/error.h"

/* Where a process writes its map. It is noted early, because a JVM writes as it ends. */
struct perf_map {
	int directory; /* its own /tmp; or -1 */
	char *name;
	uid_t owner;
	time_t oldest; /* an older file is from an earlier process with the same number */
};

/* An address to look up. The name is borrowed from the map's text, and stays NULL if absent. */
struct perf_map_query {
	uint64_t address;
	uint64_t start;
	const char *name;
	void *context;
};

/* If the process has ended, it is taken to have run here, as this user, from `since` on. */
void perf_map_locate(struct perf_map *map, pid_t pid, time_t since);

/* For a process of a recording. `root` is NULL if it ran on another machine. */
void perf_map_locate_recorded(struct perf_map *map, pid_t pid, const char *root, uid_t owner);

/* The caller frees the text. */
char *perf_map_read(const struct perf_map *map, struct error *error);

/* The queries are sorted by address. The last line for an address counts. `text` is cut up. */
void perf_map_answer(char *text, struct perf_map_query *queries, size_t count);

void perf_map_close(struct perf_map *map);
