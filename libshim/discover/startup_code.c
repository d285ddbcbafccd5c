#include "discover/startup_code.h"

#include "base/text.h"

/* Upper bounds, in bytes. */
enum {
	LONE_RETURN_SIZE = 8,
	CRTBEGIN_HELPERS_SIZE = 160,
};

static bool has_flag(const struct function_list *list, size_t index, uint32_t flag)
{
	return index < list->functions.count && (list->functions.items[index].flags & flag);
}

/* Without names, only their neighbours tell the rest of crt1.o, crti.o and crtbegin.o. */
static bool lies_among_start_files(const struct function_list *list, size_t index)
{
	const struct function *function = &list->functions.items[index];

	if (has_flag(list, index - 1, FUNCTION_ENTRY_POINT) && function->size <= LONE_RETURN_SIZE)
		return true;
	/* At most call_weak_fn, deregister_tm_clones and register_tm_clones come first. */
	for (size_t next = index + 1; next <= index + 3; next++) {
		if (has_flag(list, next, FUNCTION_CRTSTUFF))
			return (!function->fde || has_flag(list, next, FUNCTION_SIZED)) &&
			       list->functions.items[next].address - function->address <=
				       CRTBEGIN_HELPERS_SIZE;
		if (has_flag(list, next, FUNCTION_ENTRY_POINT))
			return false;
	}
	return false;
}

bool startup_code_is(const struct function_list *list, size_t index)
{
	const char *name = list->functions.items[index].name;

	if (has_flag(list, index,
		     FUNCTION_PLT | FUNCTION_INIT_FINI | FUNCTION_ENTRY_POINT | FUNCTION_CRTSTUFF |
			     FUNCTION_STRAY_BYTES))
		return true;
	return name ? text_is_any(name, TEXTS("_dl_relocate_static_pie", "__wrap_main",
					      "call_weak_fn", "load_gp"))
		    : lies_among_start_files(list, index);
}
