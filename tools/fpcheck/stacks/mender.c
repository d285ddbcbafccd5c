#include "stacks/mender.h"

#include <stdlib.h>

#include "decode/decoders.h"
#include "stacks/bottom.h"

#define OFF_CHAIN SIZE_MAX

/* A value, or why it is not known. */
struct word {
	uint64_t value;
	enum gap gap;
};

struct walker {
	struct mender *mender;
	struct mending *mending;
	struct modules *modules;
	struct tasks *tasks;
	const struct task *task;
	const struct sample *sample;
	const struct decoder *decoder;
	/* The frame register at each step of the plain walk, as far as the sample tells. */
	struct addresses *links;
	/* The rest is about the outermost frame so far. */
	struct word sp, fp;
	struct word caller_sp;
	bool is_interrupted; /* by the sample or by a signal, and so not at a call */
	size_t link; /* which of the plain walk's links `fp` is, even if its value is not known */
	bool has_left_chain;
	bool is_past_entry;
};

static struct mended_frame *outermost(const struct walker *walker)
{
	return &walker->mending->frames.items[walker->mending->frames.count - 1];
}

static bool is_at_top(const struct walker *walker)
{
	return walker->mending->frames.count == 1;
}

static struct word sampled_register(const struct walker *walker, unsigned reg)
{
	const bool is_known = walker->sample->known_registers & register_bit(reg);

	return (struct word){ walker->sample->registers[reg],
			      is_known ? GAP_NONE : GAP_SHORT_STACK };
}

static struct word load(const struct walker *walker, struct word address)
{
	const uint64_t offset =
		address.value - walker->sample->registers[walker->decoder->stack_register];

	if (address.gap)
		return address;
	if (bytes_hold(walker->sample->stack, offset, WORD_SIZE))
		return (struct word){ load_u64(walker->sample->stack.data + offset), GAP_NONE };
	return (struct word){ 0, (int64_t)offset < 0 ? GAP_NO_LAYOUT : GAP_SHORT_STACK };
}

static struct word plus(struct word word, int64_t amount)
{
	return (struct word){ word.value + (uint64_t)amount, word.gap };
}

/* The location's register plus its offset. Only two registers are followed beyond the top frame. */
static struct word sum_of(const struct walker *walker, struct location location)
{
	struct word base = { 0, GAP_NO_LAYOUT };

	if (location.kind == LOCATION_UNKNOWN)
		return base;
	if (location.reg == walker->decoder->stack_register)
		base = walker->sp;
	else if (location.reg == walker->decoder->frame_register)
		base = walker->fp;
	else if (location.reg == REGISTER_CALLER_STACK)
		base = walker->caller_sp;
	else if (is_at_top(walker))
		base = sampled_register(walker, location.reg);
	return plus(base, location.offset);
}

static struct word value_at(const struct walker *walker, struct location location)
{
	const struct word sum = sum_of(walker, location);

	return location.kind == LOCATION_MEMORY ? plus(load(walker, sum), location.addend) : sum;
}

static struct word record_address(const struct walker *walker, struct word fp)
{
	return plus(fp, walker->decoder->record_offset);
}

static void find_links(struct walker *walker)
{
	for (struct word fp = walker->fp;
	     !fp.gap && walker->links->count < walker->sample->chain.count;
	     fp = load(walker, record_address(walker, fp)))
		ARRAY_PUSH(walker->links, fp.value);
}

static size_t link_of(const struct walker *walker, uint64_t fp)
{
	for (size_t i = 0; i < walker->links->count; i++) {
		if (walker->links->items[i] == fp)
			return i;
	}
	return OFF_CHAIN;
}

/* An unwind row that counts from the stack pointer does not tell, but the registers do. */
static enum frame_record settle_record(const struct walker *walker, const struct layout *layout)
{
	const struct word record = record_address(walker, walker->fp);
	const struct word saved_frame = sum_of(walker, layout->caller_frame);
	const struct word saved_return = sum_of(walker, layout->return_address);

	if (layout->record == RECORD_UNKNOWN || layout->record == RECORD_PRESENT)
		return layout->record;
	if (record.gap || saved_frame.gap || saved_return.gap)
		return layout->record == RECORD_POSSIBLE ? RECORD_UNKNOWN : RECORD_ABSENT;
	return layout->caller_frame.kind == LOCATION_MEMORY && saved_frame.value == record.value &&
			       saved_return.value == record.value + WORD_SIZE
		       ? RECORD_PRESENT
		       : RECORD_ABSENT;
}

/* A second proof, against unwind rows that assembly has got wrong. */
static bool can_be_returned_to(struct point *point)
{
	/* The entry of a goroutine or of a new context is returned to without a call. */
	return point->kind != POINT_PLANTED || point->site->is_entry || bottom_is_at(point);
}

enum arrival {
	BY_CHAIN,
	BY_RECORD, /* as by the chain, but from the copy of the stack */
	BY_MENDING,
	BY_SIGNAL,
};

static struct point *find_caller(const struct walker *walker, uint64_t address,
				 enum arrival arrival)
{
	struct point *point =
		tasks_point(walker->tasks, walker->task,
			    sample_unsigned(address, walker->modules->arch), arrival != BY_SIGNAL);

	return point && (arrival == BY_CHAIN || can_be_returned_to(point)) ? point : NULL;
}

/* Returns false, and adds nothing, if that is no return address. */
static bool add_caller(struct walker *walker, uint64_t address, enum arrival arrival)
{
	struct point *point = find_caller(walker, address, arrival);

	if (!point)
		return false;
	ARRAY_PUSH(
		&walker->mending->frames,
		(struct mended_frame){ .point = point,
				       .address = sample_unsigned(address, walker->modules->arch),
				       .is_mended = arrival >= BY_MENDING });
	walker->is_interrupted = arrival == BY_SIGNAL;
	return true;
}

static void add_rest_of_chain(struct walker *walker)
{
	const struct chain chain = walker->sample->chain;

	while (walker->link != OFF_CHAIN && ++walker->link < chain.count &&
	       add_caller(walker, chain.items[walker->link], BY_CHAIN) &&
	       !bottom_is_at(outermost(walker)->point))
		continue;
}

static void note_gap(struct walker *walker, enum gap gap)
{
	if (walker->is_past_entry)
		return;
	walker->mending->gap = gap;
	outermost(walker)->lacks_caller = true;
}

/* Each step returns whether the walk goes on. */
static bool step_along_chain(struct walker *walker)
{
	const struct chain chain = walker->sample->chain;
	const struct word record = record_address(walker, walker->fp);
	/* On RISC-V the kernel reports the link register in place of the first return address. */
	const struct word stored = load(walker, plus(record, WORD_SIZE));

	if (++walker->link >= chain.count)
		return false;
	walker->sp = walker->caller_sp;
	walker->fp = load(walker, record);
	return add_caller(walker, stored.gap ? chain.items[walker->link] : stored.value, BY_CHAIN);
}

static void add_inferred(struct walker *walker, struct point *point)
{
	if (point)
		ARRAY_PUSH(&walker->mending->frames,
			   (struct mended_frame){ .point = point, .is_mended = true });
}

static struct point *unnamed_caller(const struct walker *walker)
{
	struct mender *mender = walker->mender;

	if (!mender->unnamed)
		mender->unnamed = points_find_named(
			&walker->tasks->points,
			modules_find(walker->modules, &(struct mapping){ .path = UNNAMED_CALLER }),
			NULL);
	return mender->unnamed;
}

/* The plain walk's next frame, if it has one. */
static struct point *next_on_chain(const struct walker *walker)
{
	const struct chain chain = walker->sample->chain;

	return walker->link != OFF_CHAIN && walker->link + 1 < chain.count
		       ? find_caller(walker, chain.items[walker->link + 1], BY_RECORD)
		       : NULL;
}

/* For a return address that is not in the sample. Whatever the plain walk has beyond it stays. */
static bool step_over_gap(struct walker *walker, enum gap gap)
{
	const struct point *next =
		walker->mender->infers && !walker->is_past_entry ? next_on_chain(walker) : NULL;

	if (!next) {
		note_gap(walker, gap);
		add_rest_of_chain(walker);
		return false;
	}

	const struct inference inference =
		inference_find(&walker->mender->inferences, walker->tasks, walker->task,
			       outermost(walker)->point, next);
	if (inference.has_unnamed) {
		walker->mending->gap = GAP_MARKED;
		add_inferred(walker, unnamed_caller(walker));
	}
	add_inferred(walker, inference.between);
	add_inferred(walker, inference.caller);
	walker->mending->is_inferred |= inference.caller != NULL;
	walker->is_past_entry |= inference.caller && inference.caller->site->is_entry;
	walker->caller_sp.gap = gap;
	return step_along_chain(walker);
}

/* Code that cannot be analysed, after a break: its records are followed as the kernel would. */
static bool step_by_record(struct walker *walker)
{
	const struct word record = record_address(walker, walker->fp);
	const struct word address = load(walker, plus(record, WORD_SIZE));
	const bool is_jit = outermost(walker)->point->site->is_jit;

	if (!is_jit)
		note_gap(walker, GAP_NO_LAYOUT);
	if (address.gap || record.value < walker->sp.value ||
	    !add_caller(walker, address.value, is_jit ? BY_MENDING : BY_RECORD)) {
		note_gap(walker, address.gap ? address.gap : GAP_NO_LAYOUT);
		return false;
	}
	walker->sp = (struct word){ record.value + WORD_SIZE, GAP_NO_LAYOUT };
	walker->fp = load(walker, record);
	walker->link = link_of(walker, walker->fp.value);
	return true;
}

static bool step_by_layout(struct walker *walker, const struct layout *layout)
{
	const struct word address = value_at(walker, layout->return_address);
	const struct word sp = walker->caller_sp;
	const struct word fp = value_at(walker, layout->caller_frame);
	const bool keeps_frame_register = point_keeps_frame_register(outermost(walker)->point);

	if (address.gap)
		return step_over_gap(walker, address.gap);
	/* The stack grows down, so a walk that does not go up would never end. */
	if (!walker->is_interrupted && !layout->is_signal_frame && !sp.gap && !walker->sp.gap &&
	    sp.value <= walker->sp.value)
		return step_over_gap(walker, GAP_NO_LAYOUT);
	if (!add_caller(walker, address.value, layout->is_signal_frame ? BY_SIGNAL : BY_MENDING))
		return step_over_gap(walker, GAP_NO_LAYOUT);
	walker->sp = sp;
	walker->fp = fp;
	if (keeps_frame_register)
		return true;
	if (fp.gap) {
		note_gap(walker, fp.gap);
		add_rest_of_chain(walker);
		return false;
	}
	walker->link = link_of(walker, fp.value);
	return true;
}

static enum skip_cause cause_of_skip(const struct walker *walker)
{
	struct site *site = outermost(walker)->point->site;

	if (!walker->is_interrupted)
		return SKIP_FRAMELESS;
	if (site->is_plt)
		return SKIP_PLT;
	if (layouts_verdict(&site->layouts) == VERDICT_FRAMED)
		return SKIP_PROLOGUE;
	return layouts_verdict(&site->layouts) == VERDICT_LEAF ? SKIP_LEAF : SKIP_FRAMELESS;
}

static void note_skip(struct walker *walker)
{
	if (walker->mending->skipper)
		return;
	walker->mending->skipper = outermost(walker)->point->site;
	walker->mending->cause = cause_of_skip(walker);
}

/* Such a function is to its thread what main is to a process. */
static bool is_called_by_starter(const struct walker *walker, const struct layout *layout)
{
	const struct word address = value_at(walker, layout->return_address);

	if (layout->is_signal_frame || cause_of_skip(walker) != SKIP_FRAMELESS)
		return false;
	if (address.gap)
		return walker->mender->infers &&
		       bottom_is_thread_routine(walker->modules, outermost(walker)->point);

	struct point *caller = find_caller(walker, address.value, BY_MENDING);
	return caller && bottom_is_starter(walker->modules, caller);
}

static bool step_without_record(struct walker *walker, const struct layout *layout)
{
	struct mended_frame *frame = outermost(walker);
	const struct word fp = value_at(walker, layout->caller_frame);

	if (is_called_by_starter(walker, layout)) {
		walker->is_past_entry = walker->mending->has_bottom = true;
		walker->mending->walk_lacks_only_starter |=
			!frame->is_mended && !walker->has_left_chain;
	} else {
		frame->breaks_walk = !point_keeps_frame_register(frame->point) &&
				     !layout->is_signal_frame &&
				     (fp.gap || walker->fp.gap || fp.value != walker->fp.value);
		note_skip(walker);
	}
	return step_by_layout(walker, layout);
}

static bool step(struct walker *walker)
{
	struct mending *mending = walker->mending;
	struct point *point = outermost(walker)->point;
	const struct layout *layout = point_layout(point);

	walker->caller_sp = value_at(walker, layout->caller_stack);
	walker->has_left_chain |= walker->link == OFF_CHAIN;

	const enum frame_record record = settle_record(walker, layout);
	if (record == RECORD_UNKNOWN)
		walker->caller_sp.gap = GAP_NO_LAYOUT;
	if (point->site->is_entry || bottom_is_starter(walker->modules, point))
		walker->is_past_entry = mending->has_bottom = true;
	if (bottom_is_at(point))
		return false;
	mending->is_unchecked |=
		is_at_top(walker) && record == RECORD_UNKNOWN && !walker->is_past_entry;
	if (record != RECORD_ABSENT && walker->link != OFF_CHAIN)
		return step_along_chain(walker);
	/* The callers of main are left alone, so that all stacks start alike. */
	if (record != RECORD_PRESENT && walker->is_past_entry)
		return step_over_gap(walker, GAP_NO_LAYOUT);
	if (record == RECORD_UNKNOWN)
		return step_by_record(walker);
	return record == RECORD_PRESENT ? step_by_layout(walker, layout)
					: step_without_record(walker, layout);
}

/*
 * On RISC-V the kernel's chain has the link register, and lacks the first record's return address.
 * Before any call that register names the caller, and afterwards only the function itself.
 */
static bool step_past_link_register(struct walker *walker)
{
	struct point *top = outermost(walker)->point;
	const struct point *linked = next_on_chain(walker);
	const enum frame_record record = point_layout(top)->record;

	if (walker->modules->arch != ARCH_RISCV64 || !walker->mender->infers ||
	    walker->sample->stack.size || !linked || record == RECORD_UNKNOWN ||
	    (record != RECORD_ABSENT && linked->site != top->site))
		return true;

	const bool is_in_prologue =
		record == RECORD_ABSENT && cause_of_skip(walker) == SKIP_PROLOGUE;
	note_skip(walker);
	walker->link++;
	if (linked->site != top->site || is_in_prologue)
		add_caller(walker, walker->sample->chain.items[walker->link], BY_CHAIN);
	walker->is_past_entry = linked->site->is_entry;
	return step_over_gap(walker, GAP_SHORT_STACK);
}

void mender_mend(struct mender *mender, struct tasks *tasks, const struct sample *sample)
{
	struct mending *mending = &mender->mending;
	const struct task *task = tasks_get(tasks, sample->pid);
	struct point *top = sample->chain.count
				    ? tasks_point(tasks, task, sample->chain.items[0], false)
				    : NULL;
	struct walker walker = { .mender = mender,
				 .mending = mending,
				 .modules = &tasks->points.modules,
				 .tasks = tasks,
				 .task = task,
				 .sample = sample,
				 .decoder = decoder_for(tasks->points.modules.arch),
				 .links = &mender->links,
				 .is_interrupted = true };

	*mending = (struct mending){ .frames = mending->frames };
	mending->frames.count = mender->links.count = 0;
	if (!top)
		return;
	ARRAY_PUSH(&mending->frames,
		   (struct mended_frame){ .point = top, .address = sample->chain.items[0] });
	if (!walker.decoder || sample->is_unwound) {
		mending->is_unchecked = !sample->is_unwound;
		add_rest_of_chain(&walker);
		return;
	}
	walker.sp = sampled_register(&walker, walker.decoder->stack_register);
	walker.fp = sampled_register(&walker, walker.decoder->frame_register);
	find_links(&walker);

	/* Each step takes a link, a word of the stack or the link register. */
	size_t steps = sample->chain.count + sample->stack.size / WORD_SIZE + 2;
	for (bool goes_on = step_past_link_register(&walker); goes_on && steps; steps--)
		goes_on = step(&walker);
}

void mender_clear(struct mender *mender)
{
	free(mender->mending.frames.items);
	free(mender->links.items);
	inferences_clear(&mender->inferences);
}
