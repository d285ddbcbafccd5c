#include "origin/maker.h"

#include <stdlib.h>
#include <unistd.h>

#include "argv/cc_options.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/relocations.h"
#include "origin/go_objects.h"

static const char *const *const compiler_idents =
	TEXTS("GCC: ", "clang version", "rustc version", "flang version", "ldc version", "zig ",
	      "Compiler");

/* Names that compilers make up, and that stripping must leave. */
static const char *const *const compiler_sections =
	TEXTS(".rodata.str*", ".text.unlikely*", ".text.startup*", ".text._[ZR]*",
	      ".gcc_except_table*", ".llvm_addrsig");

/* Any one of a row's marks will do. */
static const struct known_compiler {
	struct other_compiler compiler;
	const char *ident;   /* part of .comment */
	const char *section; /* the beginning of a name */
	const char *symbol;  /* a glob */
} known_compilers[] = {
	{ { "LDC", "--frame-pointer=all" }, .ident = "ldc version" },
	{ { "GHC", NULL }, .ident = "GHC " },
	{ { "OCaml", NULL }, .symbol = "caml*code_begin" },
	{ { "Free Pascal", NULL }, .section = ".text.n_" },
	{ { "tcc", NULL }, .section = ".data.ro", .symbol = "<command line>" },
};

struct marks {
	struct bytes comment;
	size_t idents;           /* compilers' lines in the comment */
	size_t sources;          /* file symbols that name a compiler's input */
	const char *source_name; /* the last of those */
	bool has_compiler_names;
	bool has_mangled_names; /* which people type too, for C++ or for vector functions */
	bool has_bare_labels;
};

static bool mentions(struct bytes comment, const char *ident)
{
	return comment.size && memmem(comment.data, comment.size, ident, strlen(ident));
}

static void read_comment(const struct image *image, struct marks *marks)
{
	const struct section *section = image_section_named(image, ".comment");

	marks->comment = section ? section->bytes : (struct bytes){ 0 };
	for (struct bytes rest = marks->comment; rest.size != 0;) {
		const struct bytes line =
			bytes_slice(rest, 0, strnlen((const char *)rest.data, rest.size));
		const char *const *ident = compiler_idents;

		while (*ident && !mentions(line, *ident))
			ident++;
		marks->idents += *ident != NULL;
		rest = bytes_from(rest, line.size + 1);
	}
}

/*
 * A compiler gives each function a type and a size, and each variable a type. Its own labels start
 * with a dot or a dollar sign. The labels of probes and embedded files are seldom local.
 */
static bool is_bare(const struct symbol *symbol)
{
	if (!symbol->section || !(symbol->section->flags & SHF_ALLOC) ||
	    strchr(".$", symbol->name[0]))
		return false;
	if (symbol_names_code(symbol) && symbol->type != STT_OBJECT)
		return symbol->type == STT_NOTYPE || symbol->size == 0;
	return symbol->type == STT_NOTYPE && symbol->binding == STB_LOCAL;
}

static struct marks read_marks(const struct object *object)
{
	struct marks marks = { 0 };

	read_comment(&object->image, &marks);
	for (size_t i = 0; i < object->image.section_count && !marks.has_compiler_names; i++)
		marks.has_compiler_names =
			text_matches_any(object->image.sections[i].name, compiler_sections);
	for (size_t i = 1; i < object->symbols.count; i++) {
		const struct symbol symbol = symbol_table_get(&object->symbols, i);

		if (symbol.type == STT_FILE && (cc_input_classify(symbol.name, NULL) == CC_SOURCE ||
						strstr(symbol.name, "-cgu."))) {
			marks.sources++;
			marks.source_name = symbol.name;
		}
		marks.has_compiler_names |= text_starts_with(symbol.name, ".LC") ||
					    text_starts_with(symbol.name, ".L.str");
		marks.has_mangled_names |= symbol.section && text_starts_with(symbol.name, "_Z");
		marks.has_bare_labels |= is_bare(&symbol);
	}
	return marks;
}

static bool was_made_by(const struct known_compiler *known, const struct object *object,
			const struct marks *marks)
{
	if (known->ident)
		return mentions(marks->comment, known->ident);
	if (marks->has_compiler_names || marks->has_mangled_names || marks->comment.size)
		return false;
	for (size_t i = 0; known->section && i < object->image.section_count; i++) {
		if (text_starts_with(object->image.sections[i].name, known->section))
			return true;
	}
	for (size_t i = 0; known->symbol && i < object->symbols.count; i++) {
		if (text_matches_any(symbol_table_get(&object->symbols, i).name,
				     TEXTS(known->symbol)))
			return true;
	}
	return false;
}

static bool has_assembly_source(const char *directory, const char *stem)
{
	for (const char *const *ending = TEXTS(".s", ".S", ".asm"); *ending; ending++) {
		AUTO_FREE char *source = text_format("%s/%s%s", directory, stem, *ending);

		if (access(source, F_OK) == 0)
			return true;
	}
	return false;
}

/* CMake and Meson keep the source's ending in an object's name, and make leaves it beside it. */
static enum cc_role role_of_source(const struct origin *origin)
{
	const char *name = origin->member ? origin->member : path_base(origin->path);
	const char *dot = strrchr(name, '.');
	AUTO_FREE char *stem = text_copy_bytes(name, dot ? (size_t)(dot - name) : strlen(name));
	AUTO_FREE char *directory = path_directory(origin->path);

	/* libtool keeps the objects of a shared library one level below the others. */
	if (text_equal(path_base(directory), ".libs"))
		text_replace(&directory, path_directory(directory));
	/* automake and OpenSSL put the target's name and a dash before the source's. */
	for (const char *rest = stem; rest && origin->place == PLACE_BUILD;
	     rest = text_after(strchrnul(rest, '-'), "-")) {
		if (has_assembly_source(directory, rest))
			return CC_ASSEMBLY;
	}
	return cc_input_classify(stem, NULL);
}

static bool note_marked_member(void *context, const char *member, struct bytes bytes)
{
	AUTO(object_close) struct object object = { 0 };
	struct input_file *file = context;
	struct marks marks = { 0 };

	(void)member;
	if (object_open(&object, bytes))
		read_comment(&object.image, &marks);
	file->marks = marks.idents ? MARKS_KEPT : MARKS_ABSENT;
	return marks.idents == 0;
}

/* Packaging strips whole archives, so a member without marks among those with them never had any.
 */
static bool keeps_marks(struct input_file *file)
{
	if (file->marks == MARKS_NOT_READ)
		object_walk(file->path, note_marked_member, file);
	return file->marks == MARKS_KEPT;
}

static enum maker find_maker(struct input_file *file, const struct origin *origin,
			     const struct object *object, const struct marks *marks)
{
	if (origin_is_flagless(origin) || image_section_named(&object->image, ".go.buildinfo"))
		return MAKER_ASSEMBLER;
	if (marks->idents || marks->sources || origin->language == LANGUAGE_RUST)
		return MAKER_COMPILER;

	const enum cc_role source = role_of_source(origin);
	if (source == CC_ASSEMBLY)
		return MAKER_ASSEMBLER;
	if (source == CC_SOURCE || marks->has_compiler_names)
		return MAKER_COMPILER;
	if (keeps_marks(file))
		return MAKER_ASSEMBLER;
	if (marks->has_mangled_names)
		return MAKER_COMPILER;
	if (marks->has_bare_labels)
		return MAKER_ASSEMBLER;
	return relocations_call_outside(&object->symbols) ? MAKER_UNMARKED : MAKER_SELF_CONTAINED;
}

/* `ld -r` does not merge unwind tables, so each of its inputs still begins with a like CIE. */
static size_t count_tables(struct bytes rest)
{
	struct bytes first = { 0 };
	size_t count = 0;

	while (rest.size >= 8 && load_u32(rest.data) >= 4) {
		const struct bytes entry = bytes_slice(rest, 0, 4 + (uint64_t)load_u32(rest.data));

		if (!entry.data)
			break;
		first = first.data ? first : entry;
		count += bytes_equal(entry, first);
		rest = bytes_from(rest, entry.size);
	}
	return count;
}

static void examine_content(struct input_file *file, struct origin *origin,
			    const struct object *object)
{
	const struct marks marks = read_marks(object);
	const struct section *unwind = image_section_named(&object->image, ".eh_frame");
	const size_t tables = unwind ? count_tables(unwind->bytes) : 0;

	origin->is_merged = tables > 1 || marks.idents > 1;
	for (size_t i = 0; i < ARRAY_SIZE(known_compilers) && !origin->compiler; i++) {
		if (was_made_by(&known_compilers[i], object, &marks))
			origin->compiler = &known_compilers[i].compiler;
	}
	origin->maker = find_maker(file, origin, object, &marks);
	origin->has_fdes = unwind != NULL;
	origin->may_lack_fdes =
		origin->is_merged && (marks.idents > tables || marks.sources > tables);
	/* `ld -r` and rustc's LTO mix code that has debug info with code that has none. */
	origin->has_lines = image_section_named(&object->image, ".debug_line") &&
			    !origin->is_merged && origin->language != LANGUAGE_RUST;
	origin->file_name = marks.sources == 1 ? text_copy(marks.source_name) : NULL;
	exempt_marks_read(&origin->marks, object);
}

/* gcc and clang delete these after the link, so only the linker was wrapped. */
static bool is_driver_temporary(const char *path)
{
	if (!text_matches_any(path_base(path),
			      TEXTS("cc??????.o", "cc??????.ltrans*.o", "camlstartup*.o",
				    "*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].o")))
		return false;

	const char *chosen = text_of_variable("TMPDIR");
	AUTO_FREE char *temporary = path_absolute("/", chosen[0] ? chosen : "/tmp");
	AUTO_FREE char *directory = path_directory(path);
	return text_equal(directory, temporary);
}

struct origin *maker_examine(struct input_file *file, const char *member,
			     const struct object *object)
{
	struct origin *origin = origin_new(file->path, member);

	origin->real_path = text_copy(file->real_path);
	origin->place = file->place;
	if (text_ends_with(member ? member : file->path, ".rcgu.o"))
		origin->language = LANGUAGE_RUST;
	origin->is_temporary =
		!member && (origin->language == LANGUAGE_RUST || is_driver_temporary(file->path));
	if (object && origin->place != PLACE_TOOLCHAIN)
		examine_content(file, origin, object);
	if (object)
		go_objects_examine(origin, object);
	return origin;
}

void input_file_open(struct input_file *file, const struct places *places, const char *path)
{
	*file = (struct input_file){ .path = path,
				     .real_path = path_resolve(path),
				     .place = place_of(places, path) };
}

void input_file_close(struct input_file *file)
{
	free(file->real_path);
}
