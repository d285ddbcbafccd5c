#include "unwind/proof/wording.h"

#include <inttypes.h>

#include "base/text.h"
#include "decode/description.h"

const char *standing_name(enum standing standing)
{
	static const char *const names[STANDING_COUNT] = {
		[STANDING_PROVED] = "proved",
		[STANDING_WRONG] = "wrong",
		[STANDING_MISSING] = "missing",
		[STANDING_UNDECIDED] = "undecided",
	};

	return names[standing];
}

const char *doubt_text(enum doubt doubt)
{
	static const char *const texts[] = {
		[DOUBT_NONE] = "",
		[DOUBT_EXPRESSION] =
			"the row has an expression or a register that is not understood",
		[DOUBT_OPCODE] = "the entry has an operation that is not known",
		[DOUBT_UNFOLLOWED] = "the row depends on a value that cannot be followed",
		[DOUBT_OTHER_STACK] = "the function switches to another stack",
		[DOUBT_UNDECODABLE] = "an instruction cannot be decoded",
		[DOUBT_UNPROVEN_PATH] =
			"the row does not fit, but nothing shows that this path runs",
		[DOUBT_NO_ROW] = "the entry has no row for its first instruction",
		[DOUBT_NO_CODE] = "the entry does not lie within the code",
		[DOUBT_OVERLAP] = "the entry overlaps another",
		[DOUBT_TOO_LARGE] = "the function is too large or too tangled to follow",
	};

	return texts[doubt];
}

char *location_text(const struct abi *abi, struct location location)
{
	if (location.kind == LOCATION_UNKNOWN)
		return text_copy("?");

	AUTO_FREE char *reg = location.reg == REGISTER_CALLER_STACK
				      ? text_copy("CFA")
				      : abi_column_name(abi, location.reg);
	AUTO_FREE char *sum =
		location.offset ? text_format("%s%+" PRId32, reg, location.offset) : text_copy(reg);
	if (location.kind == LOCATION_SUM)
		return text_copy(sum);
	return location.addend ? text_format("[%s]%+" PRId32, sum, location.addend)
			       : text_format("[%s]", sum);
}

/* gas takes x86 registers only with their sign. */
static char *operand_text(const struct abi *abi, unsigned column)
{
	AUTO_FREE char *name = abi_column_name(abi, column);

	return text_format("%s%s", abi->decoder->link_register == REGISTER_NONE ? "%" : "", name);
}

/* NULL where only an expression would do. */
static char *cfa_directive(const struct abi *abi, struct location said, struct location truth)
{
	if (truth.kind != LOCATION_SUM)
		return NULL;
	if (said.kind == LOCATION_SUM && said.reg == truth.reg)
		return text_format(".cfi_def_cfa_offset %" PRId32, truth.offset);

	AUTO_FREE char *reg = operand_text(abi, truth.reg);
	return text_format(".cfi_def_cfa %s, %" PRId32, reg, truth.offset);
}

static char *register_directive(const struct abi *abi, unsigned column, struct location truth)
{
	const unsigned own = column == COLUMN_RETURN ? abi->decoder->link_register : column;
	AUTO_FREE char *reg = operand_text(abi, column);

	if (truth.kind == LOCATION_UNKNOWN)
		return text_format(".cfi_undefined %s", reg);
	if (truth.kind == LOCATION_MEMORY)
		return truth.reg == REGISTER_CALLER_STACK
			       ? text_format(".cfi_offset %s, %" PRId32, reg, truth.offset)
			       : NULL;
	if (truth.reg == own || truth.reg == REGISTER_CALLER_STACK)
		return text_format(".cfi_restore %s", reg);

	AUTO_FREE char *holder = operand_text(abi, truth.reg);
	return text_format(".cfi_register %s, %s", reg, holder);
}

static char *place_text(const struct abi *abi, unsigned column, struct location location)
{
	AUTO_FREE char *place = location_text(abi, location);

	if (location.kind == LOCATION_UNKNOWN)
		return text_copy(column == COLUMN_CFA ? "at no fixed distance from any register"
						      : "lost");
	if (column == COLUMN_CFA)
		return text_copy(place);
	return text_format("%s %s", location.kind == LOCATION_MEMORY ? "at" : "in", place);
}

char *subject_text(const struct abi *abi, unsigned column)
{
	if (column >= COLUMN_CFA)
		return text_copy(column == COLUMN_CFA ? "the CFA" : "the return address");

	AUTO_FREE char *name = abi_column_name(abi, column);
	return text_format("the caller's %s", name);
}

static char *difference_text(const struct abi *abi, const struct difference *difference)
{
	const unsigned column = difference->column;

	if (difference->is_about_signature)
		return text_format("the row says that the return address is %s, but it is%s; add "
				   "`.cfi_negate_ra_state`",
				   difference->is_signed ? "not signed" : "signed",
				   difference->is_signed ? "" : " not");

	AUTO_FREE char *subject = subject_text(abi, column);
	AUTO_FREE char *said = place_text(abi, column, difference->said);
	AUTO_FREE char *truth = place_text(abi, column, difference->truth);
	AUTO_FREE char *directive =
		column == COLUMN_CFA ? cfa_directive(abi, difference->said, difference->truth)
				     : register_directive(abi, column, difference->truth);
	AUTO_FREE char *advice =
		directive ? text_format("add `%s`", directive)
		: difference->truth.kind
			? text_copy("describe that with `.cfi_escape`")
			: text_copy("copy the stack pointer first, and name the copy in "
				    "`.cfi_def_cfa_register`");
	return text_format("the row says that %s is %s, but it is %s; %s", subject, said, truth,
			   advice);
}

char *instruction_text(const struct program *program, uint64_t address)
{
	const struct instruction instruction = program_decode(program, address);
	const struct bytes code = code_map_bytes(&program->code, address);
	AUTO(strlist_clear) struct strlist phrases = { 0 };
	char *text = text_copy("");

	for (size_t i = 0; i < instruction.length && i < code.size; i++)
		text_replace(&text, text_format("%s%02x", text, code.data[i]));
	describe_effects(program->decoder, &instruction, &phrases);
	if (describe_flow(instruction.flow))
		strlist_add(&phrases, describe_flow(instruction.flow));
	for (size_t i = 0; i < phrases.count; i++)
		text_replace(&text, text_format("%s%s%s%s", text, i ? "; " : " (", phrases.items[i],
						i + 1 == phrases.count ? ")" : ""));
	return text;
}

char *conclusion_text(const struct program *program, const struct conclusion *conclusion)
{
	if (conclusion->standing == STANDING_MISSING)
		return text_copy("it moves the stack or calls, and has no unwind entry; describe "
				 "it between `.cfi_startproc` and `.cfi_endproc`");
	if (conclusion->standing != STANDING_WRONG)
		return text_copy(doubt_text(conclusion->doubt));

	AUTO_FREE char *difference =
		difference_text(abi_for(program->image->arch), &conclusion->difference);
	AUTO_FREE char *instruction = instruction_text(
		program, conclusion->is_in_call ? conclusion->at : conclusion->previous);
	const char *when = conclusion->is_in_call                   ? "during"
			   : conclusion->previous == conclusion->at ? "before"
								    : "after";

	return text_format("%s%s instruction %s %s",
			   conclusion->footing == FOOTING_ROW ? "by the rows before it, " : "",
			   when, instruction, difference);
}
