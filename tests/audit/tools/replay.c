/*
 * Mends recorded samples as `fpcheck run` does, and compares each with its true stack. It prints
 * counts as JSON, and on stderr the first samples that did not come out right.
 *
 * usage: replay x86_64|aarch64|riscv64 STACK_BYTES <RECORDING
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "decode/decoders.h"
#include "recording.h"
#include "report/json_writer.h"
#include "stacks/mender.h"

enum {
	LONGEST_CHAIN = 127,
	MOST_SHOWN = 20,
};

/* Without the signature that AArch64 may give a return address. */
#define UNSIGNED_PART ((UINT64_C(1) << 48) - 1)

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
	"leaf",
	"prologue",
	"plt",
	"frameless",
};

struct replay {
	struct tasks tasks;
	struct mending mending;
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

/* As the kernel does. */
static size_t follow_frame_pointers(const struct sample *sample, const struct decoder *decoder,
				    uint64_t *chain)
{
	const uint64_t sp = sample->registers[decoder->stack_register];
	uint64_t record = sample->registers[decoder->frame_register] + decoder->record_offset - sp;
	size_t length = 1;

	for (; length < LONGEST_CHAIN && bytes_hold(sample->stack, record, 16); length++) {
		chain[length] = load_u64(sample->stack.data + record + 8) & UNSIGNED_PART;
		record = load_u64(sample->stack.data + record) + decoder->record_offset - sp;
	}
	return length;
}

static void show(struct replay *replay, const char *what, size_t depth)
{
	const struct mending *mending = &replay->mending;

	if (replay->shown++ >= MOST_SHOWN)
		return;
	fprintf(stderr, "%s at depth %zu:", what, depth);
	for (size_t i = 0; i < mending->frames.count && i <= depth; i++) {
		const struct spot spot = mending->frames.items[i].spot;

		fprintf(stderr, " %s@%#" PRIx64, spot.site->name ? spot.site->name : "?",
			spot.address);
	}
	fputc('\n', stderr);
}

static void compare(struct replay *replay, const struct sample *sample, const uint64_t *truth,
		    size_t depth)
{
	const struct mending *mending = &replay->mending;
	size_t *counts = replay->counts;
	size_t plain = 0;
	size_t right = 0;

	while (plain < depth && plain + 1 < sample->chain_length &&
	       sample->chain[plain + 1] == truth[plain])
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

static void take_sample(struct replay *replay)
{
	AUTO_FREE struct recorded_sample *recorded = read_bytes(sizeof(*recorded));
	AUTO_FREE uint64_t *truth = read_bytes(recorded->depth * sizeof(*truth));
	AUTO_FREE uint8_t *stack = read_bytes(recorded->stack_size);
	uint64_t chain[LONGEST_CHAIN] = { recorded->instruction };
	struct sample sample = { .chain = chain,
				 .has_registers = replay->stack_bytes != 0,
				 .stack = { stack, recorded->stack_size } };

	memcpy(sample.registers, recorded->registers, sizeof(sample.registers));
	sample.chain_length =
		follow_frame_pointers(&sample, decoder_for(replay->tasks.modules.arch), chain);
	if (sample.stack.size > replay->stack_bytes)
		sample.stack.size = replay->stack_bytes;
	mend_sample(&replay->mending, &replay->tasks, &sample);
	compare(replay, &sample, truth, recorded->depth);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	struct replay replay = { .tasks.modules.arch = text_equal(argv[1], "x86_64") ? ARCH_X86_64
						       : text_equal(argv[1], "aarch64")
							       ? ARCH_AARCH64
							       : ARCH_RISCV64,
				 .stack_bytes = strtoul(argv[2], NULL, 10) };
	struct json_writer json = { .out = stdout };

	for (uint64_t kind; fread(&kind, sizeof(kind), 1, stdin) == 1;)
		(kind == RECORDED_MAPPING ? take_mapping : take_sample)(&replay);
	json_begin_object(&json, NULL);
	for (enum count count = 0; count < COUNTS; count++)
		json_put_count(&json, count_names[count], replay.counts[count]);
	json_end_object(&json);
	free(replay.mending.frames.items);
	tasks_clear(&replay.tasks);
	return 0;
}
