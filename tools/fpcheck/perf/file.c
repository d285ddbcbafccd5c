#include "perf/file.h"

#include <errno.h>
#include <stdlib.h>
#include <zstd.h>

#include "perf/fields.h"
#include "perf/header.h"
#include "perf/order.h"
#include "perf/registers.h"

/* "PERFILE2", in the byte order of the machine that wrote it. */
#define MAGIC UINT64_C(0x32454c4946524550)

/* The records that perf adds to the kernel's. */
enum {
	FIRST_OWN_RECORD = 64,
	RECORD_EVENT = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_END_OF_ROUND = 68,
	RECORD_HARDWARE_TRACE = 71,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED_AND_PADDED = 83,
	/* No kernel and no perf comes near it, so such a type is damage. */
	IMPOSSIBLE_RECORD = 256,
};

enum {
	PIPE_HEADER_SIZE = 16,
	FEATURE_COUNT = 256,
	FEATURE_IS_DIRECTORY = 24,
	LONGEST_RECORD = UINT16_MAX,
	LARGEST_SECTION = 64 << 20,
};

struct file_section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t magic, size, event_size;
	struct file_section events, data, unused;
	uint64_t features[FEATURE_COUNT / 64];
};

struct reading {
	struct perf_file *file;
	FILE *input;
	struct error *error;
	struct records records;
	struct perf_header header;
	struct order order;
	const struct recorded_event *chosen;
	uint8_t *record;
	ZSTD_DStream *decompressor;
	ZSTD_outBuffer unpacked; /* records may go on in the next compressed one */
};

bool perf_file_has_magic(struct bytes head)
{
	return bytes_start_with(head, "PERFILE2") || bytes_start_with(head, "2ELIFREP");
}

bool perf_file_is_piped(struct bytes head)
{
	struct reader reader = { .bytes = head, .offset = sizeof(uint64_t) };

	return field_word(&reader) == PIPE_HEADER_SIZE;
}

static bool read_bytes(struct reading *reading, void *data, size_t size)
{
	if (fread(data, 1, size, reading->input) == size)
		return true;
	return FAIL(reading->error, "%s",
		    ferror(reading->input) ? strerror(errno) : "it is cut off");
}

static bool seek(struct reading *reading, uint64_t offset)
{
	return (offset <= INT64_MAX && fseeko(reading->input, (off_t)offset, SEEK_SET) == 0) ||
	       FAIL(reading->error, "it is damaged: a part of it lies outside the file");
}

/* The caller frees `data`, which is NULL on failure. */
static struct bytes read_section(struct reading *reading, struct file_section section)
{
	if (section.size > LARGEST_SECTION) {
		error_set(reading->error, "a part of its header is larger than the limit of %d MiB",
			  LARGEST_SECTION >> 20);
		return (struct bytes){ 0 };
	}

	uint8_t *data = memory_resize(NULL, section.size + 1, 1);
	if (seek(reading, section.offset) && read_bytes(reading, data, section.size))
		return (struct bytes){ data, section.size };
	free(data);
	return (struct bytes){ 0 };
}

static bool read_events(struct reading *reading, const struct file_header *header)
{
	const struct bytes all = read_section(reading, header->events);
	struct reader reader = { .bytes = all };
	uint64_t id_bytes = 0;

	while (reader_has_more(&reader) && !reading->error->message) {
		const struct bytes attributes =
			reader_take(&reader, header->event_size - sizeof(struct file_section));
		struct file_section place = { 0 };

		field_copy(&reader, &place, sizeof(place));
		id_bytes += place.size;
		if (reader.failed || attributes.size < PERF_ATTR_SIZE_VER0 ||
		    id_bytes > LARGEST_SECTION) {
			error_set(reading->error, "its list of events is damaged");
			break;
		}

		const struct bytes ids = read_section(reading, place);
		perf_header_add_event(&reading->header, attributes, ids);
		free(bytes_for_libelf(ids));
	}
	free(bytes_for_libelf(all));
	return !reading->error->message;
}

/* Their table follows the data. */
static void read_features(struct reading *reading, const struct file_header *header)
{
	uint64_t entry = header->data.offset + header->data.size;

	for (unsigned feature = 0; feature < FEATURE_COUNT && !reading->error->message; feature++) {
		struct file_section place = { 0 };

		if (!(header->features[feature / 64] >> feature % 64 & 1) ||
		    !seek(reading, entry) || !read_bytes(reading, &place, sizeof(place)))
			continue;
		entry += sizeof(place);
		/* Of the others only the last byte, to notice a cut. */
		if (!perf_header_needs_feature(feature) && place.size)
			place = (struct file_section){ place.offset + place.size - 1, 1 };

		const struct bytes bytes = read_section(reading, place);
		if (bytes.data)
			perf_header_add_feature(&reading->header, feature, bytes);
		free(bytes_for_libelf(bytes));
	}
}

/* A machine with two kinds of core has one such event for each, told apart by the upper half. */
static bool is_same_event(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return a == b || (a->type == PERF_TYPE_HARDWARE && b->type == PERF_TYPE_HARDWARE &&
			  a->config != b->config && (uint32_t)a->config == (uint32_t)b->config);
}

static bool is_chosen(struct reading *reading, struct recorded_event *event)
{
	const char *wanted = reading->file->wanted_event;
	const char *rest = wanted && event->name ? text_after(event->name, wanted) : NULL;

	/* The name may be given without its modifiers. */
	if (!reading->chosen && (!wanted || (rest && strchr(":/", rest[0]))))
		reading->chosen = event;
	return reading->chosen && is_same_event(&reading->chosen->attributes, &event->attributes);
}

static bool take_kernel_record(struct reading *reading, struct bytes record)
{
	if (reading->header.events.count == 0)
		return FAIL(reading->error, "it is damaged: it has records but no events");

	struct recorded_event *event = perf_header_event_of(&reading->header, record);
	if (record_header(record).type == PERF_RECORD_SAMPLE && !is_chosen(reading, event)) {
		reading->file->other_samples++;
		return true;
	}
	return order_add(&reading->order, &event->attributes, record, reading->error);
}

static bool take_record(struct reading *reading, struct bytes record)
{
	const uint32_t type = record_header(record).type;
	const struct bytes body = bytes_from(record, sizeof(struct perf_event_header));
	struct reader fields = { .bytes = body };

	if (type < FIRST_OWN_RECORD)
		return take_kernel_record(reading, record);
	if (type == RECORD_END_OF_ROUND)
		return order_end_round(&reading->order, reading->error);
	if (type == RECORD_BUILD_ID)
		perf_header_add_build_ids(&reading->header, record);
	if (type == RECORD_FEATURE)
		perf_header_add_feature(&reading->header, field_word(&fields),
					bytes_from(body, sizeof(uint64_t)));
	if (type == RECORD_EVENT) {
		field_half(&fields);

		const uint32_t size = field_half(&fields);
		if (size < PERF_ATTR_SIZE_VER0 || size > body.size)
			return FAIL(reading->error, "its list of events is damaged");
		perf_header_add_event(&reading->header, bytes_slice(body, 0, size),
				      bytes_from(body, size));
	}
	return true;
}

static bool check_header(struct reading *reading, struct perf_event_header header)
{
	return (header.size >= sizeof(header) && header.type != 0 &&
		header.type < IMPOSSIBLE_RECORD) ||
	       FAIL(reading->error, "it is damaged: a record has the type %u and %u bytes",
		    header.type, header.size);
}

static bool take_unpacked(struct reading *reading)
{
	struct bytes rest = { reading->unpacked.dst, reading->unpacked.pos };

	while (rest.size >= sizeof(struct perf_event_header) &&
	       record_header(rest).size <= rest.size) {
		const struct perf_event_header header = record_header(rest);

		if (!check_header(reading, header) ||
		    !take_record(reading, bytes_slice(rest, 0, header.size)))
			return false;
		rest = bytes_from(rest, header.size);
	}
	memmove(reading->unpacked.dst, rest.data, rest.size);
	reading->unpacked.pos = rest.size;
	return true;
}

/* All the compressed records together are one stream. */
static bool unpack(struct reading *reading, struct bytes packed)
{
	ZSTD_inBuffer input = { packed.data, packed.size, 0 };

	if (!reading->decompressor) {
		reading->decompressor = memory_checked(ZSTD_createDStream());
		reading->unpacked.size = 2 * (size_t)LONGEST_RECORD;
		reading->unpacked.dst = memory_new(reading->unpacked.size, 1);
	}
	for (bool has_more = true; has_more;) {
		const size_t result =
			ZSTD_decompressStream(reading->decompressor, &reading->unpacked, &input);

		if (ZSTD_isError(result))
			return FAIL(reading->error, "its compressed data is damaged: %s",
				    ZSTD_getErrorName(result));
		has_more =
			input.pos < input.size || reading->unpacked.pos == reading->unpacked.size;
		if (!take_unpacked(reading))
			return false;
	}
	return true;
}

static bool skip(struct reading *reading, uint64_t size)
{
	for (size_t part; size != 0; size -= part) {
		part = size < LONGEST_RECORD ? size : LONGEST_RECORD;
		if (!read_bytes(reading, reading->record, part))
			return false;
	}
	return true;
}

/* Returns how many bytes it took, or 0 on failure. */
static uint64_t read_record(struct reading *reading)
{
	struct bytes record = { reading->record, sizeof(struct perf_event_header) };

	if (!read_bytes(reading, reading->record, record.size))
		return 0;

	const struct perf_event_header header = record_header(record);
	if (!check_header(reading, header) ||
	    !read_bytes(reading, reading->record + sizeof(header), header.size - sizeof(header)))
		return 0;
	record.size = header.size;

	struct reader body = { .bytes = record, .offset = sizeof(header) };
	uint64_t appended = 0;
	switch (header.type) {
	case RECORD_COMPRESSED:
		return unpack(reading, bytes_from(record, sizeof(header))) ? header.size : 0;
	case RECORD_COMPRESSED_AND_PADDED:
		return unpack(reading, reader_take(&body, field_word(&body))) ? header.size : 0;
	case RECORD_TRACING_DATA:
	case RECORD_HARDWARE_TRACE:
		appended =
			header.type == RECORD_TRACING_DATA ? field_half(&body) : field_word(&body);
		return skip(reading, appended) ? header.size + appended : 0;
	default:
		return take_record(reading, record) ? header.size : 0;
	}
}

/* With a size of 0, up to the end of the input. */
static void read_records(struct reading *reading, uint64_t size)
{
	for (uint64_t done = 0, taken = 1; taken && (size == 0 || done < size); done += taken) {
		if (size == 0 && ungetc(getc(reading->input), reading->input) == EOF)
			return;
		taken = read_record(reading);
	}
}

static void read_file(struct reading *reading, struct file_header *header)
{
	AUTO(error_clear) struct error after_data = { 0 };
	struct error *error = reading->error;

	if (!read_bytes(reading, &header->event_size, sizeof(*header) - PIPE_HEADER_SIZE) ||
	    !read_events(reading, header))
		return;
	if (header->features[0] >> FEATURE_IS_DIRECTORY & 1) {
		error_set(error, "it is part of a directory; record without --threads and --kcore");
		return;
	}
	/* The samples are of use even without these. */
	reading->error = &after_data;
	if (header->data.size)
		read_features(reading, header);
	else
		error_set(&after_data, "perf did not finish it");
	reading->error = error;
	if (seek(reading, header->data.offset))
		read_records(reading, header->data.size);
	if (after_data.message && (!error->message || !header->data.size))
		error_set(error, "%s", after_data.message);
}

static void describe(struct reading *reading)
{
	struct perf_file *file = reading->file;
	const struct perf_event_attr *event = &reading->chosen->attributes;

	file->is_clock =
		event->type == PERF_TYPE_SOFTWARE && event->config <= PERF_COUNT_SW_TASK_CLOCK;
	file->event = text_copy(reading->chosen->name ? reading->chosen->name
				: file->is_clock      ? "cpu-clock"
						      : "events");
	file->frequency = event->freq ? event->sample_freq : 0;
	file->excludes_kernel = event->exclude_kernel;
	file->has_stack_bytes = event->sample_type & PERF_SAMPLE_STACK_USER;
}

static void explain_lack_of_samples(struct reading *reading)
{
	AUTO(strlist_clear) struct strlist names = { 0 };

	for (size_t i = 0; i < reading->header.events.count; i++) {
		if (reading->header.events.items[i]->name)
			strlist_add(&names, reading->header.events.items[i]->name);
	}

	AUTO_FREE char *list = strlist_join(&names, ", ");
	if (!reading->chosen && reading->file->wanted_event)
		error_set(reading->error, "it has no samples of %s; its events are %s",
			  reading->file->wanted_event, list);
	else if (reading->chosen && !reading->records.has_user_stacks)
		error_set(reading->error, "it has no stacks of user space; use 'perf record -g'");
}

bool perf_file_read(struct perf_file *file, FILE *input, struct error *error)
{
	AUTO(error_clear) struct error at_end = { 0 };
	struct reading reading = {
		.file = file,
		.input = input,
		.error = error,
		.records = { .profile = file->profile, .provenance = file->provenance },
		.header.records = &reading.records,
		.order.records = &reading.records,
		.record = memory_new(LONGEST_RECORD, 1),
	};
	struct file_header header = { 0 };

	file->profile->tasks.points.modules.arch = registers_host_arch();
	if (read_bytes(&reading, &header, PIPE_HEADER_SIZE) && header.magic != MAGIC)
		error_set(error, "it was recorded on a machine with the other byte order");
	else if (header.size == PIPE_HEADER_SIZE)
		read_records(&reading, 0);
	else if (!error->message)
		read_file(&reading, &header);
	if (!order_finish(&reading.order, &at_end) && !error->message)
		error_set(error, "%s", at_end.message);
	if (reading.unpacked.pos && !error->message)
		error_set(error, "its compressed data is cut off");
	if (reading.chosen)
		describe(&reading);
	if (!error->message)
		explain_lack_of_samples(&reading);
	ZSTD_freeDStream(reading.decompressor);
	free(reading.unpacked.dst);
	free(reading.record);
	perf_header_clear(&reading.header);
	records_clear(&reading.records);
	return !error->message;
}
