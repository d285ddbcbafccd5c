#include "sampled/code_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/text.h"
#include "sampled/clock.h"

enum way {
	IN_ITS_ROOT,
	IN_OUR_ROOT,
	AS_ITS_PROGRAM,
	WAY_COUNT,
};

static char *path_by(enum way way, const char *path, uint32_t pid)
{
	if (way == IN_OUR_ROOT)
		return text_copy(path);
	return way == IN_ITS_ROOT ? text_format("/proc/%" PRIu32 "/root%s", pid, path)
				  : text_format("/proc/%" PRIu32 "/exe", pid);
}

static struct file_version version_of(const struct stat *status)
{
	return (struct file_version){ status->st_dev, status->st_ino, (uint64_t)status->st_size,
				      clock_nanoseconds(status->st_mtim),
				      clock_nanoseconds(status->st_ctim) };
}

/* A process that goes on after `cp -p` runs the new bytes, so `changed_at` does not matter here. */
static bool is_version(const struct stat *status, struct file_version version)
{
	const struct file_version found = version_of(status);

	version.changed_at = found.changed_at;
	return memcmp(&found, &version, sizeof(version)) == 0;
}

/* On an overlay, the kernel may tell the number that the file has underneath. */
static bool is_on_overlay(const char *path)
{
	struct statfs system;

	return statfs(path, &system) == 0 && system.f_type == OVERLAYFS_SUPER_MAGIC;
}

/* A time that is still to come is from another machine's clock, and tells nothing. */
static bool is_since(struct timespec time, int64_t since)
{
	return clock_nanoseconds(time) > since &&
	       clock_nanoseconds(time) <= clock_now(CLOCK_REALTIME);
}

struct file_version code_file_identify(const struct mapping *mapping)
{
	for (enum way way = 0; mapping->path[0] == '/' && way < WAY_COUNT; way++) {
		AUTO_FREE char *path = path_by(way, mapping->path, mapping->pid);
		struct stat status;

		if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
			continue;
		/* A new file may get the old one's number. A running program cannot be written. */
		if (is_since(way == AS_ITS_PROGRAM ? status.st_mtim : status.st_ctim,
			     mapping->made_at))
			continue;
		if (status.st_ino == mapping->inode || (way == IN_ITS_ROOT && is_on_overlay(path)))
			return version_of(&status);
	}
	return (struct file_version){ 0 };
}

bool code_file_open(struct code_file *file, const char *path, uint32_t pid,
		    struct file_version version, struct error *error)
{
	for (enum way way = 0; way < WAY_COUNT; way++) {
		AUTO_FREE char *candidate = path_by(way, path, pid);
		AUTO_CLOSE const int descriptor = open(candidate, O_PATH | O_CLOEXEC);
		struct stat status;

		if (descriptor < 0 || fstat(descriptor, &status) != 0 ||
		    !is_version(&status, version))
			continue;

		AUTO_FREE char *held = text_format("/proc/self/fd/%d", descriptor);
		file->found_at = path_by(way == AS_ITS_PROGRAM ? IN_ITS_ROOT : way, path, pid);
		file->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
		return mapped_file_open(&file->mapped, held, error);
	}
	return FAIL(error, "the file was removed or replaced, or is out of reach");
}

bool code_file_is_intact(const struct code_file *file, struct file_version version)
{
	struct stat status;

	return !file->found_at ||
	       (fstat(file->descriptor, &status) == 0 && is_version(&status, version));
}

void code_file_close(struct code_file *file)
{
	if (file->found_at)
		close(file->descriptor);
	free(file->found_at);
	mapped_file_close(&file->mapped);
}

struct bytes code_file_copy_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number */
	const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);

	if (!header)
		return (struct bytes){ 0 };

	/* The section headers come last. */
	const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	return (struct bytes){ memcpy(memory_new(size, 1), header, size), size };
}
