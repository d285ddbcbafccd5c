#include "discover/startup.h"

#include <stdlib.h>

#include "base/sorted.h"

/* The longest of crtbegin's functions, in bytes, on any architecture. */
enum {
	CRTSTUFF_SIZE = 128
};

static void add(struct functions *list, uint64_t address, uint32_t flags)
{
	ARRAY_PUSH(list, (struct function){ .address = address, .flags = flags });
}

/* Older linkers give a library the start of its code as an entry point, though nothing enters. */
static bool has_entry_point(const struct image *image)
{
	const struct section *text = image_section_named(image, ".text");
	uint64_t flags = 0;

	if (image->type == ET_REL || image->entry == 0)
		return false;
	image_dynamic_value(image, DT_FLAGS_1, &flags);
	return image->type == ET_EXEC || (flags & DF_1_PIE) ||
	       image_segment_of_type(image, PT_INTERP) || !text || text->address != image->entry;
}

static void add_array(struct functions *list, const struct image *image, uint32_t type,
		      uint32_t flags)
{
	const struct section *section = image_section_of_type(image, type);

	if (!section || section->bytes.size < 8)
		return;

	/* Some linkers leave the addresses to the relocations alone. */
	AUTO_FREE uint8_t *relocated =
		load_u64(section->bytes.data) == 0 ? relocations_apply(image, section) : NULL;
	for (size_t offset = 0; bytes_hold(section->bytes, offset, 8); offset += 8)
		add(list, load_u64((relocated ? relocated : section->bytes.data) + offset), flags);
}

static bool jumps_to_just_before(const struct program *program, uint64_t from, uint64_t address)
{
	const struct bytes code = code_map_bytes(&program->code, from);
	struct instruction instruction = { .flow = FLOW_NEXT };

	for (size_t offset = 0;
	     offset < code.size && offset < CRTSTUFF_SIZE && instruction_may_go_on(&instruction);
	     offset += instruction.length) {
		program->decoder->decode(bytes_from(code, offset), &instruction);
		if (instruction.flow == FLOW_JUMP)
			return address - program_target(program, &instruction, from + offset) - 1 <
			       CRTSTUFF_SIZE;
	}
	return false;
}

/*
 * gcc's crtbegin, which has no names in a stripped file: a destructor, right after it a
 * constructor, and that one ends by jumping to the function before both.
 */
static void mark_crtstuff(struct functions *list, const struct program *program)
{
	for (size_t i = 1; i < list->count; i++) {
		struct function *first = &list->items[i - 1];
		struct function *second = &list->items[i];

		if ((first->flags & FUNCTION_DESTRUCTOR) &&
		    (second->flags & FUNCTION_CONSTRUCTOR) &&
		    second->address - first->address <= CRTSTUFF_SIZE &&
		    jumps_to_just_before(program, second->address, first->address)) {
			first->flags |= FUNCTION_CRTSTUFF;
			second->flags |= FUNCTION_CRTSTUFF;
		}
	}
}

struct functions startup_find(const struct program *program)
{
	const struct image *image = program->image;
	const bool lacks_init_section = image->section_count == 0 || image_is_rewritten(image);
	struct functions list = { 0 };
	uint64_t address = 0;

	if (has_entry_point(image))
		add(&list, image->entry, FUNCTION_ENTRY_POINT);
	if (lacks_init_section && image_dynamic_value(image, DT_INIT, &address))
		add(&list, address, FUNCTION_INIT_FINI);
	if (lacks_init_section && image_dynamic_value(image, DT_FINI, &address))
		add(&list, address, FUNCTION_INIT_FINI);
	add_array(&list, image, SHT_INIT_ARRAY, FUNCTION_CONSTRUCTOR);
	add_array(&list, image, SHT_FINI_ARRAY, FUNCTION_DESTRUCTOR);
	for (size_t i = 0; i < program->relocations.resolvers.count; i++)
		add(&list, program->relocations.resolvers.items[i], FUNCTION_RESOLVER);
	SORT_BY_ADDRESS(&list);
	mark_crtstuff(&list, program);
	return list;
}
