/*
 * Holds the filter to the analysis on generated functions. Most have the usual shape with a few
 * odd instructions, stray jumps or wrong unwind rows, since that is where the two could part.
 *
 * usage: generate_functions ARCH PIECES SEED COUNT
 * PIECES is the linked code of a file in ../pieces. Seed N with a count of 1 repeats function N.
 */
#include <dwarf.h>
#include <stdlib.h>

#include "base/mapped_file.h"
#include "decode/decoders.h"
#include "short_cuts.h"

/* As in piece.inc. */
enum kind {
	END,
	PLAIN,
	MOVE_STACK,
	PROLOGUE,
	EPILOGUE,
	BRANCH,
	JUMP,
	CALL,
	INDIRECT_CALL,
	INDIRECT_JUMP,
	RETURN,
	TRAP,
	PADDING,
	ODD,
	KINDS,
};

enum phase {
	ENTERING,
	BODY,
	LEAVING,
	ENDED,
	PHASES,
};

enum {
	MOST_PIECES = 64,
	MOST_ITEMS = 24,
	START = 0x1000,
	NEIGHBOUR_SIZE = 64,
	NEIGHBOURS = 6,
	SUBJECT = START + NEIGHBOURS * NEIGHBOUR_SIZE,
	CODE_SIZE = 2048,
};

static const uint8_t weights[PHASES][KINDS] = {
	[ENTERING] = { [PLAIN] = 6,
		       [PROLOGUE] = 12,
		       [BRANCH] = 4,
		       [JUMP] = 1,
		       [INDIRECT_JUMP] = 1,
		       [RETURN] = 2,
		       [TRAP] = 1 },
	[BODY] = { [PLAIN] = 4,
		   [MOVE_STACK] = 3,
		   [EPILOGUE] = 5,
		   [BRANCH] = 4,
		   [JUMP] = 2,
		   [CALL] = 4,
		   [INDIRECT_CALL] = 1,
		   [INDIRECT_JUMP] = 1,
		   [TRAP] = 1 },
	[LEAVING] = { [PLAIN] = 2,
		      [MOVE_STACK] = 1,
		      [BRANCH] = 1,
		      [JUMP] = 3,
		      [INDIRECT_JUMP] = 1,
		      [RETURN] = 8 },
	[ENDED] = { [END] = 3, [PADDING] = 1 },
};

/* What a jump or a call may lead to. The first is an ordinary function. */
static const struct function neighbours[NEIGHBOURS] = {
	{ .name = "other", .flags = FUNCTION_CALLED | FUNCTION_SIZED },
	{ .name = "other.cold", .flags = FUNCTION_CALLED | FUNCTION_SIZED | FUNCTION_MID_FRAME },
	{ .flags = FUNCTION_PLT | FUNCTION_SIZED },
	{ .name = "__fentry__", .flags = FUNCTION_CALLED | FUNCTION_SIZED },
	{ .name = "runtime.morestack", .flags = FUNCTION_CALLED | FUNCTION_SIZED },
	{ .flags = 0 },
};

/* How the generated one may have been found. The first is the most likely. */
static const struct function findings[] = {
	{ .name = "f", .flags = FUNCTION_CALLED | FUNCTION_SIZED },
	{ .name = "f", .flags = FUNCTION_CALLED | FUNCTION_SIZED | FUNCTION_GLOBAL },
	{ .name = "f", .flags = FUNCTION_CALLED | FUNCTION_SIZED | FUNCTION_GO },
	{ .name = "f.cold", .flags = FUNCTION_CALLED | FUNCTION_SIZED },
	{ .name = "label" },
	{ .flags = FUNCTION_CALLED | FUNCTION_SIZED },
	{ .flags = FUNCTION_CALLED },
	{ .flags = FUNCTION_CALLED | FUNCTION_RUNS_ON },
	{ .flags = 0 },
};

struct item {
	enum kind kind;
	enum phase phase;
	uint32_t offset;
	uint32_t size;
};

static struct {
	struct bytes of_kind[MOST_PIECES];
	unsigned count;
} pieces[KINDS];

static uint64_t random_state;
static unsigned oddness; /* in percent */
static struct item items[MOST_ITEMS + 1];
static unsigned item_count;
static uint8_t code[CODE_SIZE];
static uint8_t *const subject_code = code + (SUBJECT - START);

static unsigned below(size_t limit)
{
	random_state += 0x9e3779b97f4a7c15;

	uint64_t mixed = (random_state ^ random_state >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return (unsigned)((mixed >> 32) % limit);
}

static bool is_odd(void)
{
	return below(100) < oddness;
}

static void read_pieces(struct bytes table)
{
	for (struct reader reader = { .bytes = table };;) {
		const uint64_t kind = reader_number(&reader, 2);

		if (kind == END)
			return;
		if (kind >= KINDS || pieces[kind].count == MOST_PIECES)
			abort();
		pieces[kind].of_kind[pieces[kind].count++] =
			reader_take(&reader, reader_number(&reader, 2));
	}
}

static enum kind choose_kind(enum phase phase)
{
	if (is_odd())
		return below(3) ? ODD : 1 + below(KINDS - 1);
	for (;;) {
		const enum kind kind = below(KINDS);

		if (below(12) < weights[phase][kind])
			return kind;
	}
}

static enum phase phase_after(enum phase phase, enum kind kind)
{
	if (kind == JUMP || kind == INDIRECT_JUMP || kind == RETURN || kind == TRAP)
		return ENDED;
	if (kind == CALL && below(8) == 0)
		return ENDED;
	return kind == PROLOGUE ? BODY : kind == EPILOGUE ? LEAVING : phase;
}

static uint32_t lay_out(enum phase phase)
{
	const unsigned wanted = 1 + below(MOST_ITEMS * 2 / 3);
	bool has_body = false;
	uint32_t size = 0;

	for (item_count = 0; item_count < MOST_ITEMS && (item_count < wanted || phase != ENDED);) {
		const enum kind kind = choose_kind(phase);

		has_body |= phase == BODY;
		if (kind == END) {
			phase = has_body && below(6) ? BODY : ENTERING;
			continue;
		}

		const struct bytes piece = pieces[kind].of_kind[below(pieces[kind].count)];
		memcpy(subject_code + size, piece.data, piece.size);
		items[item_count++] = (struct item){ kind, phase, size, (uint32_t)piece.size };
		size += (uint32_t)piece.size;
		phase = phase_after(phase, kind);
	}
	return size;
}

/* From the start of the function. */
static int32_t choose_target(const struct item *from, uint32_t size)
{
	const int32_t other = START - SUBJECT;

	if (is_odd() && below(2))
		return (int32_t)below(size + 1);
	if (is_odd())
		return below(8) ? other + (int32_t)(below(NEIGHBOURS) * NEIGHBOUR_SIZE +
						    below(2) * 32)
				: other - NEIGHBOUR_SIZE;
	if (from->kind == CALL || (from->phase != BODY && below(3) == 0))
		return other;
	for (unsigned tries = 0; tries < 20; tries++) {
		const struct item *to = &items[below(item_count)];

		if (to->phase != ENDED && (to->phase == BODY) == (from->phase == BODY))
			return (int32_t)to->offset;
	}
	return other + NEIGHBOUR_SIZE;
}

static uint32_t bits(uint32_t value, unsigned low, unsigned count, unsigned place)
{
	return (value >> low & ((1U << count) - 1)) << place;
}

static void aim(enum arch arch, const struct item *item, int32_t target)
{
	uint8_t *const field = subject_code + item->offset + item->size - 4;
	const uint32_t by = (uint32_t)target - item->offset;
	uint32_t word = load_u32(field);

	if (arch == ARCH_X86_64)
		word = by - item->size;
	else if (arch == ARCH_AARCH64)
		word |= item->kind == BRANCH ? bits(by, 2, 19, 5) : bits(by, 2, 26, 0);
	else if (item->kind == BRANCH)
		word |= bits(by, 12, 1, 31) | bits(by, 5, 6, 25) | bits(by, 1, 4, 8) |
			bits(by, 11, 1, 7);
	else
		word |= bits(by, 20, 1, 31) | bits(by, 1, 10, 21) | bits(by, 11, 1, 20) |
			bits(by, 12, 8, 12);
	for (unsigned i = 0; i < 4; i++)
		field[i] = (uint8_t)(word >> 8 * i);
}

/* One row for each item. The FDE may also stay blank. */
static struct bytes describe(const struct decoder *decoder, const struct cie *cie)
{
	static uint8_t rows[MOST_ITEMS * 8];
	const uint8_t frame = decoder->dwarf_frame_register;
	const uint8_t link = (uint8_t)cie->return_column;
	const uint8_t pushed = decoder->link_register == REGISTER_NONE ? 8 : 0;
	const unsigned count = below(8) ? item_count : 0;

	for (unsigned i = 0; i < count; i++) {
		const uint8_t advance = DW_CFA_advance_loc | items[i].size;
		const uint8_t framed[8] = { DW_CFA_def_cfa,
					    frame,
					    16 + decoder->record_offset,
					    DW_CFA_offset | frame,
					    2,
					    DW_CFA_offset | link,
					    1,
					    advance };
		const uint8_t frameless[8] = { DW_CFA_def_cfa,
					       decoder->dwarf_stack_register,
					       pushed + (is_odd() ? 16 : 0),
					       DW_CFA_restore | frame,
					       DW_CFA_restore | link,
					       DW_CFA_nop,
					       DW_CFA_nop,
					       advance };

		memcpy(rows + i * sizeof(framed),
		       (items[i].phase == BODY) != is_odd() ? framed : frameless, sizeof(framed));
	}
	return (struct bytes){ rows, count * sizeof(rows) / MOST_ITEMS };
}

static void generate(struct program *program, struct function *function, uint64_t seed)
{
	static const unsigned oddnesses[] = { 0, 3, 6, 12, 25 };
	struct fde *fde = &program->unwind.fdes.items[0];

	random_state = seed * 0xd1342543de82ef95;
	oddness = oddnesses[below(ARRAY_SIZE(oddnesses))];
	*function = findings[below(2) ? 0 : below(ARRAY_SIZE(findings))];

	const bool is_cold = below(10) == 0;
	function->address = SUBJECT;
	function->size = lay_out(is_cold ? BODY : ENTERING);
	for (const struct item *item = items; item < items + item_count; item++) {
		if (item->kind == BRANCH || item->kind == JUMP || item->kind == CALL)
			aim(program->image->arch, item, choose_target(item, function->size));
	}
	if (is_odd())
		subject_code[below(function->size)] = (uint8_t)below(256);
	*fde = (struct fde){ SUBJECT, describe(program->decoder, &program->unwind.cies.items[0]),
			     function->size, 0 };
	if ((function->flags & FUNCTION_SIZED) ? below(3) : is_odd()) {
		function->fde = fde;
		function->flags |= is_cold != is_odd() ? FUNCTION_MID_FRAME : 0;
	}
}

static void print_function(const struct function *function, uint64_t seed)
{
	printf("  seed %" PRIu64 ", name %s, flags %#x, code", seed,
	       function->name ? function->name : "none", function->flags);
	for (uint32_t i = 0; i < function->size; i++)
		printf(" %02x", subject_code[i]);
	printf("\n  rows");
	for (size_t i = 0; function->fde && i < function->fde->instructions.size; i++)
		printf(" %02x", function->fde->instructions.data[i]);
	printf("\n");
}

static struct tally compare(enum arch arch, uint64_t first, uint64_t count)
{
	const struct decoder *decoder = decoder_for(arch);
	const bool calls_push = decoder->link_register == REGISTER_NONE;
	const uint8_t first_row[] = { DW_CFA_def_cfa, decoder->dwarf_stack_register, 8 * calls_push,
				      DW_CFA_offset | 16, 1 };
	const struct image image = { .bytes = { code, sizeof(code) },
				     .arch = arch,
				     .type = ET_DYN };
	struct code_range range = { START, image.bytes, ".text", 0 };
	struct cie cie = { .instructions = { first_row, calls_push ? 5 : 3 },
			   .code_factor = 1,
			   .data_factor = -8,
			   .return_column = calls_push ? 16 : decoder->link_register };
	struct fde fde;
	struct function functions[NEIGHBOURS + 1];
	struct program program = { .image = &image,
				   .decoder = decoder,
				   .code = { .ranges = { &range, 1, 1 } },
				   .unwind = { .cies = { &cie, 1, 1 }, .fdes = { &fde, 1, 1 } },
				   .relocations.symbols.image = &image,
				   .list.functions = { .items = functions,
						       .count = NEIGHBOURS + 1 } };
	struct tally tally = { 0 };

	for (unsigned i = 0; i < NEIGHBOURS; i++) {
		functions[i] = neighbours[i];
		functions[i].address = START + i * NEIGHBOUR_SIZE;
		functions[i].size = NEIGHBOUR_SIZE;
	}
	for (uint64_t seed = first; seed < first + count; seed++) {
		generate(&program, &functions[NEIGHBOURS], seed);
		if (!short_cuts_agree(&program, &functions[NEIGHBOURS], "generated", &tally))
			print_function(&functions[NEIGHBOURS], seed);
	}
	return tally;
}

int main(int argc, char **argv)
{
	static const char *const names[] = {
		[ARCH_X86_64] = "x86_64", [ARCH_AARCH64] = "aarch64", [ARCH_RISCV64] = "riscv64"
	};
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file table = { 0 };

	for (enum arch arch = ARCH_X86_64; argc == 5 && arch < ARRAY_SIZE(names); arch++) {
		if (strcmp(argv[1], names[arch]) != 0 || !mapped_file_open(&table, argv[2], &error))
			continue;
		read_pieces(table.bytes);
		return tally_print(
			compare(arch, strtoull(argv[3], NULL, 10), strtoull(argv[4], NULL, 10)));
	}
	fprintf(stderr, "usage: generate_functions ARCH PIECES SEED COUNT\n");
	return 2;
}
