#include "run/records.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#include "base/text.h"
#include "run/host_registers.h"
#include "sampled/clock.h"

/* As <linux/perf_event.h> describes them in its comments. */
struct sample_record {
	struct perf_event_header header;
	uint64_t instruction;
	uint32_t pid, tid;
	uint64_t time;
	uint64_t words[]; /* the chain; then, if they were asked for, the registers and the stack */
};

struct map_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t address, size, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
	char path[];
};

struct name_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	char name[];
};

struct fork_record {
	struct perf_event_header header;
	uint32_t pid, parent;
};

struct lost_record {
	struct perf_event_header header;
	uint64_t id, count;
};

struct words {
	const uint64_t *next;
	size_t left;
};

/* NULL if there are fewer. */
static const uint64_t *take_words(struct words *words, uint64_t count)
{
	if (count > words->left) {
		words->left = 0;
		return NULL;
	}
	words->next += count;
	words->left -= count;
	return words->next - count;
}

/* 0 past the end. */
static uint64_t take_word(struct words *words)
{
	const uint64_t *word = take_words(words, 1);

	return word ? *word : 0;
}

static void take_chain(struct sample *sample, struct words *words)
{
	const uint64_t count = take_word(words);

	sample->chain = take_words(words, count);
	sample->chain_length = sample->chain ? count : 0;
	/* A marker says that what follows is from user space. */
	for (; sample->chain_length && sample->chain[0] >= (uint64_t)PERF_CONTEXT_MAX;
	     sample->chain_length--)
		sample->chain++;
}

static void take_registers_and_stack(struct sample *sample, struct words *words)
{
	if (take_word(words) != PERF_SAMPLE_REGS_ABI_64)
		return;

	const uint64_t *registers =
		take_words(words, (uint64_t)__builtin_popcountll(host_register_mask()));
	const uint64_t room = take_word(words);
	const uint64_t *stack = take_words(words, room / sizeof(*stack));
	const uint64_t filled = take_word(words);

	if (registers)
		host_registers_take(sample, registers);
	sample->stack = bytes_slice((struct bytes){ (const uint8_t *)stack, room }, 0, filled);
}

static void take_sample(struct profile *profile, const void *data, size_t room)
{
	const struct sample_record *record = data;
	struct words words = { record->words, room / sizeof(uint64_t) };
	struct sample sample = { .pid = record->pid,
				 .is_in_kernel =
					 (record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
					 PERF_RECORD_MISC_KERNEL };

	take_chain(&sample, &words);
	if (sample.chain_length == 0) {
		sample.chain = &record->instruction;
		sample.chain_length = 1;
	}
	take_registers_and_stack(&sample, &words);
	profile_sample(profile, &sample);
}

/* Any record but a sample ends with its time. */
static uint64_t time_at_end(const void *data, size_t size)
{
	uint64_t time;

	memcpy(&time, (const uint8_t *)data + size - sizeof(time), sizeof(time));
	return time;
}

static void take_map(struct profile *profile, const void *data, size_t room)
{
	const struct map_record *map = data;
	AUTO_FREE char *path = text_copy_bytes(map->path, strnlen(map->path, room));
	const int64_t age =
		clock_now(RECORD_CLOCK) - (int64_t)time_at_end(data, sizeof(*map) + room);

	profile_map(profile, &(struct mapping){ .address = map->address,
						.end = map->address + map->size,
						.offset = map->offset,
						.device = makedev(map->major, map->minor),
						.inode = map->inode,
						.path = path,
						.pid = map->pid,
						.made_at = clock_now(CLOCK_REALTIME) - age });
}

static void take_name(struct profile *profile, const void *data, size_t room)
{
	const struct name_record *record = data;
	AUTO_FREE char *name = text_copy_bytes(record->name, strnlen(record->name, room));

	if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		tasks_exec(&profile->tasks, record->pid, name);
}

static void take_fork(struct profile *profile, const void *data, size_t room)
{
	const struct fork_record *record = data;

	(void)room;
	tasks_fork(&profile->tasks, record->pid, record->parent);
}

static void take_lost(struct profile *profile, const void *data, size_t room)
{
	(void)room;
	profile->lost += ((const struct lost_record *)data)->count;
}

static const struct {
	size_t size;
	void (*take)(struct profile *profile, const void *data, size_t room);
} kinds[] = {
	[PERF_RECORD_LOST] = { sizeof(struct lost_record), take_lost },
	[PERF_RECORD_COMM] = { sizeof(struct name_record), take_name },
	[PERF_RECORD_FORK] = { sizeof(struct fork_record), take_fork },
	[PERF_RECORD_SAMPLE] = { sizeof(struct sample_record), take_sample },
	[PERF_RECORD_MMAP2] = { sizeof(struct map_record), take_map },
};

/* 0 if there is no record. */
static uint64_t time_of(struct bytes record)
{
	if (record.size <= sizeof(struct perf_event_header))
		return 0;

	const struct sample_record *sample = (const void *)record.data;
	return sample->header.type == PERF_RECORD_SAMPLE ? sample->time
							 : time_at_end(record.data, record.size);
}

static void take_record(struct profile *profile, struct bytes record)
{
	const uint32_t type = ((const struct perf_event_header *)(const void *)record.data)->type;

	if (type < ARRAY_SIZE(kinds) && kinds[type].take && record.size >= kinds[type].size)
		kinds[type].take(profile, record.data, record.size - kinds[type].size);
}

/* `count` if all are empty. */
static size_t find_oldest(const struct bytes *records, size_t count)
{
	size_t oldest = count;

	for (size_t i = 0; i < count; i++) {
		if (records[i].size &&
		    (oldest == count || time_of(records[i]) < time_of(records[oldest])))
			oldest = i;
	}
	return oldest;
}

void records_drain(struct ring *rings, size_t count, struct profile *profile)
{
	AUTO_FREE struct bytes *firsts = memory_new(count, sizeof(*firsts));
	uint64_t newest = 0;

	for (size_t i = 0; i < count; i++) {
		const uint64_t time = time_of(ring_last(&rings[i]));

		newest = time > newest ? time : newest;
	}
	/* The mappings that those samples need were written before them, and so are there by now.
	 */
	for (size_t i = 0; i < count; i++)
		firsts[i] = ring_first(&rings[i]);
	modules_start_round(&profile->tasks.modules);
	for (size_t i; (i = find_oldest(firsts, count)) < count && time_of(firsts[i]) <= newest;) {
		take_record(profile, firsts[i]);
		ring_drop(&rings[i], firsts[i]);
		firsts[i] = ring_first(&rings[i]);
	}
}
