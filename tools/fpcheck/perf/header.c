#include "perf/header.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "perf/fields.h"
#include "perf/registers.h"

/* As tools/perf/Documentation/perf.data-file-format.txt in Linux numbers them. */
enum feature {
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOST_NAME = 3,
	FEATURE_KERNEL_RELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_EVENT_NAMES = 12,
};

enum {
	BUILD_ID_ROOM = 24,
	LONGEST_BUILD_ID = 20,
	STATES_ITS_SIZE = 1 << 15,
};

void perf_header_add_event(struct perf_header *header, struct bytes attributes, struct bytes ids)
{
	struct recorded_event *event = memory_new(1, sizeof(*event));
	struct reader reader = { .bytes = attributes };

	field_copy(&reader, &event->attributes, MIN(attributes.size, sizeof(event->attributes)));
	ARRAY_PUSH(&header->events, event);
	for (reader = (struct reader){ .bytes = ids }; reader_has_more(&reader);) {
		const uint64_t id = field_word(&reader);

		*hash_table_place(&header->events_by_id, HASH_KEY(id)) = event;
	}
}

struct recorded_event *perf_header_event_of(const struct perf_header *header, struct bytes record)
{
	struct recorded_event *first = header->events.items[0];
	struct recorded_event *event =
		header->events.count == 1
			? NULL
			: hash_table_get(&header->events_by_id,
					 HASH_KEY(record_event_id(&first->attributes, record)));

	return event ? event : first;
}

static void add_build_id(struct perf_header *header, const char *path, char *build_id)
{
	struct records *records = header->records;
	const struct modules *modules = profile_modules(records->profile);
	const char *earlier = map_get(&records->build_ids, path);
	/* Containers have different files at one path, and the list does not say whose each is. */
	const bool is_ambiguous = earlier && !text_equal(earlier, build_id);

	strlist_take(&header->build_ids, build_id);
	if (is_ambiguous)
		build_id[0] = '\0';
	map_set(&records->build_ids, path, build_id);
	if (text_equal(path, KERNEL_NAME))
		provenance_note_kernel(records->provenance, 0, build_id);
	/* `perf inject` tells it only after the mapping. */
	for (size_t i = 0; !is_ambiguous && i < modules->all.count; i++) {
		struct module *module = modules->all.items[i];

		if (!module->build_id && !module->is_open && text_equal(module->path, path))
			module->mapping.build_id = module->build_id = text_copy(build_id);
	}
}

void perf_header_add_build_ids(struct perf_header *header, struct bytes bytes)
{
	for (struct reader all = { .bytes = bytes }; reader_has_more(&all);) {
		struct perf_event_header start = { 0 };

		field_copy(&all, &start, sizeof(start));

		struct reader one = { .bytes = reader_take(&all, start.size - sizeof(start)) };
		field_half(&one);

		const struct bytes room = reader_take(&one, BUILD_ID_ROOM);
		if (one.failed)
			return;

		const size_t size = start.misc & STATES_ITS_SIZE ? room.data[LONGEST_BUILD_ID]
								 : LONGEST_BUILD_ID;
		AUTO_FREE char *path = field_text(bytes_from(one.bytes, one.offset));
		if (size != 0 && size <= LONGEST_BUILD_ID)
			add_build_id(header, path,
				     binaries_spell_build_id(bytes_slice(room, 0, size)));
	}
}

/* The caller frees it. */
static char *take_text(struct reader *reader)
{
	return field_text(reader_take(reader, field_half(reader)));
}

static void add_event_names(struct perf_header *header, struct reader reader)
{
	const uint32_t count = field_half(&reader);
	const uint32_t size = field_half(&reader);

	for (size_t i = 0; i < count && i < header->events.count && !reader.failed; i++) {
		reader_take(&reader, size);

		const uint32_t ids = field_half(&reader);
		text_replace(&header->events.items[i]->name, take_text(&reader));
		field_words(&reader, ids);
	}
}

bool perf_header_needs_feature(uint64_t feature)
{
	return feature == FEATURE_BUILD_IDS || feature == FEATURE_HOST_NAME ||
	       feature == FEATURE_KERNEL_RELEASE || feature == FEATURE_ARCH ||
	       feature == FEATURE_EVENT_NAMES;
}

void perf_header_add_feature(struct perf_header *header, uint64_t feature, struct bytes bytes)
{
	struct provenance *provenance = header->records->provenance;
	struct modules *modules = &header->records->profile->tasks.points.modules;
	AUTO_FREE char *text = take_text(&(struct reader){ .bytes = bytes });
	struct utsname here = { 0 };

	uname(&here);
	switch (feature) {
	case FEATURE_BUILD_IDS:
		perf_header_add_build_ids(header, bytes);
		break;
	case FEATURE_HOST_NAME:
		provenance->is_other_host = !text_equal(text, here.nodename);
		break;
	case FEATURE_KERNEL_RELEASE:
		provenance->is_other_kernel |= !text_equal(text, here.release);
		break;
	case FEATURE_ARCH:
		provenance->is_other_kernel |= !text_equal(text, here.machine);
		/* Code that has been read has been read for one architecture. */
		if (modules->sites.count == 0)
			modules->arch = registers_arch_named(text);
		break;
	case FEATURE_EVENT_NAMES:
		add_event_names(header, (struct reader){ .bytes = bytes });
		break;
	default:
		break;
	}
}

void perf_header_clear(struct perf_header *header)
{
	for (size_t i = 0; i < header->events.count; i++) {
		free(header->events.items[i]->name);
		free(header->events.items[i]);
	}
	free(header->events.items);
	hash_table_clear(&header->events_by_id);
	strlist_clear(&header->build_ids);
}
