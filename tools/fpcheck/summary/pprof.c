/* The mended stacks as a pprof profile. One that was read as such is written back with them. */
#include "summary/summary.h"

#include <stdlib.h>

#include "pprof/writer.h"
#include "sampled/clock.h"

static void write_original(struct pprof_writer *writer, const struct original *original)
{
	const Pprof__Profile *message = original->message;
	const struct insertion *insertions = original->insertions.items;
	struct addresses ids = { 0 };

	for (size_t i = 0; i < message->n_locations; i++) {
		const struct point *point = original->points[i];

		pprof_writer_add_location(writer, *message->locations[i],
					  point && point->site->name ? point : NULL);
	}
	for (size_t i = 0, next = 0; i < message->n_samples; i++) {
		Pprof__Sample sample = *message->samples[i];

		ids.count = 0;
		for (size_t depth = 0; depth <= sample.n_location_ids; depth++) {
			for (; next < original->insertions.count && insertions[next].sample == i &&
			       insertions[next].before == depth;
			     next++)
				ARRAY_PUSH(&ids,
					   pprof_writer_location(writer, insertions[next].point));
			if (depth < sample.n_location_ids)
				ARRAY_PUSH(&ids, sample.location_ids[depth]);
		}
		sample.location_ids = ids.items;
		sample.n_location_ids = ids.count;
		pprof_writer_add_sample(writer, &sample);
	}
	free(ids.items);
}

static void write_head(struct pprof_writer *writer, const struct source *source)
{
	Pprof__Profile head = PPROF__PROFILE__INIT;
	Pprof__ValueType samples = PPROF__VALUE_TYPE__INIT;
	Pprof__ValueType events = PPROF__VALUE_TYPE__INIT;

	samples.name = pprof_writer_string(writer, "samples");
	samples.unit = pprof_writer_string(writer, "count");
	events.name = pprof_writer_string(writer, source->is_clock ? "cpu" : source->event);
	events.unit = pprof_writer_string(writer, source->is_clock ? "nanoseconds" : "count");
	head.value_types = (Pprof__ValueType *[]){ &samples, &events };
	head.n_value_types = 2;
	head.period_type = &events;
	head.period =
		source->is_clock && source->frequency ? (int64_t)(SECOND / source->frequency) : 0;
	head.started_at = source->started_at;
	head.duration = source->duration;
	pprof_writer_add(writer, &head);
}

/* pprof takes the first mapping for the program's. */
static void write_program(struct pprof_writer *writer, const struct points *points)
{
	for (size_t i = 0; i < points->all.count; i++) {
		const struct module *module = points->all.items[i]->site->module;

		if (module->kind == MODULE_FILE && !strstr(module->path, ".so")) {
			pprof_writer_location(writer, points->all.items[i]);
			return;
		}
	}
}

static void write_stack(struct pprof_writer *writer, const struct stack *stack)
{
	const struct {
		const char *key;
		const char *text;
		int64_t number;
	} facts[] = {
		{ "process", stack->command, 0 },
		{ "pid", NULL, stack->pid },
		{ "thread", stack->thread_name, 0 },
		{ "tid", NULL, stack->thread },
		{ "stack", stack_is_complete(stack) ? "complete" : "incomplete", 0 },
	};
	AUTO_FREE uint64_t *ids = memory_new(stack->frames.count, sizeof(*ids));
	Pprof__Label labels[ARRAY_SIZE(facts)];
	Pprof__Label *pointers[ARRAY_SIZE(facts)];
	Pprof__Sample sample = PPROF__SAMPLE__INIT;

	for (size_t i = 0; i < stack->frames.count; i++)
		ids[i] = pprof_writer_location(writer, stack->frames.items[i].point);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		pprof__label__init(pointers[i] = &labels[i]);
		labels[i].key = pprof_writer_string(writer, facts[i].key);
		labels[i].text = pprof_writer_string(writer, facts[i].text);
		labels[i].number = facts[i].number;
	}
	sample.location_ids = ids;
	sample.n_location_ids = stack->frames.count;
	sample.values = (int64_t[]){ (int64_t)stack->samples, (int64_t)stack->period };
	sample.n_values = 2;
	sample.labels = pointers;
	sample.n_labels = ARRAY_SIZE(facts);
	pprof_writer_add_sample(writer, &sample);
}

void summary_write_pprof(FILE *out, const struct summary *summary)
{
	const struct profile *profile = summary->profile;
	const struct original *original = summary->source->original;
	struct pprof_writer writer;

	pprof_writer_open(&writer, out, &summary->labels, original);
	if (original) {
		write_original(&writer, original);
	} else {
		write_head(&writer, summary->source);
		write_program(&writer, &profile->tasks.points);
		for (size_t i = 0; i < profile->mended.all.count; i++)
			write_stack(&writer, profile->mended.all.items[i]);
	}
	pprof_writer_close(&writer);
}
