#include "unwind/proof/comparison.h"

enum truth {
	HOLDS,
	FAILS,
	UNFOLLOWED,
	UNREADABLE,
};

static const struct term cfa = { TERM_CFA, 0 };
static const struct location nowhere = { .kind = LOCATION_UNKNOWN };

static struct location in_register(unsigned column)
{
	return column == REGISTER_NONE ? nowhere
				       : (struct location){ LOCATION_SUM, (uint8_t)column, 0, 0 };
}

static struct location location_of_rule(const struct abi *abi, const struct unwind_rule *rule,
					unsigned own_register)
{
	switch (rule->kind) {
	case UNWIND_AT_OFFSET:
		return location_from(LOCATION_MEMORY, REGISTER_CALLER_STACK, rule->offset);
	case UNWIND_UNCHANGED:
		return in_register(own_register);
	case UNWIND_IN_REGISTER:
		return location_from(LOCATION_SUM, abi_column_of_dwarf(abi, rule->reg),
				     rule->offset);
	case UNWIND_AT_FRAME_POINTER:
	case UNWIND_AT_REGISTER:
		return location_from(LOCATION_MEMORY, abi_column_of_dwarf(abi, rule->reg),
				     rule->offset);
	case UNWIND_UNDEFINED:
	case UNWIND_OTHER:
		break;
	}
	return nowhere;
}

static inline struct term sum_of(const struct contents *contents, struct location location)
{
	return term_plus(
		location.reg == REGISTER_CALLER_STACK ? cfa : contents_get(contents, location.reg),
		location.offset);
}

/* Whether a term is certain to be something else than `wanted`, which it does not equal. */
static bool differs(struct term term, struct term wanted)
{
	if (term.base == TERM_LOST)
		return false;
	return !term_is_stack(term) || !term_is_stack(wanted) || term.base == wanted.base ||
	       term_is_fresh(term, FRESH_VARYING) || term_is_fresh(wanted, FRESH_VARYING);
}

static enum truth test_slot(const struct contents *contents, struct term address,
			    struct term wanted)
{
	const struct term *found = contents_find(contents, address);

	if (found)
		return term_equal(*found, wanted) ? HOLDS : FAILS;
	/* Not every pointer that is stored is followed. */
	if (address.base == TERM_LOST || (term_is_stack(wanted) && term_is_stack(address)))
		return UNFOLLOWED;
	/* What lay on the stack before the function started, as a PLT may put there, is not known.
	 */
	if (address.base == TERM_CFA && address.offset >= 0 && contents->stored_count == 0)
		return UNFOLLOWED;
	for (uint32_t i = 0; i < contents->stored_count; i++) {
		if (contents->stored[i].content.base == wanted.base &&
		    !differs(address, contents->stored[i].address))
			return UNFOLLOWED;
	}
	return FAILS;
}

static enum truth test(const struct contents *contents, struct location location,
		       struct term wanted)
{
	if (location.kind == LOCATION_UNKNOWN)
		return UNREADABLE;

	const struct term sum = sum_of(contents, location);
	enum truth truth = HOLDS;
	if (location.kind == LOCATION_MEMORY)
		truth = test_slot(contents, sum, term_plus(wanted, -(int64_t)location.addend));
	else if (!term_equal(sum, wanted))
		truth = differs(sum, wanted) ? FAILS : UNFOLLOWED;
	if (truth != FAILS)
		return truth;
	/* It may have come back by a way that is not followed. */
	if (sum.base == TERM_DATA && (contents->vague >> location.reg & 1) &&
	    (term_is_stack(wanted) || location.kind == LOCATION_MEMORY))
		return UNFOLLOWED;
	/* As libffi does, a function that moves its return address may describe a frame around
	 * that. */
	const unsigned column = term_is_stack(wanted) ? COLUMN_RETURN : wanted.base - TERM_CALLER;
	return contents->hidden >> column & 1 ? UNFOLLOWED : FAILS;
}

/* A point in the stack, from the first of these registers that is at a known distance to it. */
static struct location locate(const struct abi *abi, const struct contents *contents,
			      enum location_kind kind, struct term point, unsigned preferred)
{
	const uint64_t choices[] = { column_bit(preferred),
				     column_bit(abi->decoder->frame_register),
				     column_bit(abi->decoder->stack_register), UINT32_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++) {
		for (uint64_t rest = choices[i] & contents->known; rest; rest &= rest - 1) {
			const struct term term = contents->terms[first_column(rest)];

			if (term.base == point.base)
				return location_from(kind, first_column(rest),
						     (int64_t)point.offset - term.offset);
		}
	}
	return nowhere;
}

static struct location locate_stored(const struct abi *abi, const struct contents *contents,
				     uint32_t base, int32_t *offset)
{
	for (uint32_t i = 0; i < contents->stored_count; i++) {
		const struct stored stored = contents->stored[i];

		if (stored.content.base != base)
			continue;
		*offset = stored.content.offset;
		return stored.address.base == TERM_CFA && base != TERM_CFA
			       ? location_from(LOCATION_MEMORY, REGISTER_CALLER_STACK,
					       stored.address.offset)
			       : locate(abi, contents, LOCATION_MEMORY, stored.address,
					REGISTER_NONE);
	}
	return nowhere;
}

/* Sets `offset` to what has been added to the value there. */
static struct location locate_callers(const struct abi *abi, const struct contents *contents,
				      unsigned column, int32_t *offset)
{
	const struct location slot = locate_stored(abi, contents, TERM_CALLER + column, offset);
	const struct term stack = contents->terms[abi->decoder->stack_register];
	const bool is_popped =
		slot.reg == REGISTER_CALLER_STACK
			? stack.base == TERM_CFA && slot.offset < stack.offset
			: slot.reg == abi->decoder->stack_register && slot.offset < 0;

	if (slot.kind && !(is_popped && (contents->kept >> column & 1)))
		return slot;
	if (contents->kept >> column & 1)
		return in_register(column);
	for (uint64_t rest = contents->known; rest; rest &= rest - 1) {
		const struct term term = contents->terms[first_column(rest)];

		if (term.base == TERM_CALLER + column && first_column(rest) != column) {
			*offset = term.offset;
			return in_register(first_column(rest));
		}
	}
	return nowhere;
}

static struct location locate_cfa(const struct abi *abi, const struct contents *contents,
				  struct location said)
{
	struct location location =
		locate(abi, contents, LOCATION_SUM, cfa, said.kind ? said.reg : REGISTER_NONE);
	int32_t offset = 0;

	if (location.kind &&
	    ((said.kind && location.reg == said.reg) ||
	     location.reg == abi->decoder->stack_register || (abi->preserved >> location.reg & 1)))
		return location;

	/* Unlike any other register, a slot outlasts a call. */
	struct location stored = locate_stored(abi, contents, TERM_CFA, &offset);
	stored.addend = (int32_t) - (int64_t)offset;
	return stored.kind ? stored : location;
}

static void note(struct comparison *comparison, unsigned column, enum truth truth)
{
	if (truth == HOLDS || comparison->is_wrong || (comparison->doubt && truth != FAILS))
		return;
	comparison->column = (uint8_t)column;
	comparison->is_wrong = truth == FAILS;
	comparison->doubt = truth == FAILS        ? DOUBT_NONE
			    : truth == UNREADABLE ? DOUBT_EXPRESSION
						  : DOUBT_UNFOLLOWED;
}

static inline void compare_at(struct comparison *comparison, const struct contents *contents,
			      unsigned column, struct location location, struct term wanted)
{
	comparison->watched |= column_bit(location.reg);
	if (location.kind != LOCATION_SUM || !term_equal(sum_of(contents, location), wanted))
		note(comparison, column, test(contents, location, wanted));
}

/* Nearly every rule is of this kind, and holds. */
static inline bool holds_in_slot(const struct contents *contents, const struct unwind_rule *rule,
				 struct term wanted)
{
	const struct term *found = rule->kind == UNWIND_AT_OFFSET
					   ? contents_find(contents, term_plus(cfa, rule->offset))
					   : NULL;

	return found && term_equal(*found, wanted);
}

static inline void compare_rule(struct comparison *comparison, const struct abi *abi,
				const struct contents *contents, unsigned column,
				const struct unwind_rule *rule)
{
	if (!holds_in_slot(contents, rule, term_of_caller(column)) &&
	    rule->kind != UNWIND_UNDEFINED)
		compare_at(comparison, contents, column, location_of_rule(abi, rule, column),
			   term_of_caller(column));
}

/* A function with a convention of its own destroys registers, and no directive could save them. */
static void compare_unchanged(struct comparison *comparison, const struct abi *abi,
			      const struct entry_rows *rows, const struct contents *contents,
			      uint64_t columns)
{
	int32_t offset = 0;

	comparison->watched |= columns;
	for (uint64_t rest = columns & ~contents->kept; rest; rest &= rest - 1) {
		const unsigned column = first_column(rest);

		if (((rows->mentioned | contents->hidden) >> column & 1) ||
		    locate_callers(abi, contents, column, &offset).kind)
			note(comparison, column,
			     test(contents, in_register(column), term_of_caller(column)));
	}
}

static struct term return_address_of(const struct unwind_row *row)
{
	return term_plus(term_of_caller(COLUMN_RETURN), row->is_signed ? SIGNATURE : 0);
}

struct comparison compare_row(const struct abi *abi, const struct entry_rows *rows,
			      const struct unwind_row *row, const struct contents *contents)
{
	const struct decoder *decoder = abi->decoder;
	struct comparison comparison = { .watched =
						 column_bit(decoder->stack_register) | STORED_BIT };
	const struct unwind_rule *stack_rule = NULL;
	uint64_t unchanged = rows->described;

	/* The stack ends here, so nothing else in the row is used. */
	if (row->return_address.kind == UNWIND_UNDEFINED)
		return comparison;
	compare_at(&comparison, contents, COLUMN_CFA, location_of_cfa(decoder, row), cfa);
	if (comparison.doubt)
		return comparison;

	const bool is_cfa_wrong = comparison.is_wrong;
	if (!holds_in_slot(contents, &row->return_address, return_address_of(row)))
		compare_at(&comparison, contents, COLUMN_RETURN,
			   location_of_rule(abi, &row->return_address, rows->return_register),
			   return_address_of(row));
	if (row->frame_pointer.kind != UNWIND_UNCHANGED) {
		compare_rule(&comparison, abi, contents, decoder->frame_register,
			     &row->frame_pointer);
		unchanged &= ~column_bit(decoder->frame_register);
	}
	for (size_t i = row->first_other; i < row->first_other + row->other_count; i++) {
		const struct unwind_rule *rule = &rows->list.others.items[i];
		const unsigned column = abi_column_of_dwarf(abi, rule->column);

		if (column == decoder->stack_register)
			stack_rule = rule;
		if (unchanged >> column & 1)
			compare_rule(&comparison, abi, contents, column, rule);
		unchanged &= ~column_bit(column);
	}
	compare_unchanged(&comparison, abi, rows, contents, unchanged);
	/* As in longjmp(), the row describes the place that the function will go to. */
	if (stack_rule && is_cfa_wrong && !rows->entry.is_signal_frame)
		return (struct comparison){ comparison.watched, false, DOUBT_OTHER_STACK, 0 };
	if (stack_rule && stack_rule->kind != UNWIND_UNDEFINED)
		compare_at(&comparison, contents, decoder->stack_register,
			   location_of_rule(abi, stack_rule, REGISTER_NONE), cfa);
	return comparison;
}

static const struct unwind_rule *rule_of_column(const struct abi *abi,
						const struct entry_rows *rows,
						const struct unwind_row *row, unsigned column)
{
	static const struct unwind_rule unchanged = { .kind = UNWIND_UNCHANGED };

	if (column == COLUMN_RETURN)
		return &row->return_address;
	if (column == abi->decoder->frame_register)
		return &row->frame_pointer;
	for (size_t i = row->first_other; i < row->first_other + row->other_count; i++) {
		if (abi_column_of_dwarf(abi, rows->list.others.items[i].column) == column)
			return &rows->list.others.items[i];
	}
	return &unchanged;
}

static struct location said_of(const struct abi *abi, const struct entry_rows *rows,
			       const struct unwind_row *row, unsigned column)
{
	return location_of_rule(abi, rule_of_column(abi, rows, row, column),
				column == COLUMN_RETURN ? rows->return_register : column);
}

struct difference locate_column(const struct abi *abi, const struct contents *contents,
				unsigned column)
{
	int32_t offset = 0;
	const struct location truth = column == COLUMN_CFA
					      ? locate_cfa(abi, contents, nowhere)
					      : locate_callers(abi, contents, column, &offset);

	return (struct difference){ .column = (uint8_t)column,
				    .truth = offset == 0 || offset == SIGNATURE ? truth : nowhere };
}

struct difference compare_column(const struct abi *abi, const struct entry_rows *rows,
				 const struct unwind_row *row, const struct contents *contents,
				 unsigned column)
{
	struct difference difference = { .column = (uint8_t)column };
	struct term wanted = term_of_caller(column);

	if (column == COLUMN_CFA) {
		difference.said = location_of_cfa(abi->decoder, row);
		difference.truth = locate_cfa(abi, contents, difference.said);
		return difference;
	}
	difference.said = said_of(abi, rows, row, column);
	if (column == abi->decoder->stack_register) {
		difference.truth = in_register(REGISTER_CALLER_STACK);
		return difference;
	}
	difference.truth = locate_callers(abi, contents, column, &wanted.offset);
	difference.is_signed = column == COLUMN_RETURN && wanted.offset == SIGNATURE;
	if (test(contents, difference.said, wanted) == HOLDS) {
		difference.truth = difference.said;
		difference.is_about_signature =
			column == COLUMN_RETURN && difference.is_signed != row->is_signed;
	}
	return difference;
}

static void assume(struct contents *contents, struct location location, struct term term)
{
	if (location.kind == LOCATION_SUM) {
		contents_set(contents, location.reg, term_plus(term, -(int64_t)location.offset));
	} else if (location.kind == LOCATION_MEMORY) {
		if (!term_is_stack(sum_of(contents, location)))
			contents_set(contents, location.reg,
				     (struct term){ TERM_ASSUMED + location.reg, 0 });
		contents_store(contents, sum_of(contents, location),
			       term_plus(term, -(int64_t)location.addend));
	}
}

void assume_row(const struct abi *abi, const struct entry_rows *rows, const struct unwind_row *row,
		struct contents *contents)
{
	const struct decoder *decoder = abi->decoder;
	const unsigned stack = decoder->stack_register;

	memset(contents, 0, offsetof(struct contents, stored));
	contents->kept = rows->described;
	contents->lost = UINT32_MAX & ~rows->described;
	assume(contents, location_of_cfa(decoder, row), cfa);
	assume(contents, said_of(abi, rows, row, COLUMN_RETURN), return_address_of(row));
	for (uint64_t rest = rows->described & rows->mentioned; rest; rest &= rest - 1) {
		const unsigned column = first_column(rest);
		const struct unwind_rule *rule = rule_of_column(abi, rows, row, column);

		if (rule->kind == UNWIND_UNCHANGED)
			continue;
		if (contents->kept >> column & 1)
			contents_set(contents, column, (struct term){ TERM_LOST, 0 });
		assume(contents, location_of_rule(abi, rule, column), term_of_caller(column));
	}
	if (!term_is_stack(contents_get(contents, stack)))
		contents_set(contents, stack, (struct term){ TERM_ASSUMED + stack, 0 });
}
