#include "pprof/original.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/path.h"
#include "base/text.h"

/*
 * The mappings may be of many processes, and overlap. So each gets a span of one made-up process,
 * and the first span holds the locations that have no mapping.
 */
enum {
	SPAN_BITS = 34,
	MOST_MAPPINGS = 10000,
	PROCESS = 1,
};

#define SPAN_SIZE (UINT64_C(1) << SPAN_BITS)

struct feeder {
	struct original *original;
	const Pprof__Profile *message;
	struct profile *profile;
	struct task *task;
	/* Each id leads to its item's place in the message's array. */
	struct hash_table mappings, locations, functions;
	size_t counted;
	struct addresses chain;
	size_t kernel_depth; /* how many locations of the sample come before that chain */
};

static const char *text_at(const Pprof__Profile *message, int64_t index)
{
	return (uint64_t)index < message->n_strings ? message->strings[index] : "";
}

static uint64_t span_of(size_t index)
{
	return (index + 2) << SPAN_BITS;
}

const Pprof__Mapping *original_place_of(const struct original *original, const struct point *point,
					uint64_t *address)
{
	const uint64_t index = (point->mapped_at >> SPAN_BITS) - 2;

	if (index >= original->message->n_mappings)
		return NULL;
	*address = original->message->mappings[index]->start + point->mapped_at % SPAN_SIZE;
	return original->message->mappings[index];
}

static void read_tables(struct feeder *feeder)
{
	const Pprof__Profile *message = feeder->message;

	for (size_t i = 0; i < message->n_locations; i++)
		*hash_table_place(&feeder->locations, HASH_KEY(message->locations[i]->id)) =
			&message->locations[i];
	for (size_t i = 0; i < message->n_functions; i++)
		*hash_table_place(&feeder->functions, HASH_KEY(message->functions[i]->id)) =
			&message->functions[i];
	profile_map(feeder->profile, &(struct mapping){ SPAN_SIZE, 2 * SPAN_SIZE,
							.path = "[unknown]", .pid = PROCESS });
	for (size_t i = 0; i < message->n_mappings; i++) {
		const Pprof__Mapping *mapping = message->mappings[i];
		const char *build_id = text_at(message, mapping->build_id);
		const char *path = text_at(message, mapping->path);
		/* Some profilers put an id of their own there. */
		const bool is_gnu = build_id[0] && !build_id[strspn(build_id, "0123456789abcdef")];

		*hash_table_place(&feeder->mappings, HASH_KEY(mapping->id)) = &message->mappings[i];
		profile_map(feeder->profile,
			    &(struct mapping){ .address = span_of(i),
					       .end = span_of(i + 1),
					       .offset = mapping->offset,
					       .path = path[0] ? path : "[unknown]",
					       .build_id = is_gnu ? build_id : NULL,
					       .pid = PROCESS });
	}
}

static const char *name_of(const struct feeder *feeder, const Pprof__Location *location)
{
	Pprof__Function *const *function =
		location->n_lines
			? hash_table_get(
				  &feeder->functions,
				  HASH_KEY(location->lines[location->n_lines - 1]->function_id))
			: NULL;

	return function ? text_at(feeder->message, (*function)->name) : "";
}

/* Most profilers give the byte before a return address, and some the address itself. */
static uint64_t place_location(struct feeder *feeder, Pprof__Location *const *location,
			       bool is_return)
{
	struct tasks *tasks = &feeder->profile->tasks;
	const size_t index = (size_t)(location - feeder->message->locations);
	Pprof__Mapping *const *mapping =
		hash_table_get(&feeder->mappings, HASH_KEY((*location)->mapping_id));
	const uint64_t distance = mapping ? (*location)->address - (*mapping)->start : 0;
	const bool is_mapped =
		mapping && (*location)->address < (*mapping)->end && distance < SPAN_SIZE;
	uint64_t address =
		is_return +
		(is_mapped ? span_of((size_t)(mapping - feeder->message->mappings)) + distance
			   : SPAN_SIZE + index);
	struct point *point = tasks_point(tasks, feeder->task, address, is_return);

	if (point->kind == POINT_PLANTED) {
		struct point *itself = tasks_point(tasks, feeder->task, address - 1, true);

		if (itself && itself->kind != POINT_PLANTED) {
			point = itself;
			address--;
		}
	}

	const char *name = name_of(feeder, *location);
	if (!point->site->is_function && !point->site->name && name[0]) {
		point->site = points_find_named(&tasks->points, point->site->module, name)->site;
		point->site->is_entry = point->site->is_main = text_equal(name, "main");
	}
	feeder->original->points[index] = point;
	return address;
}

static bool read_chain(struct feeder *feeder, const Pprof__Sample *sample, struct error *error)
{
	feeder->chain.count = feeder->kernel_depth = 0;
	if (sample->n_values != feeder->message->n_value_types)
		return FAIL(error, "it is damaged: a sample has the wrong number of values");
	for (size_t i = 0; i < sample->n_location_ids; i++) {
		Pprof__Location *const *location =
			hash_table_get(&feeder->locations, HASH_KEY(sample->location_ids[i]));

		if (!location)
			return FAIL(error, "it is damaged: it lacks the location %" PRIu64,
				    sample->location_ids[i]);
		if (feeder->chain.count == 0 && (*location)->address > INT64_MAX)
			feeder->kernel_depth++;
		else
			ARRAY_PUSH(&feeder->chain,
				   place_location(feeder, location, feeder->chain.count != 0));
	}
	return true;
}

static struct point *point_at(const struct feeder *feeder, size_t depth)
{
	return tasks_point(&feeder->profile->tasks, feeder->task, feeder->chain.items[depth],
			   depth != 0);
}

static bool is_go(const struct point *point)
{
	return point->site->layouts.function &&
	       (point->site->layouts.function->flags & FUNCTION_GO);
}

/*
 * Nothing in the format says how the stacks were walked. After a function without a record, an
 * unwinder has its direct caller, and a walk by frame pointers has it only in a recursion.
 */
static bool find_method(struct feeder *feeder, struct error *error)
{
	AUTO(hash_table_clear) struct hash_table met = { 0 };
	size_t votes[ANSWER_YES + 1] = { 0 };
	bool has_go = false;

	for (size_t i = 0; i < feeder->message->n_samples; i++) {
		if (!read_chain(feeder, feeder->message->samples[i], error))
			return false;
		for (size_t depth = 0; depth + 1 < feeder->chain.count; depth++) {
			struct point *callee = point_at(feeder, depth);
			const struct point *next = point_at(feeder, depth + 1);

			has_go |= is_go(callee);
			if (point_layout(callee)->record == RECORD_ABSENT &&
			    !callee->site->is_entry &&
			    hash_table_add(&met, HASH_KEY(callee->site->number, next->number)))
				votes[inference_is_adjacent(&feeder->profile->tasks, feeder->task,
							    callee, next)]++;
		}
	}
	feeder->original->is_unwound = votes[ANSWER_YES] + has_go > votes[ANSWER_NO];
	return true;
}

static const char *label_of(const struct feeder *feeder, const Pprof__Sample *sample,
			    const char *const *keys, const char *otherwise)
{
	for (size_t i = 0; i < sample->n_labels; i++) {
		if (sample->labels[i]->text &&
		    text_is_any(text_at(feeder->message, sample->labels[i]->key), keys))
			return text_at(feeder->message, sample->labels[i]->text);
	}
	return otherwise;
}

static void feed(struct feeder *feeder, size_t index)
{
	const Pprof__Profile *message = feeder->message;
	const Pprof__Sample *own = message->samples[index];
	const struct mending *mending = &feeder->profile->mender.mending;
	const char *program =
		message->n_mappings ? path_base(text_at(message, message->mappings[0]->path)) : "";
	const char *command =
		label_of(feeder, own, TEXTS("process", "comm"), program[0] ? program : "[unknown]");
	const int64_t count = own->values[feeder->counted];

	/* Go leaves out runtime.goexit, the bottom of each of its stacks. A zero says the same. */
	if (feeder->original->is_unwound && feeder->chain.count &&
	    is_go(point_at(feeder, feeder->chain.count - 1)))
		ARRAY_PUSH(&feeder->chain, 0);
	tasks_rename(&feeder->profile->tasks, PROCESS, command);
	tasks_name_thread(
		&feeder->profile->tasks, PROCESS, 0,
		label_of(feeder, own, TEXTS("thread", "thread_name", "thread.name"), command));
	profile_sample(feeder->profile,
		       &(struct sample){ .pid = PROCESS,
					 .count = count > 0 ? (uint64_t)count : 0,
					 .is_in_kernel = feeder->kernel_depth != 0,
					 .chain = { feeder->chain.items, feeder->chain.count },
					 .is_unwound = feeder->original->is_unwound });
	for (size_t i = 0, before = feeder->kernel_depth; i < mending->frames.count; i++) {
		if (mending->frames.items[i].is_mended)
			ARRAY_PUSH(&feeder->original->insertions,
				   (struct insertion){ index, before,
						       mending->frames.items[i].point });
		else
			before++;
	}
}

static bool check(const Pprof__Profile *message, struct error *error)
{
	bool has_addresses = false;

	if (!message || message->n_value_types == 0 || message->n_strings == 0 ||
	    message->strings[0][0])
		return FAIL(error, "it is neither a perf.data nor a whole pprof profile");
	if (message->n_mappings > MOST_MAPPINGS)
		return FAIL(error, "it has more than the limit of %d mappings", MOST_MAPPINGS);
	for (size_t i = 0; i < message->n_locations; i++)
		has_addresses |= message->locations[i]->address != 0;
	return has_addresses || message->n_samples == 0 ||
	       FAIL(error, "it has no addresses, so nothing says where its samples were taken");
}

static bool check_total(const struct feeder *feeder, struct error *error)
{
	int64_t total = 0;

	for (size_t i = 0; i < feeder->message->n_samples; i++) {
		const Pprof__Sample *sample = feeder->message->samples[i];

		if (feeder->counted < sample->n_values &&
		    __builtin_add_overflow(total, MAX(sample->values[feeder->counted], 0), &total))
			return FAIL(error, "it is damaged: its values add up to more than 63 bits");
	}
	return true;
}

static bool choose_value(struct feeder *feeder, const char *type, struct error *error)
{
	const Pprof__Profile *message = feeder->message;

	for (size_t i = 0; i < message->n_value_types; i++) {
		const Pprof__ValueType *value = message->value_types[i];

		feeder->counted = i;
		if (text_equal(text_at(message, type ? value->name : value->unit),
			       type ? type : "count"))
			return true;
	}
	return !type || FAIL(error, "it has no sample type %s", type);
}

bool original_read(struct original *original, struct bytes bytes, const char *type,
		   struct profile *profile, struct provenance *provenance, struct error *error)
{
	const Pprof__Profile *message = original->message =
		pprof__profile__unpack(NULL, bytes.size, bytes.data);
	struct feeder feeder = { .original = original,
				 .message = message,
				 .profile = profile,
				 .task = tasks_get(&profile->tasks, PROCESS) };

	if (!check(message, error) || !choose_value(&feeder, type, error) ||
	    !check_total(&feeder, error))
		return false;
	/* It does not name its machine, and so neither its kernel. */
	provenance->is_other_kernel = true;
	original->points = memory_new(message->n_locations, sizeof(*original->points));
	original->counted = text_at(message, message->value_types[feeder.counted]->name);
	read_tables(&feeder);

	const bool is_whole = find_method(&feeder, error);
	for (size_t i = 0;
	     i < message->n_samples && read_chain(&feeder, message->samples[i], error); i++)
		feed(&feeder, i);
	hash_table_clear(&feeder.mappings);
	hash_table_clear(&feeder.locations);
	hash_table_clear(&feeder.functions);
	free(feeder.chain.items);
	return is_whole;
}

void original_clear(struct original *original)
{
	if (original->message)
		pprof__profile__free_unpacked(original->message, NULL);
	free(original->insertions.items);
	free(original->points);
}
