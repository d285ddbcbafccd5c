#include "run/proc_maps.h"

#include <stdlib.h>

#include "sampled/proc.h"

/* start-end permissions offset device inode path */
static void read_mapping(pid_t pid, char *line, struct profile *profile)
{
	enum {
		RANGE,
		PERMISSIONS,
		OFFSET,
		DEVICE,
		INODE,
		FIELD_COUNT
	};
	const char *fields[FIELD_COUNT];
	char *dash = NULL;

	for (size_t i = 0; i < FIELD_COUNT; i++) {
		fields[i] = strsep(&line, " ");
		if (!fields[i])
			return;
	}

	const uint64_t start = strtoull(fields[RANGE], &dash, 16);
	if (*dash == '-' && strchr(fields[PERMISSIONS], 'x'))
		profile_map(profile, &(struct mapping){
					     .address = start,
					     .end = strtoull(dash + 1, NULL, 16),
					     .offset = strtoull(fields[OFFSET], NULL, 16),
					     .inode = strtoull(fields[INODE], NULL, 10),
					     .path = line ? line + strspn(line, " ") : "",
					     .pid = (uint32_t)pid,
					     .made_at = INT64_MAX,
				     });
}

bool proc_maps_read(pid_t pid, struct profile *profile)
{
	AUTO_FREE char *name = proc_read("%d/comm", (int)pid);
	AUTO_FREE char *maps = name ? proc_read("%d/maps", (int)pid) : NULL;

	if (!maps)
		return false;
	name[strcspn(name, "\n")] = '\0';
	tasks_exec(&profile->tasks, (uint32_t)pid, name);
	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));)
		read_mapping(pid, line, profile);
	return true;
}
