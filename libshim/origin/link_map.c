#include "origin/link_map.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"

struct map_reader {
	struct link_map *map;
	const struct image *output;
	const char *input_section;
	bool in_code; /* debug sections have addresses too, which overlap those of a PIE */
};

static void enter_section(struct map_reader *reader, char *name)
{
	name[strcspn(name, " ")] = '\0';

	const struct section *section = image_section_named(reader->output, name);
	reader->in_code = section && (section->flags & SHF_EXECINSTR);
}

static void add_range(struct map_reader *reader, struct map_range range)
{
	/* GNU's linkers move these ahead of all other code. */
	const char *const *moved =
		TEXTS(".text.unlikely*", ".text.exit*", ".text.startup*", ".text.hot*");

	if (!reader->in_code || !range.input[0])
		return;
	if (range.size)
		ARRAY_PUSH(&reader->map->ranges, range);
	if (!text_matches_any(range.section, moved))
		ARRAY_PUSH(&reader->map->inputs, range.input);
}

/* The assignments of a linker script stand among the symbols. */
static void add_symbol(struct map_reader *reader, struct map_symbol symbol)
{
	if (reader->in_code && symbol.name[0] && !strchr("$.(", symbol.name[0]) &&
	    !strstr(symbol.name, " = "))
		ARRAY_PUSH(&reader->map->symbols, symbol);
}

/* " .text  0x401615  0xb m.o", or "  0x401615  main"; a long section name has a line of its own. */
static void read_gnu_line(struct map_reader *reader, char *line)
{
	if (text_starts_with(line, "LOAD "))
		ARRAY_PUSH(&reader->map->inputs, line + strlen("LOAD "));
	else if (line[0] && line[0] != ' ')
		enter_section(reader, line);
	if (line[0] != ' ' || line[1] == '*')
		return;

	char *at = strstr(line, " 0x");
	if (line[1] != ' ') {
		reader->input_section = line + 1;
		line[1 + strcspn(line + 1, " ")] = '\0';
	}
	if (!at)
		return;

	struct map_range range = { .address = strtoull(at + 1, &at, 16),
				   .section = reader->input_section };
	at += strspn(at, " ");
	if (!text_starts_with(at, "0x")) {
		add_symbol(reader, (struct map_symbol){ range.address, at });
		return;
	}
	range.size = strtoull(at, &at, 16);
	range.input = at + strspn(at, " ");
	add_range(reader, range);
}

/* Columns of numbers, then by depth of indentation a section, "m.o:(.text)" or a symbol. */
static void read_table_line(struct map_reader *reader, char *line, bool is_lld)
{
	enum {
		SECTION_INDENT = 1,
		INPUT_INDENT = 9,
		SYMBOL_INDENT = 17,
	};
	struct map_range range = { .address = strtoull(line, &line, 16) };

	if (is_lld)
		strtoull(line, &line, 16);
	range.size = strtoull(line, &line, is_lld ? 16 : 10);
	strtoull(line, &line, 10);

	const size_t indent = strspn(line, " ");
	char *end = strstr(line, ":(");
	if (indent == SECTION_INDENT) {
		enter_section(reader, line + indent);
	} else if (indent == SYMBOL_INDENT) {
		add_symbol(reader, (struct map_symbol){ range.address, line + indent });
	} else if (indent == INPUT_INDENT && end && text_ends_with(end, ")")) {
		end[strlen(end) - 1] = '\0';
		*end = '\0';
		range.input = line + indent;
		range.section = end + strlen(":(");
		add_range(reader, range);
	}
}

void link_map_parse(struct link_map *map, char *text, const struct image *output)
{
	struct map_reader reader = { .map = map, .output = output, .input_section = "" };
	const char *heading = strsep(&text, "\n");
	const bool is_table = strstr(heading, " Align Out ");
	const bool is_lld = strstr(heading, " LMA ");

	*map = (struct link_map){ 0 };
	for (char *line; (line = strsep(&text, "\n"));) {
		if (is_table)
			read_table_line(&reader, line, is_lld);
		else
			read_gnu_line(&reader, line);
	}
	SORT_BY_ADDRESS(&map->ranges);
	SORT_BY_ADDRESS(&map->symbols);
}

static int compare_address(const void *key, const void *item)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct map_range *range = item;

	return address < range->address ? -1 : address - range->address >= range->size;
}

const struct map_range *link_map_find(const struct link_map *map, uint64_t address)
{
	if (map->ranges.count == 0)
		return NULL;
	return bsearch(&address, map->ranges.items, map->ranges.count, sizeof(struct map_range),
		       compare_address);
}

void link_map_clear(struct link_map *map)
{
	free(map->ranges.items);
	free(map->symbols.items);
	free(map->inputs.items);
	*map = (struct link_map){ 0 };
}
