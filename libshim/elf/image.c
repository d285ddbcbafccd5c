#include "elf/image.h"

#include <endian.h>
#include <stdlib.h>

#include "base/reader.h"
#include "base/sorted.h"
#include "base/text.h"

enum {
	/* Larger than any instruction, so that no function of an object runs on into the next. */
	OBJECT_SECTION_ALIGNMENT = 64,
	MACHINE_LOONGARCH = 258,
	SECTION_COMPACT_RELOCATIONS = 0x40000014, /* LLVM's CREL */
};

static const struct machine {
	uint16_t number;
	uint8_t class;
	uint8_t byte_order;
	enum arch arch;
	const char *name;
} machines[] = {
	{ EM_X86_64, ELFCLASS64, ELFDATA2LSB, ARCH_X86_64, "x86_64" },
	{ EM_AARCH64, ELFCLASS64, ELFDATA2LSB, ARCH_AARCH64, "aarch64" },
	{ EM_RISCV, ELFCLASS64, ELFDATA2LSB, ARCH_RISCV64, "riscv64" },
	{ EM_X86_64, ELFCLASS32, ELFDATA2LSB, ARCH_OTHER, "x32" },
	{ EM_386, ELFCLASS32, ELFDATA2LSB, ARCH_OTHER, "i386" },
	{ EM_AARCH64, ELFCLASS64, ELFDATA2MSB, ARCH_OTHER, "aarch64_be" },
	{ EM_ARM, ELFCLASS32, ELFDATA2LSB, ARCH_OTHER, "arm" },
	{ EM_RISCV, ELFCLASS32, ELFDATA2LSB, ARCH_OTHER, "riscv32" },
	{ EM_PPC64, ELFCLASS64, ELFDATA2LSB, ARCH_OTHER, "ppc64le" },
	{ EM_PPC64, ELFCLASS64, ELFDATA2MSB, ARCH_OTHER, "ppc64" },
	{ EM_S390, ELFCLASS64, ELFDATA2MSB, ARCH_OTHER, "s390x" },
	{ EM_MIPS, ELFCLASS64, ELFDATA2LSB, ARCH_OTHER, "mips64el" },
	{ EM_BPF, ELFCLASS64, ELFDATA2LSB, ARCH_OTHER, "bpf" },
	{ MACHINE_LOONGARCH, ELFCLASS64, ELFDATA2LSB, ARCH_OTHER, "loongarch64" },
};

static void identify_machine(struct image *image, const GElf_Ehdr *header)
{
	image->arch_name = "other";
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		const struct machine *machine = &machines[i];

		if (machine->number == header->e_machine &&
		    machine->class == header->e_ident[EI_CLASS] &&
		    machine->byte_order == header->e_ident[EI_DATA]) {
			image->arch = machine->arch;
			image->arch_name = machine->name;
		}
	}
}

static bool fail_with_libelf(struct error *error, const char *part)
{
	return FAIL(error, "damaged ELF file: %s: %s", part, elf_errmsg(-1));
}

/* libelf treats a table that is cut off as an empty one, which would pass. */
static bool check_table(const struct image *image, const char *name, uint64_t offset,
			uint64_t count, Elf_Type entry_type, struct error *error)
{
	const size_t entry_size = gelf_fsize(image->elf, entry_type, 1, EV_CURRENT);

	if (count != 0 && !bytes_hold(image->bytes, offset, count * entry_size))
		return FAIL(error, "truncated ELF file: the %s lie past its end", name);
	return true;
}

static bool read_segments(struct image *image, const GElf_Ehdr *header, struct error *error)
{
	size_t count = 0;

	if (header->e_phnum != PN_XNUM && !check_table(image, "program headers", header->e_phoff,
						       header->e_phnum, ELF_T_PHDR, error))
		return false;
	if (header->e_phnum != 0 && elf_getphdrnum(image->elf, &count) != 0)
		return fail_with_libelf(error, "program headers");

	image->segments = memory_new(count, sizeof(*image->segments));
	image->segment_count = count;
	for (size_t i = 0; i < count; i++) {
		if (!gelf_getphdr(image->elf, (int)i, &image->segments[i]))
			return fail_with_libelf(error, "program headers");
	}
	return true;
}

static bool check_segments(const struct image *image, struct error *error)
{
	/* eu-strip gives a debug file the program's segments, without their bytes. */
	if (image_is_debug_file(image))
		return true;
	for (size_t i = 0; i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];

		if (segment->p_type == PT_LOAD && segment->p_filesz != 0 &&
		    !bytes_hold(image->bytes, segment->p_offset, segment->p_filesz))
			return FAIL(error, "truncated ELF file: segment %zu lies past its end", i);
	}
	return true;
}

/*
 * Makes an ordinary table of a compact one. Its header has the count, a flag for addends and a
 * shift for offsets. Each entry has a step in the offset, over a flag for each field that changes.
 */
static bool expand_relocations(struct section *section, struct error *error)
{
	struct reader reader = { .bytes = section->bytes };
	const uint64_t header = reader_leb128(&reader, false);
	const uint64_t count = header >> 3;
	uint64_t offset = 0;
	uint64_t fields[3] = { 0 }; /* symbol, type and addend */

	if (count > section->bytes.size || (count != 0 && !(header & 4)))
		return FAIL(error, "damaged ELF file: %s has a bad header", section->name);
	section->expanded = memory_new(count, sizeof(Elf64_Rela));
	for (uint64_t i = 0; i < count; i++) {
		const uint64_t first = reader_number(&reader, 1);

		offset += (first & 0x7f) >> 3;
		offset += first & 0x80 ? reader_leb128(&reader, false) << 4 : 0;
		for (unsigned field = 0; field < ARRAY_SIZE(fields); field++)
			fields[field] += first >> field & 1 ? reader_leb128(&reader, true) : 0;
		section->expanded[i] = (Elf64_Rela){
			.r_offset = htole64(offset << (header & 3)),
			.r_info = htole64(ELF64_R_INFO(fields[0], (uint32_t)fields[1])),
			.r_addend = (int64_t)htole64(fields[2]),
		};
	}
	section->type = SHT_RELA;
	section->bytes = (struct bytes){ (uint8_t *)section->expanded, count * sizeof(Elf64_Rela) };
	return !reader.failed || FAIL(error, "damaged ELF file: %s is cut short", section->name);
}

static bool read_section(struct image *image, size_t index, size_t names, struct error *error)
{
	struct section *section = &image->sections[index];
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(image->elf, index), &header))
		return fail_with_libelf(error, "section headers");
	*section = (struct section){
		.name = index && names ? elf_strptr(image->elf, names, header.sh_name) : "",
		.address = header.sh_addr,
		.size = header.sh_size,
		.flags = header.sh_flags,
		.type = header.sh_type,
		.link = header.sh_link,
		.info = header.sh_info,
	};
	if (!section->name)
		return FAIL(error, "damaged ELF file: section %zu has no readable name", index);
	if (header.sh_type == SHT_NOBITS || header.sh_type == SHT_NULL || header.sh_size == 0)
		return true;
	section->bytes = bytes_slice(image->bytes, header.sh_offset, header.sh_size);
	if (!section->bytes.data)
		return FAIL(error, "truncated ELF file: section %s lies past its end",
			    section->name);
	return true;
}

static bool read_sections(struct image *image, const GElf_Ehdr *header, struct error *error)
{
	size_t count = 0;
	size_t names = 0;
	uint64_t total_size = 0;

	if (header->e_shoff == 0)
		return true;
	if (!check_table(image, "section headers", header->e_shoff,
			 header->e_shnum ? header->e_shnum : 1, ELF_T_SHDR, error))
		return false;
	if (elf_getshdrnum(image->elf, &count) != 0 || elf_getshdrstrndx(image->elf, &names) != 0)
		return fail_with_libelf(error, "section headers");

	image->sections = memory_new(count, sizeof(*image->sections));
	image->section_count = count;
	for (size_t i = 0; i < count; i++) {
		if (!read_section(image, i, names, error))
			return false;
		/* Sections that share their bytes could make a small file cost any amount of time.
		 */
		total_size += image->sections[i].bytes.size;
		if (total_size / 2 > image->bytes.size)
			return FAIL(error, "damaged ELF file: its sections overlap");
		if (image->sections[i].type == SECTION_COMPACT_RELOCATIONS &&
		    image->arch != ARCH_OTHER && !expand_relocations(&image->sections[i], error))
			return false;
	}
	return true;
}

/* Ascending with the index, which image_object_section_at() relies on. */
static void place_object_sections(struct image *image)
{
	uint64_t next = 0;

	for (size_t i = 0; i < image->section_count; i++) {
		struct section *section = &image->sections[i];

		section->address = next;
		if (section->flags & SHF_ALLOC)
			next = (next + section->bytes.size +
				2 * (uint64_t)OBJECT_SECTION_ALIGNMENT) &
			       -(uint64_t)OBJECT_SECTION_ALIGNMENT;
	}
}

bool image_has_magic(struct bytes bytes)
{
	return bytes_start_with(bytes, ELFMAG);
}

bool image_open(struct image *image, struct bytes bytes, struct error *error)
{
	GElf_Ehdr header;

	*image = (struct image){ .bytes = bytes };
	if (!image_has_magic(bytes))
		return FAIL(error, "%s", bytes.size ? "not an ELF file" : "the file is empty");
	if (bytes.size < sizeof(Elf64_Ehdr))
		return FAIL(error, "truncated ELF file: it ends inside its header");

	elf_version(EV_CURRENT);
	image->elf = elf_memory(bytes_for_libelf(bytes), bytes.size);
	if (!image->elf)
		return fail_with_libelf(error, "header");
	if (!gelf_getehdr(image->elf, &header))
		return FAIL(error, "damaged ELF file: unknown class, byte order or version");

	image->type = header.e_type;
	image->entry = header.e_entry;
	identify_machine(image, &header);
	if (!read_segments(image, &header, error) || !read_sections(image, &header, error) ||
	    !check_segments(image, error))
		return false;
	if (image->type == ET_REL)
		place_object_sections(image);
	return true;
}

void image_close(struct image *image)
{
	elf_end(image->elf);
	for (size_t i = 0; i < image->section_count; i++)
		free(image->sections[i].expanded);
	free(image->sections);
	free(image->segments);
	*image = (struct image){ 0 };
}

const struct section *image_section_named(const struct image *image, const char *name)
{
	for (size_t i = 0; i < image->section_count; i++) {
		if (text_equal(image->sections[i].name, name))
			return &image->sections[i];
	}
	return NULL;
}

const struct section *image_section_of_type(const struct image *image, uint32_t type)
{
	for (size_t i = 0; i < image->section_count; i++) {
		if (image->sections[i].type == type)
			return &image->sections[i];
	}
	return NULL;
}

const GElf_Phdr *image_segment_of_type(const struct image *image, uint32_t type)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		if (image->segments[i].p_type == type)
			return &image->segments[i];
	}
	return NULL;
}

const struct section *image_object_section_at(const struct image *image, uint64_t address)
{
	if (image->type != ET_REL)
		return NULL;

	const size_t count = sorted_count_below(image->sections, image->section_count,
						sizeof(struct section), address + 1);
	return count ? &image->sections[count - 1] : NULL;
}

bool image_is_debug_file(const struct image *image)
{
	const struct section *text = image_section_named(image, ".text");

	return text && text->type == SHT_NOBITS;
}

bool image_is_rewritten(const struct image *image)
{
	for (size_t i = 0; i < image->section_count; i++) {
		if (text_starts_with(image->sections[i].name, ".bolt.org."))
			return true;
	}
	return false;
}

const struct image *image_debug_symbols(const struct image *image)
{
	return image->debug && !image_section_of_type(image, SHT_SYMTAB) ? image->debug : NULL;
}

struct bytes image_bytes_at(const struct image *image, uint64_t address)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];
		const uint64_t offset = address - segment->p_vaddr;

		if (segment->p_type == PT_LOAD && offset < segment->p_filesz)
			return bytes_slice(image->bytes, segment->p_offset + offset,
					   segment->p_filesz - offset);
	}
	return (struct bytes){ 0 };
}

bool image_dynamic_value(const struct image *image, int64_t tag, uint64_t *value)
{
	const GElf_Phdr *segment = image_segment_of_type(image, PT_DYNAMIC);
	GElf_Dyn entry;

	if (!segment || !bytes_hold(image->bytes, segment->p_offset, segment->p_filesz))
		return false;

	Elf_Data *data = elf_getdata_rawchunk(image->elf, (int64_t)segment->p_offset,
					      segment->p_filesz, ELF_T_DYN);
	for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
		if (entry.d_tag == tag) {
			*value = entry.d_un.d_val;
			return true;
		}
	}
	return false;
}
