#include "verify/outlined.h"

#include "base/text.h"

bool outlined_is_at(const struct program *program, uint64_t address)
{
	const struct function *function = function_list_find(&program->list, address);

	return function && function->name && text_starts_with(function->name, "OUTLINED_FUNCTION_");
}
