#include "stacks/mender.h"

#include "decode/decoders.h"

#include <stdlib.h>

enum {
	/* Above these, AArch64 keeps the signature of a return address. */
	ADDRESS_BITS = 48,
};

#define OFF_CHAIN SIZE_MAX

/* A value, or why it is not known. */
struct word {
	uint64_t value;
	enum gap gap;
};

struct walker {
	struct mending *mending;
	struct tasks *tasks;
	const struct task *task;
	const struct sample *sample;
	const struct decoder *decoder;
	/* The frame register at each step of the plain walk, as far as the sample tells. */
	ARRAY_OF(uint64_t) links;
	/* The rest is about the outermost frame so far. */
	struct word sp, fp;
	struct word caller_sp;
	bool is_interrupted; /* by the sample or by a signal, and so not at a call */
	size_t link; /* which of the plain walk's links `fp` is, even if its value is not known */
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
	return (struct word){ walker->sample->registers[reg],
			      walker->sample->has_registers ? GAP_NONE : GAP_SHORT_STACK };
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
	     !fp.gap && walker->links.count < walker->sample->chain_length;
	     fp = load(walker, record_address(walker, fp)))
		ARRAY_PUSH(&walker->links, fp.value);
}

static size_t link_of(const struct walker *walker, uint64_t fp)
{
	for (size_t i = 0; i < walker->links.count; i++) {
		if (walker->links.items[i] == fp)
			return i;
	}
	return OFF_CHAIN;
}

static struct layout layout_of_outermost(const struct walker *walker)
{
	const struct spot spot = outermost(walker)->spot;

	if (!spot.site->layouts.function)
		return (struct layout){ .record = RECORD_UNKNOWN };
	return walker->is_interrupted ? layouts_at(&spot.site->layouts, spot.address)
				      : layouts_at_return(&spot.site->layouts, spot.address + 1);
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
static bool can_be_returned_to(struct spot call)
{
	struct layouts *layouts = &call.site->layouts;

	/* The entry of a goroutine or of a new context is returned to without a call. */
	return !layouts->function || call.site->is_entry ||
	       layouts_can_return_to(layouts, call.address + 1);
}

enum arrival {
	BY_CHAIN,
	BY_MENDING,
	BY_SIGNAL,
};

/* Returns false, and adds nothing, if that is no return address. */
static bool add_caller(struct walker *walker, uint64_t address, enum arrival arrival)
{
	if (walker->tasks->modules.arch == ARCH_AARCH64)
		address &= (UINT64_C(1) << ADDRESS_BITS) - 1;

	const struct spot spot = (arrival == BY_SIGNAL ? tasks_spot : tasks_call_spot)(
		walker->tasks, walker->task, address);
	if (!spot.site || (arrival == BY_MENDING && !can_be_returned_to(spot)))
		return false;
	ARRAY_PUSH(&walker->mending->frames,
		   (struct mended_frame){
			   .spot = spot, .address = address, .is_mended = arrival != BY_CHAIN });
	walker->is_interrupted = arrival == BY_SIGNAL;
	return true;
}

static void add_rest_of_chain(struct walker *walker)
{
	const struct sample *sample = walker->sample;

	while (walker->link != OFF_CHAIN && ++walker->link < sample->chain_length &&
	       add_caller(walker, sample->chain[walker->link], BY_CHAIN))
		continue;
}

/* Ends the mending. Whatever the plain walk has beyond this frame is as good as before. */
static bool give_up(struct walker *walker, enum gap gap)
{
	if (!walker->is_past_entry) {
		walker->mending->gap = gap;
		outermost(walker)->lacks_caller = true;
	}
	add_rest_of_chain(walker);
	return false;
}

/* Each step returns whether the walk goes on. */
static bool step_along_chain(struct walker *walker)
{
	const struct word record = record_address(walker, walker->fp);
	/* On RISC-V the kernel reports the link register in place of the first return address. */
	const struct word stored = load(walker, plus(record, WORD_SIZE));

	if (++walker->link >= walker->sample->chain_length)
		return false;
	walker->sp = walker->caller_sp;
	walker->fp = load(walker, record);
	return add_caller(walker, stored.gap ? walker->sample->chain[walker->link] : stored.value,
			  BY_CHAIN);
}

static bool step_by_layout(struct walker *walker, const struct layout *layout)
{
	const struct word address = value_at(walker, layout->return_address);
	const struct word sp = walker->caller_sp;
	const struct word fp = value_at(walker, layout->caller_frame);
	const bool keeps_frame_register =
		layout->caller_frame.kind == LOCATION_SUM &&
		layout->caller_frame.reg == walker->decoder->frame_register;

	if (address.gap)
		return give_up(walker, address.gap);
	/* The stack grows down, so a walk that does not go up would never end. */
	if (!walker->is_interrupted && !layout->is_signal_frame && !sp.gap && !walker->sp.gap &&
	    sp.value <= walker->sp.value)
		return give_up(walker, GAP_NO_LAYOUT);
	if (!add_caller(walker, address.value, layout->is_signal_frame ? BY_SIGNAL : BY_MENDING))
		return give_up(walker, GAP_NO_LAYOUT);
	walker->sp = sp;
	walker->fp = fp;
	if (keeps_frame_register)
		return true;
	if (fp.gap)
		return give_up(walker, fp.gap);
	walker->link = link_of(walker, fp.value);
	return true;
}

static enum skip_cause cause_of_skip(const struct walker *walker)
{
	struct layouts *layouts = &outermost(walker)->spot.site->layouts;

	if (!walker->is_interrupted)
		return SKIP_FRAMELESS;
	if (outermost(walker)->spot.site->is_plt)
		return SKIP_PLT;
	if (layouts_verdict(layouts) == VERDICT_FRAMED)
		return SKIP_PROLOGUE;
	return layouts_verdict(layouts) == VERDICT_LEAF ? SKIP_LEAF : SKIP_FRAMELESS;
}

static bool step(struct walker *walker)
{
	struct mending *mending = walker->mending;
	struct site *site = outermost(walker)->spot.site;
	const struct layout layout = layout_of_outermost(walker);

	walker->caller_sp = value_at(walker, layout.caller_stack);

	const enum frame_record record = settle_record(walker, &layout);
	if (record == RECORD_UNKNOWN)
		walker->caller_sp.gap = GAP_NO_LAYOUT;
	walker->is_past_entry |= site->is_entry;
	mending->is_unchecked |= is_at_top(walker) && record == RECORD_UNKNOWN && !site->is_entry;
	if (record != RECORD_ABSENT && walker->link != OFF_CHAIN)
		return step_along_chain(walker);
	/* The callers of main are left alone, so that all stacks start alike. */
	if (record == RECORD_UNKNOWN || (record == RECORD_ABSENT && walker->is_past_entry))
		return give_up(walker, GAP_NO_LAYOUT);
	if (!mending->skipper) {
		mending->skipper = site;
		mending->cause = cause_of_skip(walker);
	}
	return step_by_layout(walker, &layout);
}

void mend_sample(struct mending *mending, struct tasks *tasks, const struct sample *sample)
{
	struct walker walker = { .mending = mending,
				 .tasks = tasks,
				 .task = tasks_get(tasks, sample->pid),
				 .sample = sample,
				 .decoder = decoder_for(tasks->modules.arch),
				 .is_interrupted = true };
	const struct spot top = tasks_spot(tasks, walker.task, sample->chain[0]);
	/* Each frame takes a link, a word of the stack or the link register. */
	const size_t most_frames = sample->chain_length + sample->stack.size / WORD_SIZE + 2;

	*mending = (struct mending){ .frames = mending->frames };
	mending->frames.count = 0;
	if (!top.site)
		return;
	ARRAY_PUSH(&mending->frames,
		   (struct mended_frame){ .spot = top, .address = sample->chain[0] });
	if (!walker.decoder) {
		mending->is_unchecked = true;
		add_rest_of_chain(&walker);
		return;
	}
	walker.sp = sampled_register(&walker, walker.decoder->stack_register);
	walker.fp = sampled_register(&walker, walker.decoder->frame_register);
	find_links(&walker);
	while (mending->frames.count < most_frames && step(&walker))
		continue;
	free(walker.links.items);
}
