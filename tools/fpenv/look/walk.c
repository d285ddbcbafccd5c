#include "look/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "base/workers.h"

enum {
	/* In a smaller tree, threads would take longer to start than they save. */
	ENTRIES_BEFORE_THREADS = 1000,
};

/* They hold history, or a build system's own test programs. */
static const char *const *const skipped_directories =
	TEXTS(".", "..", ".git", ".hg", ".svn", "CMakeFiles", "meson-private", ".zig-cache");

/* A library need not be executable. */
static const char *const *const library_names = TEXTS("*.so", "*.so.*", "*.node");

struct walk {
	struct walk_request request;
	atomic_size_t entries;

	pthread_mutex_t lock; /* for the rest, and the files seen */
	pthread_cond_t has_changed;
	struct strlist pending; /* directories */
	unsigned busy;          /* workers that may yet add to those */
	struct strlist *found;
};

static bool time_is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static void add(struct walk *walk, const char *directory, const char *name,
		const struct stat *status)
{
	AUTO_FREE char *path =
		text_equal(directory, ".") ? text_copy(name) : path_join(directory, name);

	pthread_mutex_lock(&walk->lock);
	if (S_ISDIR(status->st_mode)) {
		strlist_add(&walk->pending, path);
		pthread_cond_signal(&walk->has_changed);
	} else if (!seen_files_keep(walk->request.seen, path, status)) {
		strlist_add(walk->found, path);
	}
	pthread_mutex_unlock(&walk->lock);
}

static void visit(struct walk *walk, const char *directory, int descriptor,
		  const struct dirent *entry)
{
	struct stat status = { .st_mode = DTTOIF((mode_t)entry->d_type) };

	if ((entry->d_type == DT_REG || entry->d_type == DT_UNKNOWN) &&
	    fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
		return;
	if (S_ISDIR(status.st_mode) && !text_is_any(entry->d_name, skipped_directories))
		add(walk, directory, entry->d_name, &status);
	if (S_ISREG(status.st_mode) && !time_is_before(status.st_ctim, walk->request.since) &&
	    ((status.st_mode & S_IXUSR) || text_matches_any(entry->d_name, library_names)))
		add(walk, directory, entry->d_name, &status);
}

static void read_directory(struct walk *walk, const char *directory)
{
	DIR *stream = walk->entries <= walk->request.limit ? opendir(directory) : NULL;
	size_t count = 0;

	if (!stream)
		return;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		count += !text_is_any(entry->d_name, TEXTS(".", ".."));
		if (walk->entries + count > walk->request.limit)
			break;
		visit(walk, directory, dirfd(stream), entry);
	}
	walk->entries += count;
	closedir(stream);
}

/* Returns false once there is none, and no worker could find another. */
static bool read_next_directory(struct walk *walk)
{
	AUTO_FREE char *directory = NULL;

	pthread_mutex_lock(&walk->lock);
	while (walk->pending.count == 0 && walk->busy)
		pthread_cond_wait(&walk->has_changed, &walk->lock);
	if (walk->pending.count) {
		directory = walk->pending.items[--walk->pending.count];
		walk->busy++;
	}
	pthread_mutex_unlock(&walk->lock);
	if (!directory)
		return false;
	read_directory(walk, directory);
	pthread_mutex_lock(&walk->lock);
	if (--walk->busy == 0)
		pthread_cond_broadcast(&walk->has_changed);
	pthread_mutex_unlock(&walk->lock);
	return true;
}

static void work(void *walk, unsigned worker)
{
	(void)worker;
	while (read_next_directory(walk))
		continue;
}

bool walk_for_programs(const struct walk_request *request, struct strlist *paths)
{
	struct walk walk = { .request = *request,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .has_changed = PTHREAD_COND_INITIALIZER,
			     .found = paths };

	strlist_add(&walk.pending, ".");
	while (walk.entries < ENTRIES_BEFORE_THREADS && read_next_directory(&walk))
		continue;
	if (walk.pending.count)
		workers_run(workers_choose(request->limit, 0), work, &walk);
	strlist_clear(&walk.pending);
	strlist_sort(paths);
	return walk.entries <= request->limit;
}
