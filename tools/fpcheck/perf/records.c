#include "perf/records.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#include "perf/fields.h"
#include "perf/registers.h"

/* These are newer than some headers. */
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
enum {
	FORMAT_LOST = 1 << 4,
	BRANCH_HARDWARE_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
	MAP_HAS_BUILD_ID = 1 << 14,
	LONGEST_BUILD_ID = 20,
};

struct record {
	struct records *records;
	const struct perf_event_attr *event;
	struct perf_event_header header;
	struct reader fields;
	struct error *error;
};

static unsigned count_of(uint64_t present, uint64_t fields)
{
	return (unsigned)__builtin_popcountll(present & fields);
}

/* A sample starts with some fields of one word each, and any other record ends with some. */
static uint64_t word_of(const struct perf_event_attr *event, struct bytes record, uint64_t field,
			uint64_t before_in_sample, uint64_t after_in_others)
{
	const uint64_t present = event->sample_type;
	struct reader reader = { .bytes = record };

	if (record_header(record).type == PERF_RECORD_SAMPLE)
		field_words(&reader, 1 + count_of(present, before_in_sample));
	else if (event->sample_id_all)
		reader_take(&reader,
			    record.size -
				    sizeof(uint64_t) * (1 + count_of(present, after_in_others)));
	else
		return 0;
	return present & field ? field_word(&reader) : 0;
}

#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

uint64_t record_time(const struct perf_event_attr *event, struct bytes record)
{
	return word_of(event, record, PERF_SAMPLE_TIME, BEFORE_TIME, PERF_SAMPLE_ID | AFTER_ID);
}

uint64_t record_event_id(const struct perf_event_attr *event, struct bytes record)
{
	if (event->sample_type & PERF_SAMPLE_IDENTIFIER)
		return word_of(event, record, PERF_SAMPLE_IDENTIFIER, 0, 0);
	return word_of(event, record, PERF_SAMPLE_ID,
		       BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR, AFTER_ID);
}

static void skip_counters(struct reader *fields, uint64_t format)
{
	const uint64_t counters = format & PERF_FORMAT_GROUP ? field_word(fields) : 1;

	field_words(fields, count_of(format, PERF_FORMAT_TOTAL_TIME_ENABLED |
						     PERF_FORMAT_TOTAL_TIME_RUNNING));
	field_words(fields, counters * (1 + count_of(format, PERF_FORMAT_ID | FORMAT_LOST)));
}

static void skip_branches(struct reader *fields, uint64_t format)
{
	const uint64_t branches = field_word(fields);

	field_words(fields, count_of(format, BRANCH_HARDWARE_INDEX));
	field_words(fields, branches * (3 + count_of(format, BRANCH_COUNTERS)));
}

/* A marker says whose the addresses after it are. */
static void take_chains(struct record *record, struct sample *sample)
{
	const struct bytes bytes = field_words(&record->fields, field_word(&record->fields));
	const uint64_t *words = (const void *)bytes.data;
	struct chain ignored = { 0 };
	struct chain *chain = sample->is_in_kernel ? &sample->kernel : &sample->chain;

	*chain = (struct chain){ words, 0 };
	for (size_t i = 0; i < bytes.size / sizeof(*words); i++) {
		/* A broken walk may find any number. */
		if (words[i] < (uint64_t)PERF_CONTEXT_MAX ||
		    (chain == &sample->chain && chain->count)) {
			chain->count++;
			continue;
		}
		if (words[i] == CONTEXT_USER_DEFERRED)
			error_set(record->error,
				  "its call chains are deferred; record without 'defer'");
		chain = words[i] == (uint64_t)PERF_CONTEXT_USER     ? &sample->chain
			: words[i] == (uint64_t)PERF_CONTEXT_KERNEL ? &sample->kernel
								    : &ignored;
		*chain = (struct chain){ words + i + 1, 0 };
	}
}

/* Returns the address of the instruction in user space, or 0. */
static uint64_t take_registers_and_stack(struct record *record, struct sample *sample)
{
	const struct perf_event_attr *event = record->event;
	struct reader *fields = &record->fields;
	const uint64_t abi = event->sample_type & PERF_SAMPLE_REGS_USER ? field_word(fields) : 0;
	const struct bytes values =
		field_words(fields, abi ? count_of(event->sample_regs_user, UINT64_MAX) : 0);
	const uint64_t room = event->sample_type & PERF_SAMPLE_STACK_USER ? field_word(fields) : 0;
	const struct bytes stack = reader_take(fields, room);
	const uint64_t filled = room ? field_word(fields) : 0;

	if (abi != PERF_SAMPLE_REGS_ABI_64)
		return 0;
	sample->stack = bytes_slice(stack, 0, filled);
	return registers_take(sample, profile_modules(record->records->profile)->arch,
			      event->sample_regs_user, values);
}

static uint64_t take_if(struct record *record, uint64_t field)
{
	return record->event->sample_type & field ? field_word(&record->fields) : 0;
}

static void take_sample(struct record *record)
{
	const struct perf_event_attr *event = record->event;
	struct records *records = record->records;
	struct reader *fields = &record->fields;
	struct sample sample = { .count = 1,
				 .is_in_kernel =
					 (record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) !=
					 PERF_RECORD_MISC_USER };

	take_if(record, PERF_SAMPLE_IDENTIFIER);

	const uint64_t instruction = take_if(record, PERF_SAMPLE_IP);
	if (event->sample_type & PERF_SAMPLE_TID) {
		sample.pid = field_half(fields);
		sample.thread = field_half(fields);
	}
	field_words(fields, count_of(event->sample_type,
				     PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
					     PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
	sample.period =
		event->sample_type & PERF_SAMPLE_PERIOD ? field_word(fields) : event->sample_period;
	if (event->sample_type & PERF_SAMPLE_READ)
		skip_counters(fields, event->read_format);
	if (event->sample_type & PERF_SAMPLE_CALLCHAIN)
		take_chains(record, &sample);
	if (event->sample_type & PERF_SAMPLE_RAW)
		reader_take(fields, field_half(fields));
	if (event->sample_type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(fields, event->branch_sample_type);

	const uint64_t in_user_space = take_registers_and_stack(record, &sample);
	/* With --call-graph dwarf, the kernel makes no walk. */
	if (sample.chain.count == 0 && in_user_space)
		sample_walk_stack(&sample, in_user_space, profile_modules(records->profile)->arch,
				  &records->room);
	records->has_user_stacks |= sample.chain.count != 0;
	if (sample.chain.count == 0 && !sample.is_in_kernel)
		sample.chain = (struct chain){ &instruction, 1 };
	/* An idle processor's samples are no one's time. */
	if (!fields->failed && !record->error->message && (sample.pid || !sample.is_in_kernel))
		profile_sample(records->profile, &sample);
}

static char *take_identity(struct record *record, struct mapping *mapping)
{
	struct reader *fields = &record->fields;

	if (record->header.misc & MAP_HAS_BUILD_ID) {
		const uint64_t size = reader_number(fields, sizeof(uint32_t)) & UINT8_MAX;

		return binaries_spell_build_id(
			bytes_slice(reader_take(fields, LONGEST_BUILD_ID), 0, size));
	}

	const uint32_t major = field_half(fields);
	mapping->device = makedev(major, field_half(fields));
	mapping->inode = field_word(fields);
	mapping->generation = field_word(fields);
	return NULL;
}

static void take_map(struct record *record)
{
	struct records *records = record->records;
	struct reader *fields = &record->fields;
	const bool is_second_form = record->header.type == PERF_RECORD_MMAP2;
	struct mapping mapping = { .pid = field_half(fields) };

	field_half(fields);
	mapping.address = field_word(fields);
	mapping.end = mapping.address + field_word(fields);
	mapping.offset = field_word(fields);
	mapping.made_at = (int64_t)(record_time(record->event, fields->bytes) +
				    (uint64_t)records->clock_offset);

	AUTO_FREE char *build_id = is_second_form ? take_identity(record, &mapping) : NULL;
	field_words(fields, is_second_form);

	AUTO_FREE char *path = field_text(bytes_from(fields->bytes, fields->offset));
	mapping.path = path;
	mapping.build_id = build_id ? build_id : map_get(&records->build_ids, path);
	if (mapping.build_id && !mapping.build_id[0])
		mapping.build_id = NULL;
	if (fields->failed || (record->header.misc & PERF_RECORD_MISC_MMAP_DATA))
		return;
	if ((record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER)
		profile_map(records->profile, &mapping);
	else if (records->provenance && text_equal(path, KERNEL_NAME "_text"))
		provenance_note_kernel(records->provenance, mapping.offset, build_id);
}

static void take_name(struct record *record)
{
	struct tasks *tasks = &record->records->profile->tasks;
	const uint32_t pid = field_half(&record->fields);
	const uint32_t thread = field_half(&record->fields);
	AUTO_FREE char *name = field_text(bytes_from(record->fields.bytes, record->fields.offset));

	if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		tasks_exec(tasks, pid, name);
	else
		tasks_name_thread(tasks, pid, thread, name);
}

static void take_fork(struct record *record)
{
	struct tasks *tasks = &record->records->profile->tasks;
	const uint32_t pid = field_half(&record->fields);
	const uint32_t parent = field_half(&record->fields);
	const uint32_t thread = field_half(&record->fields);

	/* perf makes up such a record for each thread that it found running. */
	if (record->header.misc & PERF_RECORD_MISC_FORK_EXEC)
		return;
	tasks_fork(tasks, pid, parent);
	tasks_start_thread(tasks, thread, field_half(&record->fields));
}

static void take_lost(struct record *record)
{
	field_word(&record->fields);
	record->records->profile->lost += field_word(&record->fields);
}

bool records_take(struct records *records, const struct perf_event_attr *event, struct bytes bytes,
		  struct error *error)
{
	static void (*const takers[])(struct record *) = {
		[PERF_RECORD_MMAP] = take_map,      [PERF_RECORD_LOST] = take_lost,
		[PERF_RECORD_COMM] = take_name,     [PERF_RECORD_FORK] = take_fork,
		[PERF_RECORD_SAMPLE] = take_sample, [PERF_RECORD_MMAP2] = take_map,
	};
	struct record record = { records,
				 event,
				 record_header(bytes),
				 { .bytes = bytes, .offset = sizeof(record.header) },
				 error };

	if (record.header.type < ARRAY_SIZE(takers) && takers[record.header.type])
		takers[record.header.type](&record);
	if (record.fields.failed)
		return FAIL(error, "it is damaged: a record of type %u is too short for its fields",
			    record.header.type);
	return !error->message;
}

void records_clear(struct records *records)
{
	map_clear(&records->build_ids);
	free(records->room.items);
}
