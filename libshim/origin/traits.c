#include "origin/traits.h"

#include "decode/decoders.h"
#include "elf/source_lines.h"
#include "elf/unwind_rows.h"

enum {
	STACK_ALIGNMENT = 16,
	X86_RBX = 3,
	X86_RBP = 6,
	X86_R8 = 8,
	X86_R10 = 10,
	X86_R12 = 12,
};

struct trait_reader {
	const struct verified_file *file;
	const struct eh_frame *unwind;
	const struct decoder *decoder;
	struct unwind_rows rows;
};

/* A compiler gives each function a type and a size. */
static bool has_only_labels(const struct aliases *aliases, struct alias_range range)
{
	for (size_t i = range.first; i < range.first + range.count; i++) {
		if (aliases->symbols.items[i].type != STT_NOTYPE && aliases->symbols.items[i].size)
			return false;
	}
	return range.count != 0;
}

/* Whether they save the register that they were read for. */
static bool saves_register(const struct unwind_rows *rows)
{
	for (size_t i = 0; i < rows->rows.count; i++) {
		if (rows->rows.items[i].frame_pointer.kind != UNWIND_UNCHANGED)
			return true;
	}
	return false;
}

/* Without a frame, only assembly does. */
static bool leaves_the_stack_pointer(const struct trait_reader *reader)
{
	for (size_t i = 0; i < reader->rows.rows.count; i++) {
		if (reader->rows.rows.items[i].cfa_register !=
		    reader->decoder->dwarf_stack_register)
			return true;
	}
	return false;
}

/* gcc leaves the stack unaligned only to call a function of its own that it knows not to mind. */
static bool may_call_unaligned(const struct trait_reader *reader, uint64_t at)
{
	const struct bytes code = image_bytes_at(&reader->file->image, at);
	const struct aliases *aliases = &reader->file->aliases;
	struct instruction call = { .flow = FLOW_INVALID };

	if (code.size)
		reader->decoder->decode(code, &call);

	const uint64_t callee = at + (uint64_t)call.displacement;
	const struct fde *fde =
		call.flow == FLOW_CALL ? eh_frame_find(reader->unwind, callee) : NULL;
	return fde && fde->address == callee &&
	       !has_only_labels(aliases, aliases_at(aliases, callee)) &&
	       !unwind_may_use_register(fde, reader->decoder->dwarf_frame_register);
}

/* A compiler that calls has saved the return address, and has aligned the stack. */
static bool rows_allow_call(const struct trait_reader *reader, const struct unwind_row *row,
			    uint64_t at)
{
	if (reader->decoder->link_register != REGISTER_NONE)
		return row->return_address.kind != UNWIND_UNCHANGED;
	return row->cfa_offset % STACK_ALIGNMENT == 0 || may_call_unaligned(reader, at);
}

/* Its offset from the CFA, which is negative; or 0 if it is not saved on the stack. */
static int32_t find_slot(const struct trait_reader *reader, const struct fde *fde, int reg)
{
	AUTO(unwind_rows_clear) struct unwind_rows rows = { 0 };

	if (unwind_may_save_register(fde, reg))
		unwind_rows_find(&rows, reader->unwind, fde, reg, fde->address);
	for (size_t i = 0; i < rows.rows.count; i++) {
		if (rows.rows.items[i].frame_pointer.kind == UNWIND_AT_OFFSET)
			return rows.rows.items[i].frame_pointer.offset;
	}
	return 0;
}

static bool moves_stack_before(const struct trait_reader *reader, uint64_t start, uint64_t end)
{
	const struct bytes code =
		bytes_slice(image_bytes_at(&reader->file->image, start), 0, end - start);
	struct instruction instruction = { .flow = FLOW_NEXT };

	for (size_t at = 0; at < code.size && instruction.flow != FLOW_INVALID;
	     at += instruction.length) {
		reader->decoder->decode(bytes_from(code, at), &instruction);
		if (instruction_writes(&instruction) &
		    register_bit(reader->decoder->stack_register))
			return true;
	}
	return false;
}

/* A hook such as mcount keeps the arguments; a compiler that must do so keeps r10 too. */
static bool has_odd_rows(const struct trait_reader *reader, const struct fde *fde, uint64_t call)
{
	if (unwind_is_blank(fde))
		return moves_stack_before(reader, fde->address, call);
	return reader->file->image.arch == ARCH_X86_64 && find_slot(reader, fde, X86_R8) != 0 &&
	       find_slot(reader, fde, X86_R10) == 0;
}

/* gcc and LLVM push rbx last, and mostly align the stack for a call. People seldom do. */
static bool has_usual_rows(const struct trait_reader *reader, const struct finding *finding,
			   const struct fde *fde, const struct unwind_row *row)
{
	if (reader->file->image.arch != ARCH_X86_64)
		return false;

	const int32_t rbx = find_slot(reader, fde, X86_RBX);
	if (rbx == 0)
		return finding->reason == REASON_CALL_WITHOUT_FRAME &&
		       row->cfa_offset % STACK_ALIGNMENT == 0;
	return rbx < find_slot(reader, fde, X86_RBP) && rbx < find_slot(reader, fde, X86_R12);
}

static unsigned traits_without_frame(const struct trait_reader *reader,
				     const struct finding *finding, const struct fde *fde,
				     const struct unwind_row *row)
{
	const bool is_own = finding->at - finding->address < finding->size;

	if (!row || (is_own && fde->address != finding->address) ||
	    leaves_the_stack_pointer(reader))
		return TRAIT_HAND_WRITTEN;
	if (finding->reason != REASON_CALL_WITHOUT_FRAME)
		return saves_register(&reader->rows) ? 0 : TRAIT_HAND_WRITTEN;
	if (!rows_allow_call(reader, row, finding->at))
		return TRAIT_HAND_WRITTEN;
	return has_odd_rows(reader, fde, finding->at) ? TRAIT_ODD_ROWS : 0;
}

/* The rows of a naked function describe no frame, and good assembly describes what it does. */
static bool rows_show_frame(const struct trait_reader *reader, const struct unwind_row *row)
{
	return row && row->frame_pointer.kind != UNWIND_UNCHANGED &&
	       (reader->decoder->unwinds_from_stack ||
		row->cfa_register != reader->decoder->dwarf_stack_register);
}

static bool may_be_self_contained(const struct attribution *attribution)
{
	return !attribution->origin || attribution->guess ||
	       attribution->origin->maker == MAKER_SELF_CONTAINED;
}

static unsigned traits_of_code(struct trait_reader *reader, size_t index,
			       const struct attribution *attribution)
{
	const struct verified_file *file = reader->file;
	const struct finding *finding = &file->verification.findings.items[index];
	const struct fde *fde = eh_frame_find(reader->unwind, finding->at);
	const unsigned no_fde = TRAIT_NO_FDE | (reader->unwind->fdes.count ? 0 : TRAIT_NO_TABLE);

	if (has_only_labels(&file->aliases, file->names[index]))
		return TRAIT_HAND_WRITTEN;
	/* A compiler that sets up a frame keeps it, so the fault is in assembly. */
	if (!fde)
		return no_fde |
		       (finding->has_frame ? TRAIT_HAND_WRITTEN | TRAIT_COMPILERS_FRAME : 0);

	const struct unwind_row *row =
		unwind_rows_find(&reader->rows, reader->unwind, fde,
				 reader->decoder->dwarf_frame_register, finding->at);
	if (finding->has_frame)
		return TRAIT_HAND_WRITTEN |
		       (rows_show_frame(reader, row) ? TRAIT_COMPILERS_FRAME : 0);
	if (row && may_be_self_contained(attribution) && has_usual_rows(reader, finding, fde, row))
		return traits_without_frame(reader, finding, fde, row) | TRAIT_USUAL_ROWS;
	return traits_without_frame(reader, finding, fde, row);
}

static bool needs_traits(const struct finding *finding, const struct attribution *attribution)
{
	const struct origin *origin = attribution->origin;

	return finding->verdict == VERDICT_VIOLATION &&
	       (!origin || attribution->guess ||
		(origin->place != PLACE_TOOLCHAIN && origin->maker != MAKER_ASSEMBLER));
}

static unsigned with_lines(unsigned traits, enum source_kind kind)
{
	if (kind == SOURCE_ASSEMBLY)
		return TRAIT_HAND_WRITTEN;
	return traits | (kind == SOURCE_COMPILED ? TRAIT_LINES : 0) |
	       (kind == SOURCE_NO_LINES ? TRAIT_NO_LINES : 0);
}

void traits_read(const struct verified_file *file, struct origins *origins)
{
	AUTO(source_lines_close) struct source_lines *lines = source_lines_open(&file->image);
	const bool has_lines = image_section_named(&file->image, ".debug_line") != NULL;
	struct trait_reader reader = { .file = file,
				       .unwind = &file->verification.unwind,
				       .decoder = decoder_for(file->image.arch) };

	for (size_t i = 0; i < file->verification.findings.count; i++) {
		const struct finding *finding = &file->verification.findings.items[i];
		unsigned *traits = &origins->of[i].traits;

		if (!needs_traits(finding, &origins->of[i]))
			continue;
		*traits = traits_of_code(&reader, i, &origins->of[i]);
		if (has_lines && (!(*traits & TRAIT_HAND_WRITTEN) || finding->harm))
			*traits = with_lines(
				*traits, source_lines_kind(lines, finding->address, finding->size));
	}
	unwind_rows_clear(&reader.rows);
}
