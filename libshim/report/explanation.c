#include "report/explanation.h"

#include <inttypes.h>

#include "base/strlist.h"
#include "base/text.h"
#include "decode/description.h"
#include "report/demangle.h"
#include "report/escape.h"
#include "report/findings.h"

enum {
	BYTES_WIDTH = 16,
	STACK_WIDTH = 13,
	FRAME_WIDTH = 17,
};

struct writer {
	FILE *out;
	const struct program *program;
	const struct finding *finding;
	const char *separator;
};

static void next_phrase(struct writer *writer)
{
	fputs(writer->separator, writer->out);
	writer->separator = "; ";
}

static void write_flow(struct writer *writer, const struct explained_step *step)
{
	const enum flow flow = step->instruction.flow;
	const uint64_t offset = step->target - writer->finding->address;

	if (!describe_flow(flow))
		return;
	next_phrase(writer);
	fputs(describe_flow(flow), writer->out);
	if (step->callee[0]) {
		putc(' ', writer->out);
		escape_text(writer->out, step->callee);
	} else if ((flow == FLOW_BRANCH || flow == FLOW_JUMP) && offset < writer->finding->size) {
		fprintf(writer->out, " to +0x%" PRIx64, offset);
	}
}

static const char *describe_frame(const struct state *state)
{
	static const char *const texts[] = {
		[FRAME_NONE] = "caller's",         [FRAME_PARTIAL] = "half a record",
		[FRAME_COMPLETE] = "frame record", [FRAME_LENT] = "second record",
		[FRAME_RELOADED] = "reloaded",     [FRAME_FOREIGN] = "data",
		[FRAME_CLEARED] = "zero",
	};

	return state->frame == FRAME_NONE && state_has_saved(state, VALUE_CALLER_FRAME)
		       ? "caller's, saved"
		       : texts[state->frame];
}

static void write_step(struct writer *writer, const struct explained_step *step)
{
	const struct instruction *instruction = &step->instruction;
	const struct value sp = step->before.sp;
	AUTO_FREE char *stack = sp.tag == VALUE_ENTRY_STACK
					? text_format("entry%+" PRId32, sp.offset)
					: text_copy("unknown");
	AUTO(strlist_clear) struct strlist phrases = { 0 };
	const int padding = BYTES_WIDTH - 2 * (int)step->bytes.size;

	fprintf(writer->out, "  +0x%-5" PRIx64 " %-*s%-*s",
		step->address - writer->finding->address, STACK_WIDTH, stack, FRAME_WIDTH,
		describe_frame(&step->before));
	for (size_t i = 0; i < step->bytes.size; i++)
		fprintf(writer->out, "%02x", step->bytes.data[i]);

	AUTO_FREE char *gap = text_format("%*s", padding > 0 ? padding : 1, "");
	writer->separator = gap;
	describe_effects(writer->program->decoder, instruction, &phrases);
	for (size_t i = 0; i < phrases.count; i++) {
		next_phrase(writer);
		fputs(phrases.items[i], writer->out);
	}
	write_flow(writer, step);
	writer->separator = "";
}

static void write_heading(const struct writer *writer, const struct explanation *explanation)
{
	const struct finding *finding = writer->finding;
	const struct decoder *decoder = writer->program->decoder;
	AUTO(strlist_clear) struct strlist name = { 0 };

	strlist_add(&name, finding->name ? finding->name : "");
	demangle_names(&name);
	findings_write_place(writer->out, writer->program->image, name.items[0], finding->address,
			     finding->at);
	fprintf(writer->out, ": %s", verdict_name(finding->verdict));
	if (finding->reason != REASON_NONE)
		fprintf(writer->out, ": %s",
			reason_text(finding->reason, writer->program->image->arch));
	putc('\n', writer->out);
	if (explanation->steps.count == 0)
		return;

	const struct explained_step *first = &explanation->steps.items[0];
	if (first->before.trust >= TRUST_HINTED)
		fputs("  No direct path leads here. The first state is that of an indirect jump, "
		      "or of the unwind tables.\n",
		      writer->out);
	else if (first->address != finding->address ||
		 state_departure(&first->before, false) != DEPARTS_CLEANLY)
		fputs("  Another function jumps here, in the first state.\n", writer->out);
	fprintf(writer->out, "  %-8s %-*s%-*s%-*s%s\n", "offset", STACK_WIDTH,
		decoder->register_names[decoder->stack_register], FRAME_WIDTH,
		decoder->register_names[decoder->frame_register], BYTES_WIDTH, "instruction",
		"effect");
}

void explanation_write(FILE *out, const struct program *program,
		       const struct explanation *explanation, struct source_lines *lines)
{
	const struct finding *finding = &explanation->finding;
	struct writer writer = { out, program, finding, "" };
	struct source_line shown = { 0 };

	write_heading(&writer, explanation);
	for (size_t i = 0; i < explanation->steps.count; i++) {
		const struct explained_step *step = &explanation->steps.items[i];

		findings_write_source_line(out, lines, step->address, &shown);
		write_step(&writer, step);
		if (i + 1 == explanation->steps.count && finding->reason != REASON_NONE)
			fprintf(out, "  <-- %s",
				reason_text(finding->reason, program->image->arch));
		putc('\n', out);
	}
}
