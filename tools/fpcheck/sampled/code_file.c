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
#include "sampled/proc.h"

/* The last two reach a file that has no name any more. */
enum way {
	IN_ITS_ROOT,
	IN_HELD_ROOT, /* ours, unless the mapping names another */
	AS_ITS_PROGRAM,
	AS_ITS_MAPPING, /* takes CAP_SYS_ADMIN or CAP_CHECKPOINT_RESTORE */
	WAY_COUNT,
};

static char *path_by(enum way way, const struct mapping *mapping, pid_t thread)
{
	switch (way) {
	case IN_ITS_ROOT:
		return text_format("/proc/%d/root%s", thread, mapping->path);
	case IN_HELD_ROOT:
		return text_format("%s%s", mapping->root ? mapping->root : "", mapping->path);
	case AS_ITS_PROGRAM:
		return text_format("/proc/%d/exe", thread);
	default:
		return text_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, thread,
				   mapping->address, mapping->end);
	}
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

bool code_file_is_on_overlay(const char *path)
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

char *code_file_locate(const struct mapping *mapping, struct file_version *version)
{
	const pid_t thread = proc_living_thread((pid_t)mapping->pid);

	for (enum way way = 0; mapping->path[0] == '/' && way < WAY_COUNT; way++) {
		AUTO_FREE char *path = path_by(way, mapping, thread);
		struct stat status;

		if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
			continue;
		/* A new file may get the old one's number, but not while that is mapped. */
		if (is_since(way >= AS_ITS_PROGRAM ? status.st_mtim : status.st_ctim,
			     mapping->made_at))
			continue;
		if (status.st_ino == mapping->inode ||
		    (way == IN_ITS_ROOT && code_file_is_on_overlay(path))) {
			*version = version_of(&status);
			return text_copy(path);
		}
	}
	return NULL;
}

bool code_file_open(struct code_file *file, const struct mapping *mapping,
		    struct file_version version, struct error *error)
{
	const pid_t thread = proc_living_thread((pid_t)mapping->pid);

	for (enum way way = 0; way < WAY_COUNT; way++) {
		AUTO_FREE char *candidate = path_by(way, mapping, thread);
		AUTO_CLOSE const int descriptor = open(candidate, O_PATH | O_CLOEXEC);
		struct stat status;

		if (descriptor < 0 || fstat(descriptor, &status) != 0 ||
		    !is_version(&status, version))
			continue;

		AUTO_FREE char *held = text_format("/proc/self/fd/%d", descriptor);
		file->found_at = path_by(way == IN_HELD_ROOT ? way : IN_ITS_ROOT, mapping, thread);
		file->root = way == IN_HELD_ROOT ? text_copy(mapping->root ? mapping->root : "/")
						 : text_format("/proc/%d/root", thread);
		file->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
		file->is_watched = true;
		return mapped_file_open(&file->mapped, held, error);
	}
	return FAIL(error, "the file was removed or replaced, or is out of reach");
}

bool code_file_is_intact(const struct code_file *file, struct file_version version)
{
	struct stat status;

	return !file->is_watched ||
	       (fstat(file->descriptor, &status) == 0 && is_version(&status, version));
}

void code_file_close(struct code_file *file)
{
	if (file->is_watched)
		close(file->descriptor);
	free(file->found_at);
	free(file->root);
	mapped_file_close(&file->mapped);
	*file = (struct code_file){ 0 };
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
