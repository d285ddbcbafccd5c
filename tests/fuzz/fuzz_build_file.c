/* Any text can be read as any kind of build file, and each finding is on one of its lines. */
#include <stdlib.h>

#include "lint/kinds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(build_file_clear) struct build_file file = { 0 };
	size_t kind_count = 1;

	while (file_kinds[kind_count].name)
		kind_count++;
	if (size == 0)
		return 0;
	file_kind_check(&file_kinds[data[0] % kind_count], &file,
			(struct bytes){ data + 1, size - 1 });
	for (size_t i = 0; i < file.findings.count; i++) {
		const uint64_t line = file.findings.items[i].place.line;

		if (line < 1 || line > file.lines.count)
			abort();
	}
	return 0;
}
