#include "policy/origin.h"

#include <stdlib.h>

#include "base/mapped_file.h"
#include "base/text.h"
#include "elf/archive.h"
#include "policy/exempt_mark.h"
#include "policy/go_link.h"

static const char *const *const compiler_idents =
	TEXTS("GCC: ", "clang version", "rustc version", "flang version", "zig ", "Compiler");

struct origin *origins_add(struct origins *origins, const char *path, const char *member)
{
	struct origin *origin = memory_new(1, sizeof(*origin));

	origin->path = path ? text_copy(path) : NULL;
	origin->member = member ? text_copy(member) : NULL;
	origin->class = CLASS_COMPILED;
	ARRAY_PUSH(origins, origin);
	return origin;
}

void origins_clear(struct origins *origins)
{
	for (size_t i = 0; i < origins->count; i++) {
		free(origins->items[i]->path);
		free(origins->items[i]->member);
		free(origins->items[i]->source);
		free(origins->items[i]->mark);
		free(origins->items[i]);
	}
	free(origins->items);
	*origins = (struct origins){ 0 };
}

static bool has_ident(const struct image *image, const char *const *idents)
{
	const struct section *comment = image_section_named(image, ".comment");

	for (; comment && comment->bytes.size && *idents; idents++) {
		if (memmem(comment->bytes.data, comment->bytes.size, *idents, strlen(*idents)))
			return true;
	}
	return false;
}

static bool has_compiled_file_symbol(const struct image *object)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct symbol_table table;

	if (!symbol_table_open(&table, object, SHT_SYMTAB, &ignored))
		return false;
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		if (symbol.type == STT_FILE && (cc_input_classify(symbol.name, NULL) == CC_SOURCE ||
						strstr(symbol.name, "-cgu.")))
			return true;
	}
	return false;
}

enum origin_class origin_class_by_place(const struct link_inputs *inputs, const char *path)
{
	if (link_inputs_is_toolchain(inputs, path))
		return CLASS_TOOLCHAIN;
	return link_inputs_is_system(inputs, path) ? CLASS_PREBUILT : CLASS_ASSEMBLY;
}

void origin_examine(struct origin *origin, enum origin_class by_place, const struct image *object)
{
	origin->class = go_is_shipped_object(origin, object) ? CLASS_TOOLCHAIN : by_place;
	if (origin->class == CLASS_TOOLCHAIN)
		return;

	const struct section *mark = image_section_named(object, EXEMPT_MARK_SECTION);
	if (mark && mark->bytes.size)
		text_replace(&origin->mark,
			     text_copy_bytes((const char *)mark->bytes.data, mark->bytes.size));
	origin->has_fdes = image_section_named(object, ".eh_frame") != NULL;
	if (has_ident(object, compiler_idents) || has_compiled_file_symbol(object) ||
	    text_ends_with(origin->member ? origin->member : origin->path, ".rcgu.o"))
		origin->class = CLASS_COMPILED;
}

struct object_walk {
	object_visitor *visit;
	void *context;
	const struct archive_filter *filter;
};

static bool is_admitted(void *context, struct bytes member)
{
	return archive_filter_admits(((const struct object_walk *)context)->filter, member);
}

static bool visit_if_object(void *context, const char *member, struct bytes bytes,
			    struct error *error)
{
	const struct object_walk *walk = context;
	AUTO(image_close) struct image object = { 0 };

	if (image_has_magic(bytes) && image_open(&object, bytes, error) && object.type == ET_REL)
		walk->visit(walk->context, member, &object);
	return true;
}

void origin_walk_objects(const char *path, object_visitor *visit, void *context)
{
	origin_walk_linked_objects(path, NULL, visit, context);
}

void origin_walk_linked_objects(const char *path, symbol_test *is_linked, object_visitor *visit,
				void *context)
{
	/* The linker took these files. What we cannot read in them stays without an origin. */
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(archive_filter_close) struct archive_filter filter = { 0 };
	struct object_walk walk = { visit, context, &filter };

	if (!mapped_file_open(&file, path, &ignored))
		return;
	if (is_linked)
		archive_filter_open(&filter, file.bytes, is_linked, context);
	if (archive_has_magic(file.bytes))
		archive_walk_wanted(file.bytes, path, is_admitted, visit_if_object, &walk,
				    &ignored);
	else
		visit_if_object(&walk, NULL, file.bytes, &ignored);
}

bool origin_is_rustc_temporary(const struct origin *origin)
{
	return origin && origin->path && text_ends_with(origin->path, ".rcgu.o");
}
