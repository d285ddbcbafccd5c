#include "scan/gather.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/stored.h"
#include "scan/unpack.h"

/* The regular files, and stdin. */
struct gathering {
	ARRAY_OF(struct content *) files;
	uint64_t total_size;
};

static bool is_stdin(const char *path)
{
	return text_equal(path, "-");
}

static void describe_file(struct content *content, const char *path, off_t size)
{
	content->disk_path = text_copy(path);
	if (!is_stdin(path))
		content->stored = (struct stored){ content->disk_path, 0, (uint64_t)size };
}

static void add_file(struct gathering *gathering, struct content *content, const char *path,
		     off_t size)
{
	describe_file(content, path, size);
	if (size || content->is_named)
		ARRAY_PUSH(&gathering->files, content);
	gathering->total_size += (uint64_t)size;
}

static void read_stream(struct pool *pool, struct content *file, struct stream *stream)
{
	struct file_format format = sniff(stream_peek(stream), file->disk_path);

	/* The user must hear why it cannot be checked. */
	if (file->is_named && !kind_holds_files(format.kind) && file->stored.path)
		format.kind = KIND_BINARY;
	if (!stream->error.message && !file->is_named &&
	    (format.kind == KIND_OTHER || (kind_holds_files(format.kind) && !pool->task)))
		return;
	unpack(pool, stream, (struct packed_file){ file->disk_path, format, file, file->is_named });
}

static void read_file(struct pool *pool, struct content *file)
{
	/* O_NONBLOCK, or a FIFO would hang before it can be refused. */
	const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | (file->is_named ? 0 : O_NOFOLLOW);
	const struct stored stored = file->stored;
	AUTO_CLOSE const int descriptor =
		stored.path ? open(stored.path, flags) : dup(STDIN_FILENO);
	struct disk disk = { stored.path, descriptor, &pool->progress, 0 };
	AUTO(stream_clear) struct stream stream = { .disk = &disk, .size = stored.size };

	if (descriptor < 0)
		strlist_add(&file->errors, strerror(errno));
	else
		read_stream(pool, file, &stream);
	if (disk.reached < stored.size)
		progress_advance(&pool->progress, stored.size - disk.reached);
}

static void read_numbered_file(struct pool *pool, void *context, size_t index)
{
	read_file(pool, ((struct gathering *)context)->files.items[index]);
}

static void add_found(struct gathering *gathering, const FTSENT *found, size_t root_length,
		      struct content *directory)
{
	struct entry entry = { .type = ENTRY_FILE,
			       .path = path_absolute("/", found->fts_path + root_length) };
	const int info = found->fts_info;

	if (info == FTS_DNR || info == FTS_ERR || info == FTS_NS) {
		/* As an entry's own error, a filter can leave it out. */
		entry.content = found->fts_level ? memory_new(1, sizeof(*entry.content)) : NULL;
		strlist_take(entry.content ? &entry.content->errors : &directory->errors,
			     text_format("cannot read it: %s", strerror(found->fts_errno)));
		entry.type = ENTRY_DIRECTORY;
	} else if (info == FTS_D) {
		entry.type = ENTRY_DIRECTORY;
	} else if (info == FTS_SL || info == FTS_SLNONE) {
		entry.target = path_read_link(found->fts_path);
		entry.type = entry.target ? ENTRY_SYMLINK : ENTRY_FILE;
	} else if (info == FTS_F) {
		entry.content = memory_new(1, sizeof(*entry.content));
		add_file(gathering, entry.content, found->fts_path, found->fts_statp->st_size);
	}
	ARRAY_PUSH(&directory->entries, entry);
}

/* /proc and /sys ship nothing, and reading some of their files has effects. */
static bool is_kernel_view(const FTSENT *found)
{
	struct statfs system;

	return found->fts_info == FTS_D &&
	       (found->fts_level == 0 ||
		found->fts_statp->st_dev != found->fts_parent->fts_statp->st_dev) &&
	       statfs(found->fts_path, &system) == 0 &&
	       (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

static void walk_directory(struct gathering *gathering, char *path, struct content *directory)
{
	FTS *walk = fts_open((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
			     NULL);
	size_t root_length = strlen(path);

	/* fts joins names to "dir/" with no second slash. */
	root_length -= path[root_length - 1] == '/';
	directory->has_entries = directory->is_directory = true;
	errno = walk ? 0 : errno;
	for (FTSENT *found; walk && (found = fts_read(walk)); errno = 0) {
		if (is_kernel_view(found))
			fts_set(walk, found, FTS_SKIP);
		else if (found->fts_info != FTS_DP)
			add_found(gathering, found, root_length, directory);
	}
	if (errno)
		strlist_add(&directory->errors, strerror(errno));
	if (walk)
		fts_close(walk);
}

static void add_path(struct gathering *gathering, char *path, struct content *content)
{
	struct stat status;

	content->is_named = true;
	if (is_stdin(path))
		add_file(gathering, content, path, 0);
	else if (stat(path, &status) != 0)
		strlist_add(&content->errors, strerror(errno));
	else if (S_ISDIR(status.st_mode))
		walk_directory(gathering, path, content);
	else if (S_ISREG(status.st_mode))
		add_file(gathering, content, path, status.st_size);
	else
		strlist_add(&content->errors, "not a regular file");
}

/* The largest start first, so that none is left to run alone at the end. */
static int compare_sizes(const void *a, const void *b)
{
	const uint64_t left = (*(struct content *const *)a)->stored.size;
	const uint64_t right = (*(struct content *const *)b)->stored.size;

	return (left < right) - (left > right);
}

struct content **gather_paths(const struct checker *checker, struct needs needs, char *const *paths,
			      size_t count)
{
	struct content **contents = memory_new(count, sizeof(*contents));
	struct gathering gathering = { 0 };
	struct pool pool = { .checker = checker,
			     .needs = needs,
			     .task = read_numbered_file,
			     .context = &gathering };

	for (size_t i = 0; i < count; i++) {
		contents[i] = memory_new(1, sizeof(**contents));
		add_path(&gathering, paths[i], contents[i]);
	}
	if (gathering.files.count == 0)
		return contents;
	qsort(gathering.files.items, gathering.files.count, sizeof(*gathering.files.items),
	      compare_sizes);
	pool.task_count = gathering.files.count;
	pool_run(&pool, gathering.total_size);
	free(gathering.files.items);
	return contents;
}

struct content *gather_file(const struct checker *checker, const char *path)
{
	struct content *content = memory_new(1, sizeof(*content));
	struct stat status;

	if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return content;
	describe_file(content, path, status.st_size);
	read_file(&(struct pool){ .checker = checker }, content);
	stored_meet(checker, (struct demand){ .content = content, .verdicts = true });
	return content;
}
