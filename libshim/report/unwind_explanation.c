#include "report/unwind_explanation.h"

#include <inttypes.h>

#include "base/text.h"
#include "report/demangle.h"
#include "report/findings.h"
#include "unwind/proof/wording.h"

enum {
	PLACE_WIDTH = 10,
	SIDE_WIDTH = SHOWN_COLUMNS * PLACE_WIDTH + 2,
};

static void write_heading(FILE *out, const struct program *program,
			  const struct conclusion *conclusion)
{
	const struct function *function = function_list_find(&program->list, conclusion->address);
	AUTO(strlist_clear) struct strlist name = { 0 };
	AUTO_FREE char *text = conclusion_text(program, conclusion);

	strlist_add(&name, function && function->name ? function->name : "");
	demangle_names(&name);
	findings_write_place(out, program->image, name.items[0], conclusion->address,
			     conclusion->at);
	fprintf(out, ": %s%s%s\n", standing_name(conclusion->standing), text[0] ? ": " : "", text);
}

static void write_titles(FILE *out, const struct decoder *decoder)
{
	fprintf(out, "  %-8s %-*s%s\n  %-8s ", "", SIDE_WIDTH, "the row says", "the code has",
		"offset");
	for (unsigned side = 0; side < 2; side++)
		fprintf(out, "%-*s%-*s%-*s", PLACE_WIDTH, "CFA", PLACE_WIDTH, "return",
			PLACE_WIDTH + 2, decoder->register_names[decoder->frame_register]);
	fputs("instruction\n", out);
}

static void write_side(FILE *out, const struct abi *abi, const struct proof_step *step,
		       bool is_truth)
{
	for (size_t i = 0; i < SHOWN_COLUMNS; i++) {
		AUTO_FREE char *place = location_text(abi, is_truth ? step->columns[i].truth
								    : step->columns[i].said);

		fprintf(out, "%-*s ", PLACE_WIDTH - 1, place);
	}
	fputs("  ", out);
}

static void write_step(FILE *out, const struct program *program, uint64_t start,
		       const struct proof_step *step)
{
	const struct abi *abi = abi_for(program->image->arch);
	AUTO_FREE char *instruction = instruction_text(program, step->address);

	fprintf(out, "%c +0x%-5" PRIx64 " ", step->footing >= FOOTING_ROW ? '*' : ' ',
		step->address - start);
	write_side(out, abi, step, false);
	write_side(out, abi, step, true);
	fputs(instruction, out);
	if (step->standing == STANDING_WRONG) {
		AUTO_FREE char *subject = subject_text(abi, step->difference.column);

		fprintf(out, "  <-- wrong: %s", subject);
	} else if (step->standing == STANDING_UNDECIDED) {
		fputs("  <-- undecided", out);
	}
	putc('\n', out);
}

void unwind_explanation_write(FILE *out, const struct program *program,
			      const struct conclusion *conclusion, const struct proof_steps *steps,
			      struct source_lines *lines)
{
	struct source_line shown = { 0 };
	bool any_from_row = false;

	write_heading(out, program, conclusion);
	if (steps->count != 0)
		write_titles(out, program->decoder);
	for (size_t i = 0; i < steps->count; i++) {
		findings_write_source_line(out, lines, steps->items[i].address, &shown);
		write_step(out, program, conclusion->address, &steps->items[i]);
		any_from_row |= steps->items[i].footing >= FOOTING_ROW;
	}
	if (any_from_row)
		fputs("* No direct path leads here, so the code is followed from an earlier row.\n",
		      out);
}
