#include "run/catalogue.h"

#include <stdlib.h>

#include "decode/decoders.h"
#include "elf/unwind_rows.h"
#include "verify/load.h"

enum {
	LARGE_CODE = 4 << 20,
	/* Compiled code has a byte of unwind rows for every five to fifteen of its own. */
	CODE_PER_ROW_BYTE = 32,
};

/* Then little is lost without a search of the code between the functions that tables list. */
static bool is_large_and_described(const struct image *image)
{
	const struct section *text = image_section_named(image, ".text");
	const struct section *rows = image_section_named(image, ".eh_frame");

	return text && rows && text->size > LARGE_CODE &&
	       rows->size > text->size / CODE_PER_ROW_BYTE && eh_frame_has_search_table(image);
}

bool catalogue_read(struct catalogue *catalogue, const struct image *image, struct error *error)
{
	struct program *program = &catalogue->program;

	catalogue->is_partial = image->arch != ARCH_OTHER && is_large_and_described(image);
	if (image->arch != ARCH_OTHER && !catalogue->is_partial)
		return program_load(program, image, error);
	*program = (struct program){ .image = image, .decoder = decoder_for(image->arch) };
	return code_map_read(&program->code, image, error) &&
	       (catalogue->is_partial ? exports_read(&catalogue->exports, image, error)
				      : eh_frame_read(&program->unwind, image, error)) &&
	       function_list_read(&program->list, image, &program->code, &program->unwind,
				  catalogue->is_partial ? EXPORTS_LEFT_OUT : EXPORTS_LISTED, error);
}

static struct excerpt *add_excerpt(struct catalogue *catalogue, struct function function)
{
	struct excerpt *excerpt = memory_new(1, sizeof(*excerpt));

	*excerpt = (struct excerpt){ .program = catalogue->program, .function = function };
	ARRAY_PUSH(&catalogue->excerpts, excerpt);
	return excerpt;
}

static const char *name_at(const struct catalogue *catalogue, uint64_t address)
{
	const char *exported = exports_name_at(&catalogue->exports, address);
	const struct function *listed = function_list_find(&catalogue->program.list, address);

	return exported || !listed ? exported : listed->name;
}

static struct catalogued excerpt_of_fde(struct catalogue *catalogue, const struct eh_frame *table)
{
	const struct fde *fde = &table->fdes.items[0];
	struct excerpt *excerpt = add_excerpt(
		catalogue,
		(struct function){
			.address = fde->address,
			.name = name_at(catalogue, fde->address),
			.size = fde->size,
			.flags = FUNCTION_CALLED | FUNCTION_SIZED |
				 (unwind_starts_plainly(table, fde) ? 0 : FUNCTION_MID_FRAME),
		});
	struct eh_frame *own = &excerpt->program.unwind;

	excerpt->cie = table->cies.items[0];
	excerpt->fde = *fde;
	own->cies.items = &excerpt->cie;
	excerpt->function.fde = own->fdes.items = &excerpt->fde;
	own->cies.count = own->fdes.count = 1;
	return (struct catalogued){ &excerpt->program, &excerpt->function };
}

struct catalogued catalogue_find(struct catalogue *catalogue, uint64_t address)
{
	const struct program *whole = &catalogue->program;
	const struct catalogued listed = { whole, function_list_find(&whole->list, address) };
	AUTO(eh_frame_clear) struct eh_frame table = { 0 };

	if (!catalogue->is_partial || (listed.function && (listed.function->flags & FUNCTION_PLT)))
		return listed;
	if (eh_frame_read_one(&table, whole->image, address) &&
	    bytes_hold(code_map_bytes(&whole->code, table.fdes.items[0].address), 0,
		       table.fdes.items[0].size))
		return excerpt_of_fde(catalogue, &table);

	const struct function exported = exports_find(&catalogue->exports, address);
	if (listed.function || !exported.size ||
	    !bytes_hold(code_map_bytes(&whole->code, exported.address), 0, exported.size))
		return listed;
	return (struct catalogued){ whole, &add_excerpt(catalogue, exported)->function };
}

void catalogue_clear(struct catalogue *catalogue)
{
	for (size_t i = 0; i < catalogue->excerpts.count; i++)
		free(catalogue->excerpts.items[i]);
	free(catalogue->excerpts.items);
	exports_clear(&catalogue->exports);
	program_clear(&catalogue->program);
}
