/* An SFrame section, after one byte that says whether a linker has merged it. */
#include <stdlib.h>

#include "elf/sframe.h"

enum {
	SMALLEST_ENTRY = 16
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(sframe_clear) struct sframe table = { 0 };
	AUTO(unwind_rows_clear) struct unwind_rows loaded = { 0 };
	size_t rows = 0;

	if (size == 0)
		return 0;

	const struct sframe_source source = { { data + 1, size - 1 }, 0x1000, (data[0] & 1) != 0 };
	if (sframe_parse(&table, source, &error) == (error.message != NULL))
		abort();
	for (size_t i = 0; i < table.entries.count; i++) {
		sframe_load_rows(&loaded, &table.entries.items[i], 7, 6);
		rows += loaded.rows.count;
	}
	/* A small section must not describe a large amount of work. */
	if (table.entries.count > size / SMALLEST_ENTRY || rows > size)
		abort();
	return 0;
}
