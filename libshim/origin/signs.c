#include "origin/signs.h"

#include <stdatomic.h>

#include "base/workers.h"
#include "decode/decoders.h"
#include "elf/source_lines.h"
#include "elf/unwind_rows.h"

enum {
	X86_RBX = 3,
	X86_R8 = 8,
	X86_R10 = 10,
	X86_R12 = 12,
	X86_CALL = 0xe8,
	X86_CALL_SIZE = 5,
	X86_INDIRECT = 0xff,
	X86_STACK_ALIGNMENT = 16,
	NEAR_FDES = 8,
	FINDINGS_FOR_A_WORKER = 4096,
	FINDINGS_FOR_A_TASK = 1024,
};

/* By their numbers in DWARF. */
static const struct registers {
	int stack;
	int frame;
} registers[] = {
	[ARCH_X86_64] = { 7, 6 },
	[ARCH_AARCH64] = { 31, 29 },
	[ARCH_RISCV64] = { 2, 8 },
};

/* What the threads share. */
struct sign_search {
	const struct verified_file *file;
	struct origins *origins;
	atomic_size_t next_finding;
};

/* One thread's. */
struct sign_reader {
	const struct verified_file *file;
	const struct eh_frame *unwind;
	struct registers registers;
	struct unwind_rows rows;
	struct unwind_rows other_rows; /* in which another register stands for the frame register */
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

/* Where the rows save their register, from the CFA; or 0 if none does. */
static int32_t saved_at(const struct unwind_rows *rows)
{
	for (size_t i = 0; i < rows->rows.count; i++) {
		if (rows->rows.items[i].frame_pointer.kind == UNWIND_AT_OFFSET)
			return rows->rows.items[i].frame_pointer.offset;
	}
	return 0;
}

/* Without a frame, only assembly does. */
static bool leaves_the_stack_pointer(const struct sign_reader *reader)
{
	for (size_t i = 0; i < reader->rows.rows.count; i++) {
		if (reader->rows.rows.items[i].cfa_register != reader->registers.stack)
			return true;
	}
	return false;
}

/* gcc leaves the stack unaligned only to call a function of its own that it knows not to mind. */
static bool may_call_unaligned(const struct sign_reader *reader, uint64_t at)
{
	const struct image *image = &reader->file->image;
	const struct bytes call = image_bytes_at(image, at);

	if (call.size < X86_CALL_SIZE || call.data[0] != X86_CALL)
		return false;

	const uint64_t callee = at + X86_CALL_SIZE + (uint64_t)(int32_t)load_u32(call.data + 1);
	const struct fde *fde = eh_frame_find(reader->unwind, callee);
	const struct aliases *aliases = &reader->file->aliases;
	return fde && fde->address == callee &&
	       !has_only_labels(aliases, aliases_at(aliases, callee)) &&
	       !unwind_may_use_register(fde, reader->registers.frame);
}

static int32_t find_slot(struct sign_reader *reader, const struct fde *fde, int reg)
{
	reader->other_rows.fde = NULL;
	unwind_rows_find(&reader->other_rows, reader->unwind, fde, reg, fde->address);
	return saved_at(&reader->other_rows);
}

static bool moves_stack_before(const struct image *image, const struct fde *fde, uint64_t end)
{
	const struct decoder *decoder = decoder_for(image->arch);
	const struct bytes code =
		bytes_slice(image_bytes_at(image, fde->address), 0, end - fde->address);
	struct instruction instruction;

	for (size_t offset = 0; offset < code.size; offset += instruction.length) {
		decoder->decode(bytes_from(code, offset), &instruction);
		if (instruction.flow == FLOW_INVALID)
			return false;
		for (unsigned i = 0; instruction.flow == FLOW_NEXT && i < instruction.effect_count;
		     i++) {
			if (instruction.effects[i].kind != EFFECT_STORE &&
			    instruction.effects[i].reg == decoder->stack_register)
				return true;
		}
	}
	return false;
}

/* As mcount does. A compiler that must keep the arguments across a call mostly keeps r10 too. */
static bool saves_only_arguments(struct sign_reader *reader, const struct fde *fde)
{
	return unwind_may_save_register(fde, X86_R8) && find_slot(reader, fde, X86_R8) &&
	       !find_slot(reader, fde, X86_R10);
}

static unsigned signs_of_call(struct sign_reader *reader, const struct fde *fde,
			      const struct unwind_row *row, uint64_t at)
{
	if (reader->file->image.arch != ARCH_X86_64)
		return row->return_address.kind == UNWIND_UNCHANGED ? SIGN_ASSEMBLY : 0;

	const bool is_aligned = row->cfa_offset % X86_STACK_ALIGNMENT == 0;
	if (!is_aligned && !may_call_unaligned(reader, at))
		return SIGN_ASSEMBLY;
	if (saves_only_arguments(reader, fde) ||
	    (unwind_is_blank(fde) && moves_stack_before(&reader->file->image, fde, at)))
		return SIGN_OTHER_HABITS;
	return 0;
}

static bool may_hold_x86_call(const struct image *image, const struct finding *finding)
{
	const struct bytes code =
		bytes_slice(image_bytes_at(image, finding->address), 0, finding->size);

	return !code.data || memchr(code.data, X86_CALL, code.size) ||
	       memchr(code.data, X86_INDIRECT, code.size);
}

/* gcc and LLVM push rbx last, and a leaf takes rbp only after it. People seldom do. */
static unsigned signs_of_x86_saves(struct sign_reader *reader, const struct finding *finding,
				   const struct fde *fde, bool is_order_needed)
{
	if (!is_order_needed && unwind_may_save_register(fde, X86_RBX))
		return 0;

	const int32_t rbx = find_slot(reader, fde, X86_RBX);
	if (rbx == 0)
		return may_hold_x86_call(&reader->file->image, finding) ? 0 : SIGN_ASSEMBLY;
	return rbx < saved_at(&reader->rows) && rbx < find_slot(reader, fde, X86_R12)
		       ? SIGN_COMPILER_SAVES
		       : SIGN_OTHER_HABITS;
}

/* Where violations are many, each mostly has an FDE soon after that of the last. */
static const struct fde *find_fde(const struct sign_reader *reader, uint64_t address)
{
	const struct fde *fdes = reader->unwind->fdes.items;
	const size_t last = reader->rows.fde ? (size_t)(reader->rows.fde - fdes) : 0;

	for (size_t i = last; i < last + NEAR_FDES && i + 1 < reader->unwind->fdes.count; i++) {
		if (address - fdes[i].address < fdes[i].size && address < fdes[i + 1].address)
			return &fdes[i];
	}
	return eh_frame_find(reader->unwind, address);
}

static unsigned signs_of_rows(struct sign_reader *reader, const struct finding *finding,
			      bool is_order_needed)
{
	const struct fde *fde = find_fde(reader, finding->at);

	if (!fde)
		return SIGN_NO_FDE | (reader->unwind->fdes.count ? 0 : SIGN_NO_TABLE);

	const struct unwind_row *row = unwind_rows_find(&reader->rows, reader->unwind, fde,
							reader->registers.frame, finding->at);
	const bool is_own = finding->at - finding->address < finding->size;
	if (!row || (is_own && fde->address != finding->address) ||
	    leaves_the_stack_pointer(reader))
		return SIGN_ASSEMBLY;
	if (finding->reason == REASON_CALL_WITHOUT_FRAME)
		return signs_of_call(reader, fde, row, finding->at);
	if (saved_at(&reader->rows) == 0)
		return SIGN_ASSEMBLY;
	return reader->file->image.arch == ARCH_X86_64
		       ? signs_of_x86_saves(reader, finding, fde, is_order_needed)
		       : 0;
}

static bool needs_signs(const struct sign_search *search, size_t index)
{
	const struct attribution *attribution = &search->origins->of[index];
	const struct origin *origin = attribution->origin;

	if (search->file->verification.findings.items[index].verdict != VERDICT_VIOLATION)
		return false;
	return !origin || attribution->guess ||
	       (origin->place != PLACE_TOOLCHAIN && origin->material != MATERIAL_ASSEMBLY);
}

static unsigned signs_of_code(struct sign_reader *reader, size_t index, const struct origin *origin)
{
	const struct verified_file *file = reader->file;
	const struct finding *finding = &file->verification.findings.items[index];

	/* A compiler that sets up a frame keeps it, so the fault is in inline assembly. */
	if (finding->has_frame || has_only_labels(&file->aliases, file->names[index]))
		return SIGN_ASSEMBLY;
	return signs_of_rows(reader, finding,
			     origin &&
				     (origin->material == MATERIAL_UNMARKED || origin->is_merged));
}

static void read_code(void *context, unsigned worker)
{
	struct sign_search *search = context;
	const size_t count = search->file->verification.findings.count;
	struct attribution *of = search->origins->of;
	struct sign_reader reader = { .file = search->file,
				      .unwind = &search->file->verification.unwind,
				      .registers = registers[search->file->image.arch] };

	(void)worker;
	for (size_t first;
	     (first = atomic_fetch_add(&search->next_finding, FINDINGS_FOR_A_TASK)) < count;) {
		for (size_t i = first; i < count && i < first + FINDINGS_FOR_A_TASK; i++) {
			if (needs_signs(search, i))
				of[i].signs = signs_of_code(&reader, i, of[i].origin);
		}
	}
	unwind_rows_clear(&reader.rows);
	unwind_rows_clear(&reader.other_rows);
}

static void read_lines(const struct sign_search *search)
{
	static const unsigned signs[] = {
		[SOURCE_NOT_READ] = 0,
		[SOURCE_NO_LINES] = SIGN_NO_LINES,
		[SOURCE_ASSEMBLY] = SIGN_ASSEMBLY,
		[SOURCE_COMPILED] = SIGN_LINES,
	};
	AUTO(source_lines_close)
	struct source_lines *lines = source_lines_open(&search->file->image);

	for (size_t i = 0; i < search->file->verification.findings.count; i++) {
		const struct finding *finding = &search->file->verification.findings.items[i];
		unsigned *found = &search->origins->of[i].signs;

		if (needs_signs(search, i) && !(*found & SIGN_ASSEMBLY))
			*found |= signs[source_lines_kind(lines, finding->address, finding->size)];
	}
}

void signs_read(const struct verified_file *file, struct origins *origins)
{
	const size_t count = file->verification.findings.count;
	struct sign_search search = { .file = file, .origins = origins };
	size_t first = 0;

	while (first < count && !needs_signs(&search, first))
		first++;
	if (first == count)
		return;
	workers_run(workers_choose(count / FINDINGS_FOR_A_WORKER, 0), read_code, &search);
	if (image_section_named(&file->image, ".debug_line"))
		read_lines(&search);
}
