#include "origin/catalogue.h"

#include <ar.h>
#include <stdlib.h>

#include "base/text.h"
#include "elf/archive.h"
#include "origin/symbol_index.h"

struct listing {
	struct catalogue *catalogue;
	bool keeps_code;
};

void definitions_add(struct definitions *definitions, const struct object *object,
		     bool ignores_sizes)
{
	struct object_symbol symbol;

	for (size_t next = 0; object_next_function(object, &next, &symbol);)
		ARRAY_PUSH(definitions,
			   (struct definition){ symbol_key(symbol.name, symbol.size, ignores_sizes),
						(uint32_t)(next - 1),
						symbol.binding == STB_GLOBAL });
}

static bool add_member(void *context, const char *name, struct bytes bytes, struct error *error)
{
	const struct listing *listing = context;
	struct catalogue *catalogue = listing->catalogue;
	struct object object;

	(void)error;
	catalogue->has_lto = catalogue->has_lto || input_file_holds_lto(&catalogue->input, bytes);
	if (!object_open(&object, bytes))
		return true;
	definitions_add(&catalogue->definitions, &object, false);
	origins_take(&catalogue->origins, material_examine(&catalogue->input, name, &object));
	ARRAY_PUSH(&catalogue->members,
		   (struct catalogue_member){ listing->keeps_code ? bytes : (struct bytes){ 0 },
					      catalogue->definitions.count });
	return true;
}

/* Other objects are examined only if they have a violation, since that may read more files. */
static bool add_members(struct listing *listing)
{
	AUTO(error_clear) struct error ignored = { 0 };
	const struct input_file *input = &listing->catalogue->input;
	struct mapped_file *file = &listing->catalogue->file;
	const bool is_object = input->place == PLACE_TOOLCHAIN && text_ends_with(input->path, ".o");

	if (!(is_object || text_ends_with(input->path, ".a")) ||
	    !mapped_file_open(file, input->path, &ignored))
		return false;
	listing->catalogue->is_archive = !is_object;
	if (is_object)
		return add_member(listing, NULL, file->bytes, &ignored);
	return bytes_start_with(file->bytes, ARMAG) &&
	       archive_walk_unaligned(file->bytes, input->path, add_member, listing, &ignored);
}

void catalogue_open(struct catalogue *catalogue, const struct places *places, const char *path,
		    bool keeps_code)
{
	*catalogue = (struct catalogue){ 0 };
	input_file_open(&catalogue->input, places, path);
	if (!add_members(&(struct listing){ catalogue, keeps_code }))
		catalogue->members.count = 0;
	if (!keeps_code || catalogue->members.count == 0)
		mapped_file_close(&catalogue->file);
	ARRAY_TRIM(&catalogue->members);
	ARRAY_TRIM(&catalogue->definitions);
}

void catalogue_close(struct catalogue *catalogue)
{
	input_file_close(&catalogue->input);
	free(catalogue->members.items);
	free(catalogue->definitions.items);
	origins_clear(&catalogue->origins);
	mapped_file_close(&catalogue->file);
	*catalogue = (struct catalogue){ 0 };
}
