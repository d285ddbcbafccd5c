#include "unwind/proof/contents.h"

#include <stdlib.h>

#include "unwind/location.h"

enum {
	LEAST_LASTING_CONSTANT = 2048,
	/* Pointers into the stack leave the rest of the room to the caller's values. */
	MOST_STORED_POINTERS = 12,
	/* A saved stack pointer is taken within so many bytes of the CFA. */
	NEAR_CFA = 64,
	/* In x86-64 Linux's ucontext_t. */
	CONTEXT_STACK = 160,
	CONTEXT_RETURN = 168,
};

static const struct term data = { TERM_DATA, 0 };
static const struct term lost = { TERM_LOST, 0 };

static void scramble(struct contents *contents, uint64_t mask)
{
	contents->kept &= ~mask;
	contents->known &= ~mask;
	contents->lost &= ~mask;
	contents->vague &= ~mask;
}

void contents_set(struct contents *contents, unsigned reg, struct term term)
{
	const uint64_t bit = column_bit(reg);

	scramble(contents, bit);
	if (term.base == TERM_DATA)
		return;
	if (term_equal(term, term_of_caller(reg))) {
		contents->kept |= bit;
	} else if (term.base == TERM_LOST) {
		contents->lost |= bit;
	} else if (reg < REGISTER_NONE) {
		contents->known |= bit;
		contents->terms[reg] = term;
	}
}

/* Forgets what is stored at that base from `low` to below `high`. Returns whether there was any. */
static bool forget_stored(struct contents *contents, uint32_t base, int64_t low, int64_t high)
{
	const uint32_t count = contents->stored_count;

	for (uint32_t i = count; i-- > 0;) {
		const struct term address = contents->stored[i].address;

		if (address.offset < high && address.offset >= low && address.base == base)
			contents->stored[i] = contents->stored[--contents->stored_count];
	}
	return contents->stored_count != count;
}

static bool is_callers(struct term term)
{
	return term.base >= TERM_CALLER && term.base < TERM_CFA;
}

void contents_store(struct contents *contents, struct term address, struct term content)
{
	if (term_is_stack(address) && contents->stored_count < MOST_STORED)
		contents->stored[contents->stored_count++] = (struct stored){ address, content };
	else if (is_callers(content))
		contents->hidden |= column_bit(content.base - TERM_CALLER);
}

static bool has_return_address(const struct contents *contents)
{
	for (uint64_t rest = contents->known; rest; rest &= rest - 1) {
		if (contents->terms[first_column(rest)].base == TERM_CALLER + COLUMN_RETURN)
			return true;
	}
	return false;
}

/* Returns what has changed: also the column whose saved value `reg` destroys, if not its own. */
static uint64_t store(struct contents *contents, struct term address, unsigned reg)
{
	const struct term content = contents_get(contents, reg);
	const struct term *old = term_is_stack(address) ? contents_find(contents, address) : NULL;
	const unsigned victim = old && is_callers(*old) ? old->base - TERM_CALLER : reg;
	const uint64_t changed = (old ? STORED_BIT : 0) | (victim != reg ? column_bit(victim) : 0);

	/* As __builtin_eh_return() does, the function chooses where it returns to. */
	if (victim == COLUMN_RETURN && !has_return_address(contents))
		contents->hidden |= column_bit(COLUMN_RETURN);
	if (old)
		forget_stored(contents, address.base, address.offset, (int64_t)address.offset + 1);
	if (is_callers(content) ||
	    (content.base == TERM_CFA && contents->stored_count < MOST_STORED_POINTERS &&
	     (address.base != TERM_CFA || content.offset >= -NEAR_CFA)))
		contents_store(contents, address, content);
	return changed;
}

static struct term load(const struct contents *contents, struct term address)
{
	const struct term *found = term_is_stack(address) ? contents_find(contents, address) : NULL;

	if (found)
		return *found;
	/* At an unknown distance from the CFA, it may be any of the slots. */
	return address.base > TERM_CFA || address.base == TERM_LOST ? lost : data;
}

void contents_enter(struct contents *contents, const struct abi *abi)
{
	const struct decoder *decoder = abi->decoder;
	const bool pushes = decoder->link_register == REGISTER_NONE;
	const struct term stack = { TERM_CFA, pushes ? -WORD_SIZE : 0 };

	memset(contents, 0, offsetof(struct contents, stored));
	contents->kept = abi->preserved;
	contents_set(contents, decoder->stack_register, stack);
	if (pushes)
		contents_store(contents, stack, term_of_caller(COLUMN_RETURN));
	else
		contents_set(contents, decoder->link_register, term_of_caller(COLUMN_RETURN));
}

void contents_enter_from_signal(struct contents *contents, const struct abi *abi)
{
	static const uint8_t offsets[] = { [3] = 128, [5] = 120, [12] = 72, 80, 88, 96 };
	const struct term context = term_fresh(0, FRESH_VARYING);

	memset(contents, 0, offsetof(struct contents, stored));
	contents_set(contents, abi->decoder->stack_register, context);
	contents_store(contents, term_plus(context, CONTEXT_STACK), (struct term){ TERM_CFA, 0 });
	contents_store(contents, term_plus(context, CONTEXT_RETURN), term_of_caller(COLUMN_RETURN));
	for (unsigned reg = 0; reg < sizeof(offsets); reg++) {
		if (offsets[reg])
			contents_store(contents, term_plus(context, offsets[reg]),
				       term_of_caller(reg));
	}
}

bool contents_are_balanced(const struct contents *contents, const struct abi *abi)
{
	const struct decoder *decoder = abi->decoder;

	return term_equal(contents->terms[decoder->stack_register],
			  (struct term){ TERM_CFA, decoder->link_register == REGISTER_NONE
							   ? -WORD_SIZE
							   : 0 });
}

/* In a loop an instruction makes its point anew, and what was said of the last one is void. */
static struct term make_fresh(struct contents *contents, uint32_t offset, enum freshness kind)
{
	const struct term fresh = term_fresh(offset, kind);

	forget_stored(contents, fresh.base, INT32_MIN, INT64_MAX);
	for (uint64_t rest = contents->known; rest; rest &= rest - 1) {
		if (contents->terms[first_column(rest)].base == fresh.base)
			contents_set(contents, first_column(rest), lost);
	}
	return fresh;
}

static struct term combine(struct contents *contents, unsigned stack, const struct effect *effect,
			   uint32_t offset)
{
	const struct term left = contents_get(contents, effect->base);
	const struct term right = contents_get(contents, effect->index);
	const bool adds = effect->kind == EFFECT_ADD;

	if (right.base == TERM_CONSTANT)
		return term_plus(left, adds ? right.offset : -(int64_t)right.offset);
	if (left.base == TERM_CONSTANT && adds)
		return term_plus(right, left.offset);
	if (term_is_stack(left) == term_is_stack(right))
		return left.base == TERM_LOST ? lost : data;
	if (effect->index == REGISTER_NONE)
		return make_fresh(contents, offset, FRESH_VARYING);
	/* An address in an array is not worth a point of its own. */
	if (effect->reg != stack)
		return data;
	return right.base == TERM_DATA && !(contents->vague >> effect->index & 1)
		       ? make_fresh(contents, offset, FRESH_VARYING)
		       : lost;
}

static struct term compute(struct contents *contents, unsigned stack, const struct effect *effect,
			   uint32_t offset)
{
	const struct term base = contents_get(contents, effect->base);

	switch ((enum effect_kind)effect->kind) {
	case EFFECT_ADD_CONSTANT:
		return term_plus(base, effect->offset);
	case EFFECT_LOAD:
		return load(contents, term_plus(base, effect->offset));
	case EFFECT_CONSTANT:
		return (struct term){ TERM_CONSTANT, effect->offset };
	case EFFECT_ADD:
	case EFFECT_SUBTRACT:
		return combine(contents, stack, effect, offset);
	case EFFECT_SHIFT_LEFT:
		if (base.base == TERM_CONSTANT && base.offset >= 0 && effect->offset < 31 &&
		    base.offset <= INT32_MAX >> effect->offset)
			return (struct term){ TERM_CONSTANT, base.offset << effect->offset };
		break;
	case EFFECT_ADDRESS:
	case EFFECT_STORE:
		break;
	}
	return data;
}

/* A store through any other pointer would hit a slot only on a path that overruns an array. */
static uint64_t apply_store(struct contents *contents, const struct decoder *decoder,
			    const struct effect *effect)
{
	const struct term content = contents_get(contents, effect->reg);
	const struct term address = term_plus(contents_get(contents, effect->base), effect->offset);

	if (effect->base == decoder->stack_register || effect->base == decoder->frame_register)
		return store(contents, address, effect->reg);
	if (is_callers(content) && !contents_find(contents, address))
		contents_store(contents, address, content);
	return 0;
}

static uint64_t apply_effects(struct contents *contents, const struct abi *abi,
			      const struct effect *effects, unsigned count, uint32_t offset)
{
	uint64_t changed = 0;

	for (const struct effect *effect = effects; effect < effects + count; effect++) {
		if (effect->kind == EFFECT_STORE) {
			changed |= apply_store(contents, abi->decoder, effect);
			continue;
		}

		const bool is_vague = effect->kind == EFFECT_LOAD ||
				      (effect->index != REGISTER_NONE &&
				       (contents->known &
					(column_bit(effect->base) | column_bit(effect->index)))) ||
				      (contents->vague >> effect->base & 1);
		contents_set(contents, effect->reg,
			     compute(contents, abi->decoder->stack_register, effect, offset));
		contents->vague |= (uint64_t)is_vague << effect->reg;
		changed |= column_bit(effect->reg);
	}
	return changed;
}

/* The stack pointer always has a term, and what it has left behind may be overwritten. */
static void settle_stack(struct contents *contents, const struct abi *abi, uint32_t offset)
{
	const unsigned reg = abi->decoder->stack_register;
	const struct term stack = contents_get(contents, reg);

	if (term_is_stack(stack))
		forget_stored(contents, stack.base, INT32_MIN,
			      (int64_t)stack.offset - abi->red_zone);
	else
		contents_set(
			contents, reg,
			make_fresh(contents, offset,
				   stack.base == TERM_LOST ? FRESH_UNFOLLOWED : FRESH_FOREIGN));
}

static uint64_t apply_signing(struct contents *contents, unsigned link, enum signing signing)
{
	if (contents_get(contents, link).base == TERM_CALLER + COLUMN_RETURN)
		contents->terms[link].offset = signing == SIGNING_SIGNS ? SIGNATURE : 0;
	return column_bit(link);
}

uint64_t contents_apply(struct contents *contents, const struct abi *abi,
			const struct instruction *instruction, const struct refinement *refinement,
			uint32_t offset)
{
	const uint64_t scrambled = instruction->scrambled | refinement->scrambled |
				   (instruction->enters_kernel ? abi->system_writes : 0);
	uint64_t changed = scrambled;

	if (refinement->effect_count)
		changed |= apply_effects(contents, abi, refinement->effects,
					 refinement->effect_count, offset);
	if (instruction->effect_count)
		changed |= apply_effects(contents, abi, instruction->effects,
					 instruction->effect_count, offset);
	scramble(contents, scrambled | column_bit(REGISTER_TEMPORARY));
	if (refinement->signing)
		changed |=
			apply_signing(contents, abi->decoder->link_register, refinement->signing);
	if (changed >> abi->decoder->stack_register & 1)
		settle_stack(contents, abi, offset);
	return changed;
}

uint64_t contents_call(struct contents *contents, const struct abi *abi, unsigned link)
{
	const uint64_t stack_bit = column_bit(abi->decoder->stack_register);
	const struct term stack = contents->terms[abi->decoder->stack_register];
	const uint64_t changed = ~(abi->preserved | stack_bit | STORED_BIT);
	/* A helper with a convention of its own may leave them as they are. */
	const uint64_t doubtful = contents->known & changed & ~column_bit(link);

	scramble(contents, changed);
	contents->lost |= doubtful;
	return forget_stored(contents, stack.base, INT32_MIN, stack.offset) ? changed | STORED_BIT
									    : changed;
}

void contents_forget_small_constants(struct contents *contents)
{
	for (uint64_t rest = contents->known; rest; rest &= rest - 1) {
		const unsigned reg = first_column(rest);

		if (contents->terms[reg].base == TERM_CONSTANT &&
		    llabs(contents->terms[reg].offset) < LEAST_LASTING_CONSTANT) {
			contents->known &= ~column_bit(reg);
			contents->vague |= column_bit(reg);
		}
	}
}

static bool merge_stored(struct contents *contents, const struct contents *other)
{
	const uint32_t count = contents->stored_count;

	if (count <= other->stored_count &&
	    memcmp(contents->stored, other->stored, count * sizeof(struct stored)) == 0)
		return false;
	for (uint32_t i = count; i-- > 0;) {
		const struct term *found = contents_find(other, contents->stored[i].address);

		if (!found || !term_equal(*found, contents->stored[i].content))
			contents->stored[i] = contents->stored[--contents->stored_count];
	}
	return contents->stored_count != count;
}

/* A register that turns from lost to data is no news: nothing was proved with it. */
bool contents_merge(struct contents *contents, const struct contents *other, const struct abi *abi,
		    uint32_t offset)
{
	const unsigned stack = abi->decoder->stack_register;
	const struct term merged = term_fresh(offset, FRESH_MERGED);
	const uint64_t others_known = other->kept | other->known;
	uint64_t differ = contents->kept & ~other->kept;
	uint64_t doubtful = (contents->kept | contents->known | contents->lost) & other->lost;

	doubtful |= contents->lost & others_known;
	for (uint64_t rest = contents->known & ~column_bit(stack); rest; rest &= rest - 1) {
		const unsigned reg = first_column(rest);
		const struct term ours = contents->terms[reg];
		const struct term theirs = contents_get(other, reg);

		if (term_equal(ours, theirs))
			continue;
		differ |= column_bit(reg);
		if (term_is_stack(ours) && term_is_stack(theirs))
			doubtful |= column_bit(reg);
	}
	contents->kept &= ~differ;
	contents->known &= ~differ;
	contents->lost = doubtful;
	contents->vague |= other->vague;
	contents->hidden |= other->hidden;

	const bool moves = !term_equal(contents->terms[stack], other->terms[stack]) &&
			   !term_equal(contents->terms[stack], merged);
	if (moves)
		contents->terms[stack] = merged;
	return merge_stored(contents, other) || differ || moves;
}
