/* Go's table of functions. */
#include <stdlib.h>

#include "elf/go_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(error_clear) struct error error = { 0 };
	struct go_table table;
	struct go_function function;

	if (!go_table_parse(&table, (struct bytes){ data, size }, &error))
		return 0;
	for (uint64_t i = 0; i < table.count && go_table_get(&table, i, &function, &error); i++) {
		if (strlen(function.name) >= size)
			abort();
	}
	return 0;
}
