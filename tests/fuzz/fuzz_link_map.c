/* The map of any of the four linkers. */
#include <stdlib.h>

#include "base/text.h"
#include "origin/link_map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct section text = { .name = ".text", .flags = SHF_EXECINSTR };
	AUTO_FREE char *copy = text_copy_bytes((const char *)data, size);
	AUTO(link_map_clear) struct link_map map = { 0 };

	link_map_parse(&map, copy, &(struct image){ .sections = &text, .section_count = 1 });
	for (size_t i = 0; i < map.ranges.count; i++) {
		const struct map_range *range = &map.ranges.items[i];
		const struct map_range *found = link_map_find(&map, range->address);

		if (strlen(range->input) + strlen(range->section) > size || range->size == 0 ||
		    (i > 0 && range[-1].address > range->address) ||
		    (found && range->address - found->address >= found->size))
			abort();
	}
	for (size_t i = 0; i < map.symbols.count; i++) {
		if (strlen(map.symbols.items[i].name) == 0)
			abort();
	}
	return 0;
}
