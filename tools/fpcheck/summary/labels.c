#include "summary/labels.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "report/demangle.h"
#include "report/escape.h"

struct strlist labels_of_sites(const struct modules *modules, const bool *is_shown)
{
	struct strlist labels = { 0 };

	for (size_t i = 0; i < modules->sites.count; i++) {
		const struct site *site = modules->sites.items[i];
		const char *file = path_base(site->module->path);

		if (is_shown && !is_shown[i])
			strlist_add(&labels, "");
		else if (site->is_plt)
			strlist_take(&labels, text_format("[PLT of %s]", file));
		else if (site->name)
			strlist_add(&labels, site->name);
		else if (site->is_function)
			strlist_take(&labels, text_format("%s+0x%" PRIx64, file, site->address));
		else
			strlist_take(&labels, text_format(file[0] == '[' ? "%s" : "[%s]", file));
	}
	demangle_names(&labels);
	return labels;
}

struct levels labels_of_stack(const struct stack *stack, const struct strlist *labels,
			      struct detail detail)
{
	const bool is_broken = !stack_is_complete(stack);
	struct levels levels = { 0 };

	ARRAY_PUSH(&levels, (struct level){ .label = stack->command });
	if (detail.has_thread)
		ARRAY_PUSH(&levels, (struct level){ .label = stack->thread_name });
	if (is_broken)
		ARRAY_PUSH(&levels, (struct level){ .label = "[incomplete]", .is_broken = true });
	for (size_t depth = stack->frames.count;
	     depth-- > (detail.has_kernel_frames ? 0 : stack->kernel_depth);) {
		const struct stack_frame *frame = &stack->frames.items[depth];

		ARRAY_PUSH(&levels,
			   (struct level){ labels->items[site_merged(frame->point->site)->number],
					   frame, is_broken });
	}
	return levels;
}

char *labels_printable(const char *label)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = memory_checked(open_memstream(&text, &size));

	escape_text(out, label);
	fclose(out);
	return memory_checked(text);
}
