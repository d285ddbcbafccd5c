#include "scan/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scan/exhaustion.h"
#include "scan/pool.h"
#include "scan/stream.h"

/* -1 on failure. */
static int open_again(struct stored stored, struct error *error)
{
	const int descriptor = open(stored.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (descriptor < 0 || fstat(descriptor, &status) != 0)
		error_set(error, "%s", strerror(errno));
	else if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size < stored.offset + stored.size)
		error_set(error, "it was changed while it was read");
	else
		return descriptor;
	memory_close_descriptor(&descriptor);
	return -1;
}

struct bytes stored_map(struct stored stored, struct mapped_file *mapped, struct error *error)
{
	AUTO_CLOSE const int descriptor = open_again(stored, error);
	const size_t before = stored.offset % (size_t)getpagesize();

	if (descriptor < 0 || stored.size == 0)
		return (struct bytes){ 0 };

	void *mapping =
		mmap(NULL, before + stored.size, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_NORESERVE, descriptor, (off_t)(stored.offset - before));
	if (mapping == MAP_FAILED) {
		error_set(error, "%s", errno == ENOMEM ? OUT_OF_MEMORY : strerror(errno));
		return (struct bytes){ 0 };
	}
	*mapped = (struct mapped_file){ { mapping, before + stored.size }, mapping };
	return bytes_from(mapped->bytes, before);
}

/* Not mapped, since it may be of any size. */
static void hash(struct content *content, unsigned algorithms)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO_CLOSE const int descriptor = open_again(content->stored, &ignored);
	AUTO(stream_clear)
	struct stream stream = { .disk = &(struct disk){ .path = content->stored.path,
							 .descriptor = descriptor },
				 .offset = content->stored.offset,
				 .size = content->stored.size };

	stream_start_hashing(&stream, descriptor < 0 ? 0 : algorithms);
	stream_finish_hashing(&stream, &content->digests);
}

static void check(const struct checker *checker, struct content *content)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };
	const struct check_input input = { .place = content->unchecked_place,
					   .disk_path =
						   content->is_named ? content->disk_path : NULL,
					   .bytes = stored_map(content->stored, &mapped, &error),
					   .is_on_disk = content->disk_path != NULL };

	content->unchecked_place = NULL;
	if (error.message)
		content_add_cause(content, STATUS_ERROR, error.message);
	else
		content_check(content, checker, input);
}

static struct demand unmet_part(struct demand demand)
{
	demand.digests &= demand.content->stored.path ? ~demand.content->digests.algorithms : 0;
	demand.verdicts &= demand.content->unchecked_place != NULL;
	return demand;
}

void stored_meet(const struct checker *checker, struct demand demand)
{
	demand = unmet_part(demand);
	if (demand.digests)
		hash(demand.content, demand.digests);
	if (demand.verdicts)
		check(checker, demand.content);
}

static void meet_numbered(struct pool *pool, void *context, size_t index)
{
	const struct demand demand = ((struct demands *)context)->items[index];

	stored_meet(pool->checker, demand);
	progress_advance(&pool->progress, demand.content->stored.size);
}

/* The largest start first, so that none is left to run alone at the end. */
static int compare_demands(const void *a, const void *b)
{
	const struct content *left = ((const struct demand *)a)->content;
	const struct content *right = ((const struct demand *)b)->content;

	if (left->stored.size != right->stored.size)
		return left->stored.size > right->stored.size ? -1 : 1;
	return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

void stored_meet_all(const struct checker *checker, struct demands *demands)
{
	struct pool pool = { .checker = checker, .task = meet_numbered, .context = demands };
	uint64_t total_size = 0;

	if (demands->count)
		qsort(demands->items, demands->count, sizeof(*demands->items), compare_demands);
	for (size_t i = 0; i < demands->count; i++) {
		const struct demand demand = unmet_part(demands->items[i]);
		struct demand *last = pool.task_count ? &demands->items[pool.task_count - 1] : NULL;

		if (last && last->content == demand.content) {
			last->digests |= demand.digests;
			last->verdicts |= demand.verdicts;
		} else if (demand.digests || demand.verdicts) {
			demands->items[pool.task_count++] = demand;
			total_size += demand.content->stored.size;
		}
	}
	if (pool.task_count)
		pool_run(&pool, total_size);
	free(demands->items);
	*demands = (struct demands){ 0 };
}
