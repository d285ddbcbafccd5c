/* The objects among a link's inputs: loose ones, and the members of archives. */
#pragma once

#include "elf/symbols.h"

#define LLVM_BITCODE_MAGIC "BC\xc0\xde"

/* It must not be moved, since its table points to its image. */
struct object {
	struct image image;
	struct symbol_table symbols;
};

/* False for anything but an undamaged relocatable ELF file. Close it either way. */
bool object_open(struct object *object, struct bytes bytes);
void object_close(struct object *object);

/* The next symbol, from index `*next` on, that names a place in the code. */
bool object_next_function(const struct object *object, size_t *next, struct symbol *symbol);
bool object_defines(const struct object *object, const char *function);

/* Whether it holds a compiler's intermediate code, from which a link makes the functions. */
bool object_is_for_lto(struct bytes bytes);

/* Whether it is LLVM's bitcode, and has inline assembly with a constraint such as "{rbp}". */
bool object_has_constraint(struct bytes bytes, const char *const *constraints);

/* `member` is NULL for a file that is no archive. Returning false ends the walk. */
typedef bool object_visitor(void *context, const char *member, struct bytes bytes);

/* Visits the file, or each member of it. */
void object_walk(const char *path, object_visitor *visit, void *context);
