#include "sampled/kernel_names.h"

#include <stdlib.h>

#include "base/sorted.h"
#include "base/text.h"
#include "sampled/proc.h"

/* Lines such as "ffffffff81000000 T _text", with a tab and the module if there is one. */
static void parse(struct kernel_names *names)
{
	for (char *rest = names->text, *line; (line = strsep(&rest, "\n"));) {
		const uint64_t address = strtoull(line, &line, 16);

		if (address == 0 || strnlen(line, 3) < 3 || !strchr("tTwW", line[1]))
			continue;
		line[strcspn(line, "\t")] = '\0';
		ARRAY_PUSH(&names->symbols, (struct kernel_symbol){ address, line + 3 });
	}
	SORT_BY_ADDRESS(&names->symbols);
}

static uint64_t address_of(const struct kernel_names *names, const char *name)
{
	for (size_t i = 0; i < names->symbols.count; i++) {
		if (text_equal(names->symbols.items[i].name, name))
			return names->symbols.items[i].address;
	}
	return 0;
}

static void read_names(struct kernel_names *names, const struct provenance *recording)
{
	const char *build_id = recording ? recording->kernel_build_id : NULL;
	AUTO_FREE char *copy = build_id ? binaries_path_in_cache(build_id, "kallsyms") : NULL;

	names->is_read = true;
	names->text = copy ? mapped_file_read_text(copy) : NULL;
	if (!names->text && !(recording && recording->is_other_kernel))
		names->text = proc_read("kallsyms");
	parse(names);
	if (recording)
		names->shift = address_of(names, "_text") - recording->kernel_text;
	/* At each boot the kernel moves as a whole, and its modules move apart from it. */
	names->end = names->shift ? address_of(names, "_etext") : UINT64_MAX;
}

const char *kernel_names_find(struct kernel_names *names, const struct provenance *recording,
			      uint64_t address)
{
	if (!names->is_read)
		read_names(names, recording);
	address += names->shift;

	const size_t count = COUNT_BELOW(&names->symbols, address + 1);
	return count && address < names->end ? names->symbols.items[count - 1].name : NULL;
}

void kernel_names_clear(struct kernel_names *names)
{
	free(names->symbols.items);
	free(names->text);
}
