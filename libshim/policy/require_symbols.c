#include "policy/requirements.h"

#include "discover/discover.h"
#include "discover/startup_code.h"

bool require_symbols(const struct image *image, struct problems *problems, struct error *error)
{
	AUTO(program_clear) struct program program = { 0 };
	size_t total = 0;
	size_t unnamed = 0;

	if (!program_load(&program, image, error))
		return false;
	for (size_t i = 0; i < program.list.functions.count; i++) {
		const struct function *function = &program.list.functions.items[i];

		if (startup_code_is(&program.list, i))
			continue;
		total++;
		unnamed += function->name == NULL;
	}

	/* A table with a few gaps comes from stripped inputs, such as a distribution's libc.a. */
	const bool has_table =
		image_section_of_type(image, SHT_SYMTAB) || image->debug || program.list.has_go;
	if (has_table ? unnamed > total / 2 : unnamed != 0)
		problems_add(problems, PROBLEM_NO_SYMBOLS,
			     "it was stripped: %zu of %zu functions have no symbol", unnamed,
			     total);
	return true;
}
