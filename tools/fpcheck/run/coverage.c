#include "run/coverage.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

static bool attach_process(struct sampler *sampler, struct profile *profile, pid_t pid,
			   struct error *error)
{
	const struct ids threads = proc_threads(pid);
	bool attached = true;

	for (size_t i = 0; attached && i < threads.count; i++)
		attached = sampler_attach(sampler, threads.items[i], error);
	free(threads.items);
	/* Afterwards, so that what it maps in between is not missed. */
	if (attached && !profile_adopt(profile, pid) && errno != ENOENT && errno != ESRCH)
		return FAIL(error, UNREADABLE_MAPS, (int)pid, strerror(errno));
	return attached;
}

static bool attach_processes(struct coverage *coverage, struct sampler *sampler,
			     struct profile *profile, struct error *error)
{
	for (size_t i = 0; i < coverage->pids.count; i++) {
		if (!proc_is_running(coverage->pids.items[i]))
			return FAIL(error, "there is no process %d", (int)coverage->pids.items[i]);
	}
	coverage->family = proc_family(coverage->pids);
	for (size_t i = 0; i < coverage->family.count; i++) {
		if (!attach_process(sampler, profile, coverage->family.items[i], error))
			return false;
	}
	return true;
}

/* NULL if it is absent. The caller frees it. */
static char *read_in(const char *directory, const char *name)
{
	AUTO_FREE char *path = path_join(directory, name);
	size_t size = 0;

	return file_read_path(path, &size);
}

static bool is_cgroup(const char *directory)
{
	AUTO_FREE char *members = path_join(directory, "cgroup.procs");

	return access(members, F_OK) == 0;
}

/* The name is a directory, or one within the hierarchy, as /proc/PID/cgroup has it. */
static char *find_cgroup(const char *name)
{
	char *directory = is_cgroup(name) ? text_copy(name) : NULL;
	FILE *mounts = setmntent("/proc/self/mounts", "re");

	for (const struct mntent *mount; !directory && mounts && (mount = getmntent(mounts));) {
		AUTO_FREE char *candidate = text_format("%s/%s", mount->mnt_dir, name);

		if ((text_equal(mount->mnt_type, "cgroup2") || hasmntopt(mount, "perf_event")) &&
		    is_cgroup(candidate))
			directory = text_copy(candidate);
	}
	if (mounts)
		endmntent(mounts);
	return directory;
}

/* The members of the cgroups below it are read at their first sample. */
static bool attach_cgroup(struct coverage *coverage, struct sampler *sampler,
			  struct profile *profile, struct error *error)
{
	coverage->cgroup_directory = find_cgroup(coverage->cgroup);
	if (!coverage->cgroup_directory)
		return FAIL(error, "there is no cgroup %s", coverage->cgroup);

	AUTO_CLOSE const int directory = open(coverage->cgroup_directory, O_RDONLY | O_CLOEXEC);
	if (directory < 0)
		return FAIL(error, "cannot open the cgroup %s: %s", coverage->cgroup,
			    strerror(errno));
	sampler->reach = REACH_CGROUP;
	if (!sampler_attach(sampler, directory, error))
		return false;

	AUTO_FREE char *members = read_in(coverage->cgroup_directory, "cgroup.procs");
	for (char *rest = members, *line; (line = strsep(&rest, "\n")) && line[0];)
		profile_adopt(profile, (pid_t)strtol(line, NULL, 10));
	return true;
}

static bool attach_system(struct sampler *sampler, struct profile *profile, struct error *error)
{
	sampler->reach = REACH_SYSTEM;
	if (!sampler_attach(sampler, -1, error))
		return false;

	const struct ids all = proc_all();
	for (size_t i = 0; i < all.count; i++)
		profile_adopt(profile, all.items[i]);
	free(all.items);
	return true;
}

static double number_after(const char *text, const char *label)
{
	const char *found = text ? strstr(text, label) : NULL;

	return found ? strtod(found + strlen(label), NULL) : 0;
}

/* The time of a process that ends passes to its parent, so without the pids it is lost. */
static bool measure(const struct coverage *coverage, struct cpu_time *time)
{
	if (coverage->is_system_wide)
		return proc_add_system_cpu_time(time);
	if (coverage->cgroup) {
		AUTO_FREE char *counts = read_in(coverage->cgroup_directory, "cpu.stat");

		*time = (struct cpu_time){ number_after(counts, "user_usec") / 1e6,
					   number_after(counts, "system_usec") / 1e6 };
		return counts != NULL;
	}
	for (size_t i = 0; i < coverage->family.count; i++) {
		if (!proc_add_cpu_time(coverage->family.items[i], time) && i < coverage->pids.count)
			return false;
	}
	return true;
}

bool coverage_attach(struct coverage *coverage, struct sampler *sampler, struct profile *profile,
		     struct error *error)
{
	const bool attached = coverage->is_system_wide ? attach_system(sampler, profile, error)
			      : coverage->cgroup
				      ? attach_cgroup(coverage, sampler, profile, error)
				      : attach_processes(coverage, sampler, profile, error);

	if (attached)
		measure(coverage, &coverage->at_start);
	return attached;
}

bool coverage_is_running(const struct coverage *coverage)
{
	for (size_t i = 0; i < coverage->pids.count; i++) {
		if (proc_is_running(coverage->pids.items[i]))
			return true;
	}
	return coverage->is_system_wide ||
	       (coverage->cgroup && is_cgroup(coverage->cgroup_directory));
}

void coverage_measure(const struct coverage *coverage, struct cpu_time *time)
{
	struct cpu_time now = { 0 };

	if (measure(coverage, &now))
		*time = (struct cpu_time){ now.user - coverage->at_start.user,
					   now.kernel - coverage->at_start.kernel };
}

void coverage_clear(struct coverage *coverage)
{
	free(coverage->cgroup_directory);
	free(coverage->family.items);
	free(coverage->pids.items);
}
