#include "origin/object.h"

#include "base/mapped_file.h"
#include "base/text.h"
#include "elf/archive.h"

bool object_open(struct object *object, struct bytes bytes)
{
	AUTO(error_clear) struct error ignored = { 0 };

	return image_open(&object->image, bytes, &ignored) && object->image.type == ET_REL &&
	       symbol_table_open(&object->symbols, &object->image, SHT_SYMTAB, &ignored);
}

void object_close(struct object *object)
{
	image_close(&object->image);
}

bool object_next_function(const struct object *object, size_t *next, struct symbol *symbol)
{
	while (*next < object->symbols.count) {
		*symbol = symbol_table_get(&object->symbols, (*next)++);
		if (symbol_names_code(symbol) && symbol->type != STT_OBJECT &&
		    !text_starts_with(symbol->name, ".L"))
			return true;
	}
	return false;
}

bool object_defines(const struct object *object, const char *function)
{
	struct symbol symbol;

	for (size_t next = 0; object_next_function(object, &next, &symbol);) {
		if (text_equal(symbol.name, function))
			return true;
	}
	return false;
}

bool object_is_for_lto(struct bytes bytes)
{
	AUTO(object_close) struct object object = { 0 };

	if (!object_open(&object, bytes))
		return bytes_start_with(bytes, LLVM_BITCODE_MAGIC);
	return image_section_named(&object.image, ".gnu.lto_.opts") != NULL;
}

/* LLVM writes each letter of a constraint as two groups of six bits, which start at any bit. */
static bool has_text_at(struct bytes bitcode, uint64_t bit, const char *text)
{
	for (; *text; text++, bit += 12) {
		const unsigned groups = ((unsigned)*text & 31) | 32 | (unsigned)*text >> 5 << 6;

		if (!bytes_hold(bitcode, bit / 8, 4) ||
		    (load_u32(bitcode.data + bit / 8) >> bit % 8 & 0xfff) != groups)
			return false;
	}
	return true;
}

bool object_has_constraint(struct bytes bytes, const char *const *constraints)
{
	const uint64_t bits = bytes_start_with(bytes, LLVM_BITCODE_MAGIC) ? bytes.size * 8 : 0;

	for (uint64_t bit = 0; bit < bits; bit++) {
		if (!has_text_at(bytes, bit, "{"))
			continue;
		for (const char *const *each = constraints; *each; each++) {
			if (has_text_at(bytes, bit, *each))
				return true;
		}
	}
	return false;
}

struct walk {
	object_visitor *visit;
	void *context;
};

static bool visit_member(void *context, const char *member, struct bytes bytes, struct error *error)
{
	const struct walk *walk = context;

	(void)error;
	return walk->visit(walk->context, member, bytes);
}

void object_walk(const char *path, object_visitor *visit, void *context)
{
	/* The linker took these files. What we cannot read in them stays without an origin. */
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	struct walk walk = { visit, context };

	if (!mapped_file_open(&file, path, &ignored))
		return;
	if (archive_has_magic(file.bytes))
		archive_walk_unaligned(file.bytes, path, visit_member, &walk, &ignored);
	else
		visit(context, NULL, file.bytes);
}
