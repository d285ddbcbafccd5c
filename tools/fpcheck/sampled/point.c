#include "sampled/point.h"

#include <stdlib.h>

#include "base/text.h"
#include "sampled/signal_frame.h"

/* False if the offset is in no segment. */
static bool find_address(const struct region *region, uint64_t offset, uint64_t *address)
{
	const struct image *image = &region->module->image;

	for (size_t i = 0; i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];

		*address = offset - segment->p_offset + segment->p_vaddr;
		if (segment->p_type == PT_LOAD &&
		    (region->is_copy || offset - segment->p_offset < segment->p_filesz))
			return true;
	}
	return false;
}

static uint64_t find_offset(const struct region *region, uint64_t address)
{
	const struct image *image = &region->module->image;

	for (size_t i = 0; i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];

		if (segment->p_type == PT_LOAD &&
		    (region->is_copy || address - segment->p_vaddr < segment->p_filesz))
			return address - segment->p_vaddr + segment->p_offset;
	}
	return address;
}

/* A return address may lie just past a function that ends in a call, so the byte before decides. */
static void place_return(struct modules *modules, struct point *point)
{
	struct module *module = point->region.module;
	const uint64_t address = point->address + 1;
	struct site *next = NULL;

	if (signal_frame_is_at(&module->program, address))
		point->kind = POINT_SIGNAL_RETURN;
	else if (point->site->layouts.function &&
		 layouts_can_return_to(&point->site->layouts, address))
		return;
	next = modules_site_at(modules, module, address);
	if (point->kind != POINT_SIGNAL_RETURN && !next->layouts.function)
		return;
	if (point->kind != POINT_SIGNAL_RETURN)
		point->kind = POINT_PLANTED;
	point->site = next;
	point->address++;
	point->mapped_at++;
}

static struct point *add_point(struct points *points, struct point point)
{
	point.number = points->all.count;
	ARRAY_PUSH(&points->all, memcpy(memory_new(1, sizeof(point)), &point, sizeof(point)));
	return points->all.items[point.number];
}

struct point *points_find(struct points *points, const struct region *region, uint64_t address,
			  bool is_return)
{
	struct modules *modules = &points->modules;
	struct module *module = region->module;
	const bool is_jit = module->kind == MODULE_JIT;
	const bool is_read = !is_jit && modules_read(modules, module);
	const uint64_t mapped_at = address - is_return;
	const uint64_t offset = is_jit ? mapped_at : mapped_at - region->address + region->offset;
	const unsigned variant = is_return + 2U * is_read + 4U * region->is_copy;
	void **known =
		hash_table_place(&points->by_offset, HASH_KEY(module->number, offset, variant));

	if (*known)
		return *known;

	struct point point = { .site = is_jit ? modules_add_jit_site(modules, module, offset)
					      : module->rest,
			       .kind = is_return ? POINT_AFTER_CALL : POINT_INTERRUPTED,
			       .address = offset,
			       .mapped_at = mapped_at,
			       .region = *region };
	if (is_read && find_address(region, offset, &point.address)) {
		point.site = modules_site_at(modules, module, point.address);
		if (is_return)
			place_return(modules, &point);
	}
	return *known = add_point(points, point);
}

struct point *points_find_in_file(struct points *points, const struct region *region,
				  uint64_t address, bool is_return)
{
	const uint64_t offset = find_offset(region, address - is_return) + is_return;

	return points_find(points, region, offset - region->offset + region->address, is_return);
}

struct point *points_find_named(struct points *points, struct module *module, const char *name)
{
	AUTO_FREE char *key =
		text_format("%zu%s%s", module->number, name ? " " : "", name ? name : "");
	void **known = hash_table_place(&points->by_name, bytes_of_text(key));

	if (!*known) {
		struct site *site = modules_add_site(&points->modules, module);

		site->name = name ? text_copy(name) : NULL;
		*known = add_point(points, (struct point){ .site = site,
							   .kind = POINT_AFTER_CALL,
							   .region.module = module });
	}
	return *known;
}

static struct layout find_layout(const struct point *point)
{
	struct layouts *layouts = &point->site->layouts;

	if (point->kind == POINT_SIGNAL_RETURN)
		return signal_frame_layout(&point->site->module->program);
	if (!layouts->function)
		return (struct layout){ .record = RECORD_UNKNOWN };
	/* A planted address is where something will go on, as after Go's preemption. */
	return point->kind == POINT_AFTER_CALL ? layouts_at_return(layouts, point->address + 1)
					       : layouts_at(layouts, point->address);
}

const struct layout *point_layout(struct point *point)
{
	if (!point->has_layout)
		point->layout = find_layout(point);
	point->has_layout = true;
	return &point->layout;
}

bool point_keeps_frame_register(struct point *point)
{
	const struct layout *layout = point_layout(point);

	return layout->record == RECORD_ABSENT && layout->caller_frame.kind == LOCATION_SUM &&
	       layout->caller_frame.reg == point->site->module->program.decoder->frame_register;
}

void points_clear(struct points *points)
{
	for (size_t i = 0; i < points->all.count; i++)
		free(points->all.items[i]);
	free(points->all.items);
	hash_table_clear(&points->by_offset);
	hash_table_clear(&points->by_name);
	modules_clear(&points->modules);
}
