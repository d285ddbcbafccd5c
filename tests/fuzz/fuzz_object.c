/* An input of a link: its marks, its functions and its exemptions. */
#include <stdlib.h>

#include "base/text.h"
#include "origin/maker.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Members of an archive are aligned to two bytes, and libelf needs writable memory. */
	AUTO_FREE uint8_t *copy = memory_new(size + 2, 1);
	const struct bytes bytes = { memcpy(copy + 2, data, size), size };
	AUTO(object_close) struct object object = { 0 };
	AUTO(origins_clear) struct origins origins = { 0 };
	AUTO(input_file_close) struct input_file file = { 0 };
	struct symbol symbol;

	if (object_has_constraint(bytes, TEXTS("{rbp}")) && !object_is_for_lto(bytes))
		abort();
	if (!object_open(&object, bytes))
		return 0;
	input_file_open(&file, &(struct places){ 0 }, "/absent/liba.a");

	const struct origin *origin = origins_take(&origins, maker_examine(&file, "a.o", &object));
	for (size_t next = 0; object_next_function(&object, &next, &symbol);) {
		if (!symbol.section || !symbol.name[0] ||
		    (exempt_marks_find(&origin->marks, symbol.name) && origin->marks.count == 0))
			abort();
	}
	return 0;
}
