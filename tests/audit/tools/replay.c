/*
 * Mends recorded samples as `fpcheck run` does, and compares each with its true stack. It prints
 * counts as JSON, and on stderr the first samples that did not come out right.
 *
 * usage: replay x86_64|aarch64|riscv64 STACK_BYTES|infer <RECORDING
 *
 * With "infer" it has only the plain walk, as `fpcheck mend` has from `perf record -g`.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "decode/decoders.h"
#include "perf/registers.h"
#include "recording.h"
#include "report/json_writer.h"
#include "stacks/mender.h"

enum {
	MOST_SHOWN = 20,
};

enum count {
	SAMPLES,
	PLAIN_CALLER_RIGHT,
	PLAIN_STACK_RIGHT,
	SKIPPED,
	MISJUDGED, /* `skipped` says otherwise than the true stack */
	CALLER_RIGHT,
	STACK_RIGHT,
	UNMENDED,
	SHORT_STACKS,
	UNCHECKED,
	GUESSED, /* a mended frame is not the true one */
	/* With "infer". These four are of the samples that skip the direct caller and no other. */
	ONE_SKIPPED,
	NAMED,
	MISNAMED,
	MARKED,
	INFERRED_WRONG, /* of all: a function was put where it was not */
	CAUSES,
	COUNTS = CAUSES + SKIP_CAUSE_COUNT,
};

static const char *const count_names[COUNTS] = {
	"samples",
	"plain_caller_right",
	"plain_stack_right",
	"skipped",
	"misjudged",
	"caller_right",
	"stack_right",
	"unmended",
	"short",
	"unchecked",
	"guessed",
	"one_skipped",
	"named",
	"misnamed",
	"marked",
	"inferred_wrong",
	"leaf",
	"prologue",
	"plt",
	"frameless",
};

struct replay {
	struct tasks tasks;
	struct mender mender;
	struct addresses chain;
	size_t stack_bytes;
	size_t counts[COUNTS];
	size_t shown;
};

/* With a NUL after it. */
static void *read_bytes(size_t size)
{
	void *data = memory_new(size + 1, 1);

	if (fread(data, 1, size, stdin) != size) {
		fputs("replay: the recording is cut off\n", stderr);
		exit(2);
	}
	return data;
}

static void take_mapping(struct replay *replay)
{
	AUTO_FREE struct recorded_mapping *recorded = read_bytes(sizeof(*recorded));
	AUTO_FREE char *path = read_bytes(recorded->path_size);

	tasks_map(&replay->tasks, &(struct mapping){ .address = recorded->address,
						     .end = recorded->end,
						     .offset = recorded->offset,
						     .inode = recorded->inode,
						     .path = path,
						     .pid = 0,
						     .made_at = INT64_MAX });
}

static void show(struct replay *replay, const char *what, size_t depth)
{
	const struct mending *mending = &replay->mender.mending;

	if (replay->shown++ >= MOST_SHOWN)
		return;
	fprintf(stderr, "%s at depth %zu:", what, depth);
	for (size_t i = 0; i < mending->frames.count && i <= depth; i++) {
		const struct point *point = mending->frames.items[i].point;

		fprintf(stderr, " %s@%#" PRIx64, point->site->name ? point->site->name : "?",
			point->address);
	}
	fputc('\n', stderr);
}

static void compare(struct replay *replay, const struct sample *sample, const uint64_t *truth,
		    size_t depth)
{
	const struct mending *mending = &replay->mender.mending;
	size_t *counts = replay->counts;
	size_t plain = 0;
	size_t right = 0;

	while (plain < depth && plain + 1 < sample->chain.count &&
	       sample->chain.items[plain + 1] == truth[plain])
		plain++;
	while (right < depth && right + 1 < mending->frames.count &&
	       mending->frames.items[right + 1].address == truth[right])
		right++;

	const bool is_guess = right < depth && right + 1 < mending->frames.count &&
			      mending->frames.items[right + 1].is_mended;
	const bool is_misjudged = (mending->skipper != NULL) != (plain < depth);
	counts[SAMPLES]++;
	counts[PLAIN_CALLER_RIGHT] += plain > 0 || depth == 0;
	counts[PLAIN_STACK_RIGHT] += plain == depth;
	counts[SKIPPED] += mending->skipper != NULL;
	counts[MISJUDGED] += is_misjudged;
	counts[CALLER_RIGHT] += right > 0 || depth == 0;
	counts[STACK_RIGHT] += right == depth;
	counts[UNMENDED] += mending->gap != GAP_NONE;
	counts[SHORT_STACKS] += mending->gap == GAP_SHORT_STACK;
	counts[UNCHECKED] += mending->is_unchecked;
	counts[GUESSED] += is_guess;
	counts[CAUSES + mending->cause] += mending->skipper != NULL;
	if (is_guess || (right < depth && mending->gap != GAP_SHORT_STACK))
		show(replay, is_guess ? "guessed" : "missing", right + 1);
	else if (is_misjudged)
		show(replay, "misjudged", plain + 1);
}

static const struct site *site_of(struct replay *replay, uint64_t return_address)
{
	const struct point *point =
		tasks_point(&replay->tasks, tasks_get(&replay->tasks, 0), return_address, true);

	return point ? point->site : NULL;
}

/* A cold part counts as its function. */
static bool is_same_function(const struct site *a, const struct site *b)
{
	const size_t length = a && a->name ? strlen(a->name) : 0;

	return a == b || (length && b && b->name && strncmp(a->name, b->name, length) == 0 &&
			  text_starts_with(b->name + length, ".cold"));
}

/* Whether the frames are the true ones, where a marked frame stands for any number. */
static bool fits_truth(struct replay *replay, const uint64_t *truth, size_t depth)
{
	const struct mending *mending = &replay->mender.mending;
	size_t next = 0;

	for (size_t i = 1; i < mending->frames.count && next < depth; i++) {
		const struct mended_frame *frame = &mending->frames.items[i];

		if (frame->point == replay->mender.unnamed)
			continue;
		while (frame[-1].point == replay->mender.unnamed && next < depth &&
		       !is_same_function(frame->point->site, site_of(replay, truth[next])))
			next++;
		if (next == depth ||
		    !is_same_function(frame->point->site, site_of(replay, truth[next++])))
			return !frame->is_mended;
	}
	return true;
}

static void compare_names(struct replay *replay, const struct sample *sample, const uint64_t *truth,
			  size_t depth)
{
	const struct mending *mending = &replay->mender.mending;
	const struct chain chain = sample->chain;
	const struct mended_frame *frames = mending->frames.items;
	const bool has_caller = mending->frames.count > 1;
	const bool is_right =
		depth == 0 ||
		(has_caller && is_same_function(frames[1].point->site, site_of(replay, truth[0])));
	const bool is_marked = has_caller && frames[1].point == replay->mender.unnamed;
	const bool fits = fits_truth(replay, truth, depth);
	size_t *counts = replay->counts;
	size_t same = 1;

	/* In a recursion, only the depth shows that one is missing. */
	while (same < depth && same < chain.count && chain.items[same] == truth[same])
		same++;

	const bool skips_one = depth > 1 && same == depth;
	counts[SAMPLES]++;
	counts[PLAIN_CALLER_RIGHT] +=
		depth == 0 ||
		(chain.count > 1 && site_of(replay, chain.items[1]) == site_of(replay, truth[0]));
	counts[CALLER_RIGHT] += is_right;
	counts[ONE_SKIPPED] += skips_one;
	counts[NAMED] += skips_one && is_right;
	counts[MARKED] += skips_one && is_marked;
	counts[MISNAMED] += skips_one && !is_right && !is_marked;
	counts[INFERRED_WRONG] += !fits;
	if (!fits || (skips_one && !is_right))
		show(replay, fits && is_marked ? "marked" : "misnamed", 3);
}

static void take_sample(struct replay *replay)
{
	AUTO_FREE struct recorded_sample *recorded = read_bytes(sizeof(*recorded));
	AUTO_FREE uint64_t *truth = read_bytes(recorded->depth * sizeof(*truth));
	AUTO_FREE uint8_t *stack = read_bytes(recorded->stack_size);
	const enum arch arch = replay->tasks.points.modules.arch;
	struct sample sample = { .known_registers = replay->stack_bytes ? UINT32_MAX : 0,
				 .stack = { stack, recorded->stack_size } };

	memcpy(sample.registers, recorded->registers, sizeof(sample.registers));
	sample_walk_stack(&sample, recorded->instruction, arch, &replay->chain);
	/* As the kernel does. */
	if (arch == ARCH_RISCV64 && replay->mender.infers && sample.chain.count > 1)
		replay->chain.items[1] = sample.registers[decoder_for(arch)->link_register];
	if (sample.stack.size > replay->stack_bytes)
		sample.stack.size = replay->stack_bytes;
	mender_mend(&replay->mender, &replay->tasks, &sample);
	if (replay->mender.infers)
		compare_names(replay, &sample, truth, recorded->depth);
	else
		compare(replay, &sample, truth, recorded->depth);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	struct replay replay = { .tasks.points.modules.arch = registers_arch_named(argv[1]),
				 .mender.infers = text_equal(argv[2], "infer"),
				 .stack_bytes = strtoul(argv[2], NULL, 10) };
	struct json_writer json = { .out = stdout };

	for (uint64_t kind; fread(&kind, sizeof(kind), 1, stdin) == 1;)
		(kind == RECORDED_MAPPING ? take_mapping : take_sample)(&replay);
	json_begin_object(&json, NULL);
	for (enum count count = 0; count < COUNTS; count++)
		json_put_count(&json, count_names[count], replay.counts[count]);
	json_end_object(&json);
	free(replay.chain.items);
	mender_clear(&replay.mender);
	tasks_clear(&replay.tasks);
	return 0;
}
