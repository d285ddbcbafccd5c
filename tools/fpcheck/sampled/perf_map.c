#include "sampled/perf_map.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/sorted.h"
#include "base/text.h"
#include "sampled/proc.h"

enum {
	/* Both times are rounded to seconds. */
	CLOCK_SLACK = 2
};

void perf_map_locate(struct perf_map *map, pid_t pid, time_t since)
{
	AUTO_FREE char *directory = text_format("/proc/%d/root/tmp", (int)proc_living_thread(pid));
	struct identity identity = { .own_pid = pid, .user = geteuid(), .started = since };

	map->directory = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (map->directory < 0)
		map->directory = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	else
		proc_identify(pid, &identity);
	map->name = text_format("perf-%d.map", (int)identity.own_pid);
	map->owner = identity.user;
	map->oldest = identity.started - CLOCK_SLACK;
}

void perf_map_locate_recorded(struct perf_map *map, pid_t pid, const char *root, uid_t owner)
{
	AUTO_FREE char *directory = root ? path_join(root, "tmp") : NULL;

	*map = (struct perf_map){
		.directory = root ? open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1,
		.name = text_format("perf-%d.map", (int)pid),
		.owner = owner,
	};
}

/* Anybody may have put anything under that name. */
static const char *objection(const struct perf_map *map, int descriptor)
{
	struct stat status;

	if (map->directory < 0)
		return "that directory is out of reach";
	if (descriptor < 0 || fstat(descriptor, &status) != 0)
		return strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "not a regular file";
	if (status.st_uid != map->owner && status.st_uid != 0)
		return "it belongs to another user";
	return status.st_mtime < map->oldest ? "it is older than the process" : NULL;
}

char *perf_map_read(const struct perf_map *map, struct error *error)
{
	AUTO_CLOSE const int descriptor =
		openat(map->directory, map->name,
		       O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	const char *cause = objection(map, descriptor);
	size_t size = 0;
	char *text = cause ? NULL : file_read_all(descriptor, &size);

	if (!text)
		error_set(error, "/tmp/%s: %s", map->name, cause ? cause : strerror(errno));
	return text;
}

/* `skips` leads from an answered query towards the next open one, so none is visited twice. */
static size_t next_open(size_t *skips, size_t index)
{
	while (skips[index]) {
		skips[index] += skips[index + skips[index]];
		index += skips[index];
	}
	return index;
}

static void apply_line(char *line, struct perf_map_query *queries, size_t count, size_t *skips)
{
	char *after_start = NULL;
	char *name = NULL;
	const uint64_t start = strtoull(line, &after_start, 16);
	const uint64_t size = strtoull(after_start, &name, 16);

	if (*name != ' ')
		return;
	name += strspn(name, " ");
	name[strcspn(name, "\r")] = '\0';

	size_t i = sorted_count_below(queries, count, sizeof(*queries), start);
	while (*name && (i = next_open(skips, i)) < count && queries[i].address - start < size) {
		queries[i].start = start;
		queries[i].name = name;
		skips[i] = 1;
	}
}

void perf_map_answer(char *text, struct perf_map_query *queries, size_t count)
{
	AUTO_FREE size_t *skips = memory_new(count + 1, sizeof(*skips));
	size_t length = strlen(text);

	for (char *end; (end = memrchr(text, '\n', length)); length = (size_t)(end - text)) {
		*end = '\0';
		apply_line(end + 1, queries, count, skips);
	}
	apply_line(text, queries, count, skips);
}

void perf_map_close(struct perf_map *map)
{
	if (map->name && map->directory >= 0)
		close(map->directory);
	free(map->name);
}
