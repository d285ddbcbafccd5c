#include "sampled/proc.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "sampled/clock.h"

char *proc_read(const char *format, ...)
{
	va_list arguments;
	size_t size = 0;

	va_start(arguments, format);
	AUTO_FREE char *name = text_vformat(format, arguments);
	va_end(arguments);

	AUTO_FREE char *path = text_format("/proc/%s", name);
	return file_read_path(path, &size);
}

bool proc_read_list(pid_t pid, const char *name, struct strlist *items)
{
	AUTO_FREE char *path = text_format("/proc/%d/%s", (int)pid, name);
	size_t size = 0;
	AUTO_FREE char *text = file_read_path(path, &size);

	for (size_t at = 0; text && at < size; at += strlen(text + at) + 1)
		strlist_add(items, text + at);
	return text != NULL;
}

static struct ids numbered_entries(const char *path)
{
	struct ids ids = { 0 };
	DIR *directory = opendir(path);

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);

		if (id > 0)
			ARRAY_PUSH(&ids, id);
	}
	if (directory)
		closedir(directory);
	return ids;
}

struct ids proc_all(void)
{
	return numbered_entries("/proc");
}

struct ids proc_threads(pid_t pid)
{
	AUTO_FREE char *path = text_format("/proc/%d/task", (int)pid);

	return numbered_entries(path);
}

static bool has_root(pid_t thread)
{
	AUTO_FREE char *root = text_format("/proc/%d/root", (int)thread);

	return access(root, F_OK) == 0;
}

pid_t proc_living_thread(pid_t pid)
{
	const struct ids threads = has_root(pid) ? (struct ids){ 0 } : proc_threads(pid);
	size_t index = 0;

	while (index < threads.count && !has_root(threads.items[index]))
		index++;
	if (index < threads.count)
		pid = threads.items[index];
	free(threads.items);
	return pid;
}

/* A line of `status`. The kernel escapes the name, so no process can forge one. */
static const char *status_field(const char *status, const char *label)
{
	const char *line = status ? strstr(status, label) : NULL;

	return line ? line + strlen(label) : "";
}

bool proc_is_running(pid_t pid)
{
	AUTO_FREE char *status = proc_read("%d/status", (int)pid);

	/* A first thread that has ended is a zombie while the others go on. */
	return status && (status_field(status, "\nState:\t")[0] != 'Z' ||
			  strtol(status_field(status, "\nThreads:\t"), NULL, 10) > 1);
}

/* Fields of `stat`, counted from the one after the name. */
enum statistic {
	USER_TICKS = 12,
	KERNEL_TICKS,
	CHILDREN_USER_TICKS,
	CHILDREN_KERNEL_TICKS,
	START_TICKS = 20, /* from the boot */
};

static long statistic(const char *statistics, enum statistic number)
{
	const char *field = strrchr(statistics, ')');

	for (unsigned i = 0; field && i < number; i++)
		field = strchr(field + 1, ' ');
	return field ? strtol(field, NULL, 10) : 0;
}

static time_t start_time(const char *statistics)
{
	return time(NULL) - clock_now(CLOCK_BOOTTIME) / SECOND +
	       statistic(statistics, START_TICKS) / sysconf(_SC_CLK_TCK);
}

void proc_identify(pid_t pid, struct identity *identity)
{
	AUTO_FREE char *status = proc_read("%d/status", (int)pid);
	AUTO_FREE char *statistics = proc_read("%d/stat", (int)pid);
	char *end = NULL;

	if (!status || !statistics)
		return;
	/* One number for each namespace, the innermost last. */
	for (const char *at = status_field(status, "\nNSpid:"); *at == '\t'; at = end)
		identity->own_pid = (pid_t)strtol(at + 1, &end, 10);
	/* The real user, then the effective one. */
	if (strtol(status_field(status, "\nUid:"), &end, 10) >= 0)
		identity->user = (uid_t)strtoul(end, NULL, 10);
	identity->started = start_time(statistics);
}

static bool contains(struct ids ids, pid_t id)
{
	for (size_t i = 0; i < ids.count; i++) {
		if (ids.items[i] == id)
			return true;
	}
	return false;
}

bool proc_parse_pids(const struct strlist *texts, struct ids *pids, struct error *error)
{
	AUTO(strlist_clear) struct strlist words = { 0 };

	for (size_t i = 0; i < texts->count; i++)
		strlist_split(&words, texts->items[i], ", \n");
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.items[i];
		long pid = strtol(word, NULL, 10);

		if (word[strspn(word, "0123456789")] || pid < 1 || pid > INT32_MAX)
			return FAIL(error, "--pid takes a whole number from 1 to %d, not '%s'",
				    INT32_MAX, word);

		AUTO_FREE char *status = proc_read("%ld/status", pid);
		pid = status ? strtol(status_field(status, "\nTgid:\t"), NULL, 10) : pid;
		if (!contains(*pids, (pid_t)pid))
			ARRAY_PUSH(pids, (pid_t)pid);
	}
	return true;
}

struct ids proc_family(struct ids pids)
{
	const struct ids all = proc_all();
	AUTO_FREE pid_t *parents = memory_new(all.count, sizeof(*parents));
	struct ids family = { 0 };

	for (size_t i = 0; i < all.count; i++) {
		AUTO_FREE char *status = proc_read("%d/status", (int)all.items[i]);

		if (!contains(pids, all.items[i]) && all.items[i] != getpid())
			parents[i] = (pid_t)strtol(status_field(status, "\nPPid:\t"), NULL, 10);
	}
	for (size_t i = 0; i < pids.count; i++)
		ARRAY_PUSH(&family, pids.items[i]);
	for (size_t next = 0; next < family.count; next++) {
		for (size_t i = 0; i < all.count; i++) {
			if (parents[i] == family.items[next])
				ARRAY_PUSH(&family, all.items[i]);
		}
	}
	free(all.items);
	return family;
}

bool proc_add_cpu_time(pid_t pid, struct cpu_time *time)
{
	AUTO_FREE char *statistics = proc_read("%d/stat", (int)pid);
	const double ticks = (double)sysconf(_SC_CLK_TCK);

	if (!statistics)
		return false;
	time->user += (double)(statistic(statistics, USER_TICKS) +
			       statistic(statistics, CHILDREN_USER_TICKS)) /
		      ticks;
	time->kernel += (double)(statistic(statistics, KERNEL_TICKS) +
				 statistic(statistics, CHILDREN_KERNEL_TICKS)) /
			ticks;
	return true;
}

bool proc_add_system_cpu_time(struct cpu_time *time)
{
	/* The first line's columns: user, nice, system, idle, iowait, irq and softirq. */
	double *const sums[] = { &time->user, &time->user,   &time->kernel, NULL,
				 NULL,        &time->kernel, &time->kernel };
	AUTO_FREE char *text = proc_read("stat");
	char *at = text ? strchr(text, ' ') : NULL;

	for (size_t i = 0; at && i < ARRAY_SIZE(sums); i++) {
		const double ticks = strtod(at, &at);

		if (sums[i])
			*sums[i] += ticks / (double)sysconf(_SC_CLK_TCK);
	}
	return at != NULL;
}
