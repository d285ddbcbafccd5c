#include "elf/eh_frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#include "base/sorted.h"
#include "elf/relocations.h"

enum {
	FORMAT_MASK = 0x0f,
	BASE_MASK = 0x70,
	/* Real ones have a few bytes. Every FDE runs its CIE's, so this keeps the time linear. */
	LONGEST_CIE_PROGRAM = 256,
	USUAL_FDE_SIZE = 32,
};

/* Bytes together with the address at which they are loaded. */
struct placed {
	struct bytes bytes;
	uint64_t address;
};

static uint64_t read_number(struct reader *reader, uint8_t encoding)
{
	static const uint8_t sizes[FORMAT_MASK + 1] = {
		[DW_EH_PE_absptr] = 8, [DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4,
		[DW_EH_PE_udata8] = 8, [DW_EH_PE_sdata2] = 2, [DW_EH_PE_sdata4] = 4,
		[DW_EH_PE_sdata8] = 8,
	};
	const unsigned format = encoding & FORMAT_MASK;
	const bool is_signed = encoding & DW_EH_PE_signed;

	if (format == DW_EH_PE_uleb128 || format == DW_EH_PE_sleb128)
		return reader_leb128(reader, is_signed);
	if (sizes[format] == 0) {
		reader->failed = true;
		return 0;
	}

	const uint64_t number = reader_number(reader, sizes[format]);
	return is_signed ? (uint64_t)sign_extend(number, 8U * sizes[format]) : number;
}

static uint64_t read_pointer(struct reader *reader, uint8_t encoding, uint64_t reader_address)
{
	const uint64_t place = reader_address + reader->offset;
	const uint64_t number = read_number(reader, encoding);

	if ((encoding & BASE_MASK) == DW_EH_PE_pcrel)
		return place + number;
	reader->failed |= (encoding & BASE_MASK) != DW_EH_PE_absptr;
	return number;
}

static struct bytes bytes_between(const uint8_t *start, const uint8_t *end)
{
	return (struct bytes){ start, start && start < end ? (size_t)(end - start) : 0 };
}

static bool add_cie(struct eh_frame *table, const Dwarf_CIE *entry, uint64_t offset)
{
	struct reader data = { .bytes = { entry->augmentation_data,
					  entry->augmentation_data_size } };
	struct cie cie = {
		.offset = offset,
		.instructions =
			bytes_between(entry->initial_instructions, entry->initial_instructions_end),
		.code_factor = entry->code_alignment_factor,
		.data_factor = entry->data_alignment_factor,
		.return_column = entry->return_address_register,
		.has_augmentation_data = entry->augmentation[0] == 'z',
	};

	for (const char *letter = entry->augmentation; *letter; letter++) {
		if (*letter == 'R')
			cie.pointer_encoding = (uint8_t)reader_number(&data, 1);
		else if (*letter == 'L')
			reader_number(&data, 1);
		else if (*letter == 'P')
			read_number(&data, (uint8_t)reader_number(&data, 1));
		else if (*letter == 'S')
			cie.signal_frame = true;
		cie.has_landing_pads |= *letter == 'L';
	}
	/* Zig fills the room that it keeps for later with a CIE of no-ops, which names no column.
	 */
	table->is_by_zig |= cie.return_column == 0;
	while (cie.instructions.size > LONGEST_CIE_PROGRAM &&
	       cie.instructions.data[cie.instructions.size - 1] == DW_CFA_nop)
		cie.instructions.size--;
	ARRAY_PUSH(&table->cies, cie);
	return !data.failed && cie.instructions.size <= LONGEST_CIE_PROGRAM;
}

static bool add_fde(struct eh_frame *table, const Dwarf_FDE *entry, struct placed section)
{
	const size_t index = COUNT_BELOW(&table->cies, entry->CIE_pointer);

	if (index == table->cies.count || table->cies.items[index].offset != entry->CIE_pointer)
		return false;

	const struct cie *cie = &table->cies.items[index];
	struct reader reader = { .bytes = bytes_between(entry->start, entry->end) };
	const uint64_t place = section.address + (uint64_t)(entry->start - section.bytes.data);
	const uint64_t address = read_pointer(&reader, cie->pointer_encoding, place);
	const uint64_t size = read_number(&reader, cie->pointer_encoding);

	if (cie->has_augmentation_data)
		reader_take(&reader, reader_leb128(&reader, false));
	if (size != 0 && size <= INT32_MAX)
		ARRAY_PUSH(&table->fdes,
			   (struct fde){ address, bytes_from(reader.bytes, reader.offset),
					 (uint32_t)size, (uint32_t)index });
	return !reader.failed;
}

/* Without section headers, the table is found as an unwinder finds it. */
static struct placed locate_by_segment(const struct image *image)
{
	const GElf_Phdr *segment = image_segment_of_type(image, PT_GNU_EH_FRAME);

	if (!segment)
		return (struct placed){ 0 };

	struct reader header = { .bytes = image_bytes_at(image, segment->p_vaddr) };
	const uint8_t encoding = (uint8_t)(reader_number(&header, 4) >> 8);
	const uint64_t address = read_pointer(&header, encoding, segment->p_vaddr);
	return header.failed ? (struct placed){ 0 }
			     : (struct placed){ image_bytes_at(image, address), address };
}

static struct placed locate(struct eh_frame *table, const struct image *image)
{
	const struct section *section = image_section_named(image, ".eh_frame");

	if (!section)
		return image->section_count ? (struct placed){ 0 } : locate_by_segment(image);
	if (image->type != ET_REL)
		return (struct placed){ section->bytes, section->address };
	table->relocated = relocations_apply(image, section);
	return (struct placed){ { table->relocated, section->bytes.size }, section->address };
}

bool eh_frame_read(struct eh_frame *table, const struct image *image, struct error *error)
{
	*table = (struct eh_frame){ 0 };

	const struct placed section = locate(table, image);
	Elf_Data data = { .d_buf = bytes_for_libelf(section.bytes), .d_size = section.bytes.size };
	Dwarf_Off next = 0;

	/* Growing by steps touches twice the pages, which is much of a small file's time. */
	ARRAY_RESERVE(&table->fdes, section.bytes.size / USUAL_FDE_SIZE);
	for (Dwarf_Off offset = 0; bytes_hold(section.bytes, offset, 4); offset = next) {
		Dwarf_CFI_Entry entry;

		/* A terminator; some linkers leave one in the middle of the section. */
		if (load_u32(section.bytes.data + offset) == 0) {
			next = image->section_count ? offset + 4 : section.bytes.size;
			continue;
		}
		if (dwarf_next_cfi(image->bytes.data, &data, true, offset, &next, &entry) != 0 ||
		    next <= offset || next > section.bytes.size ||
		    !(dwarf_cfi_cie_p(&entry) ? add_cie(table, &entry.cie, offset)
					      : add_fde(table, &entry.fde, section)))
			return FAIL(error,
				    "damaged ELF file: .eh_frame has a bad entry at offset %#llx",
				    (unsigned long long)offset);
	}
	SORT_BY_ADDRESS(&table->fdes);
	return true;
}

void eh_frame_clear(struct eh_frame *table)
{
	free(table->cies.items);
	free(table->fdes.items);
	free(table->relocated);
	*table = (struct eh_frame){ 0 };
}

const struct fde *eh_frame_find(const struct eh_frame *table, uint64_t address)
{
	const size_t count = COUNT_BELOW(&table->fdes, address + 1);
	const struct fde *fde = count ? &table->fdes.items[count - 1] : NULL;

	return fde && address - fde->address < fde->size ? fde : NULL;
}
