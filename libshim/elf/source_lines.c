#include "elf/source_lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

#include "base/sorted.h"

enum {
	MOST_TABLES_FOR_KINDS = 256,
};

struct unit_range {
	uint64_t start, end;
	Dwarf_Die unit;
	bool is_read_for_kinds;
};

struct source_lines {
	const struct image *image;
	bool loaded;
	Dwarf *dwarf;
	size_t tables_for_kinds;
	/* Our own index, because clang writes no .debug_aranges for libdw to use. */
	ARRAY_OF(struct unit_range) ranges;
};

static void load(struct source_lines *lines)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	lines->loaded = true;
	/* An object's debug info means nothing until it is relocated. */
	if (lines->image->type == ET_REL)
		return;
	if (lines->image->debug && !image_section_named(lines->image, ".debug_line"))
		lines->image = lines->image->debug;
	lines->dwarf = dwarf_begin_elf(lines->image->elf, DWARF_C_READ, NULL);
	while (lines->dwarf &&
	       dwarf_get_units(lines->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0) {
		Dwarf_Addr base;
		Dwarf_Addr start;
		Dwarf_Addr end;

		for (ptrdiff_t at = 0;
		     die.addr && (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;) {
			/* Code that the linker dropped is left at address 0. */
			if (start != 0)
				ARRAY_PUSH(&lines->ranges,
					   (struct unit_range){ start, end, die, false });
		}
	}
	SORT_BY_ADDRESS(&lines->ranges);
}

static int compare_address(const void *key, const void *item)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct unit_range *range = item;

	return address < range->start ? -1 : address >= range->end;
}

struct source_lines *source_lines_open(const struct image *image)
{
	struct source_lines *lines = memory_new(1, sizeof(*lines));

	lines->image = image;
	return lines;
}

static struct unit_range *find_range(struct source_lines *lines, uint64_t address)
{
	if (!lines->loaded)
		load(lines);
	if (lines->ranges.count == 0)
		return NULL;
	return bsearch(&address, lines->ranges.items, lines->ranges.count,
		       sizeof(struct unit_range), compare_address);
}

enum source_kind source_lines_kind(struct source_lines *lines, uint64_t address, uint64_t size)
{
	struct unit_range *range = find_range(lines, address);
	Dwarf_Addr row = 0;

	if (!range)
		return lines->ranges.count ? SOURCE_NO_LINES : SOURCE_NOT_READ;
	if (dwarf_srclang(&range->unit) == DW_LANG_Mips_Assembler)
		return SOURCE_ASSEMBLY;
	if (!range->is_read_for_kinds && lines->tables_for_kinds++ >= MOST_TABLES_FOR_KINDS)
		return SOURCE_NOT_READ;
	range->is_read_for_kinds = true;

	Dwarf_Lines *table = NULL;
	size_t count = 0;
	if (dwarf_getsrclines(&range->unit, &table, &count) != 0)
		return SOURCE_NOT_READ;

	/* The row in force at the end is an earlier function's, unless this one has its own. */
	Dwarf_Line *line = dwarf_getsrc_die(&range->unit, address + size - 1);
	const bool has_row = (line && dwarf_lineaddr(line, &row) == 0 && row >= address) ||
			     (!line && dwarf_getsrc_die(&range->unit, address));
	return has_row ? SOURCE_COMPILED : SOURCE_NO_LINES;
}

struct source_line source_lines_find(struct source_lines *lines, uint64_t address)
{
	struct source_line found = { 0 };
	struct unit_range *range = find_range(lines, address);
	Dwarf_Line *line = range ? dwarf_getsrc_die(&range->unit, address) : NULL;
	if (line && dwarf_lineno(line, &found.line) == 0 && found.line > 0)
		found.file = dwarf_linesrc(line, NULL, NULL);
	return found;
}

void source_lines_close(struct source_lines **lines)
{
	if (!*lines)
		return;
	dwarf_end((*lines)->dwarf);
	free((*lines)->ranges.items);
	free(*lines);
	*lines = NULL;
}
