#include "origin/material.h"

#include <stdlib.h>

#include "argv/cc_options.h"
#include "base/path.h"
#include "base/text.h"
#include "origin/exempt_mark.h"
#include "origin/go_objects.h"
#include "origin/merged.h"
#include "origin/source.h"

static const char *const *const compiler_idents =
	TEXTS("GCC: ", "clang version", "rustc version", "flang version", "zig ", "Compiler");

/* Beginnings of names that compilers make up, and that stripping must leave. */
static const char *const *const compiler_sections =
	TEXTS(".rodata.str", ".text.unlikely", ".text.startup", ".text._Z", ".text._R",
	      ".gcc_except_table", ".llvm_addrsig");
static const char *const *const compiler_symbols = TEXTS(".LC", ".L.str");

/* No flag makes these keep frames, so their code counts as assembly. Any one of its marks will do.
 */
static const struct flagless_compiler {
	const char *name;
	const char *ident;   /* part of .comment */
	const char *section; /* the beginning of a name */
	const char *symbol;  /* a glob */
} flagless_compilers[] = {
	{ "OCaml", .symbol = "caml*code_begin" },
	{ "GHC", .ident = "GHC " },
	{ "Free Pascal", .section = ".text.n_" },
	{ "tcc", .section = ".data.ro", .symbol = "<command line>" },
};

struct marks {
	struct bytes comment;
	size_t sources; /* file symbols that name a compiler's input */
	size_t units;   /* with unwind rows; see merged.h */
	bool has_compiler_names;
	bool has_mangled_names; /* which people type too, for C++ or for vector functions */
	bool is_from_go;
};

static bool starts_with_any(const char *text, const char *const *prefixes)
{
	while (*prefixes && !text_starts_with(text, *prefixes))
		prefixes++;
	return *prefixes != NULL;
}

static bool mentions(struct bytes comment, const char *ident)
{
	return comment.size && memmem(comment.data, comment.size, ident, strlen(ident));
}

static void read_sections(const struct object *object, struct origin *origin, struct marks *marks)
{
	for (size_t i = 0; i < object->section_count; i++) {
		const struct object_section section = object_section(object, i);

		if (section.type == SHT_RELA || section.type == SHT_GROUP ||
		    (marks->has_compiler_names && (section.flags & (SHF_GROUP | SHF_EXECINSTR))))
			continue;
		if (!marks->has_compiler_names)
			marks->has_compiler_names =
				starts_with_any(section.name, compiler_sections);
		if (text_equal(section.name, ".eh_frame")) {
			origin->has_fdes = true;
			marks->units = merged_count_units(section.bytes);
		} else if (text_equal(section.name, ".comment")) {
			marks->comment = section.bytes;
		} else if (text_equal(section.name, EXEMPT_MARK_SECTION) && section.bytes.size) {
			text_replace(&origin->mark,
				     text_copy_bytes((const char *)section.bytes.data,
						     section.bytes.size));
		}
		origin->has_lines |= text_equal(section.name, ".debug_line");
		marks->is_from_go |= text_equal(section.name, ".go.buildinfo");
	}
}

/* A compiler's file symbol comes first, so only a merged object needs them all counted. */
static void read_symbols(const struct object *object, bool is_merged, struct marks *marks)
{
	for (size_t i = 1; i < object->symbol_count; i++) {
		const struct object_symbol symbol = object_symbol(object, i);

		if (symbol.type == STT_FILE)
			marks->sources += cc_input_classify(symbol.name, NULL) == CC_SOURCE ||
					  strstr(symbol.name, "-cgu.");
		if (symbol.section && !marks->has_compiler_names) {
			marks->has_compiler_names = starts_with_any(symbol.name, compiler_symbols);
			marks->has_mangled_names |= text_starts_with(symbol.name, "_Z");
		}
		if (!is_merged && (marks->sources || marks->has_compiler_names))
			return;
	}
}

/* A compiler gives each function a type and a size. */
static bool has_bare_label(const struct object *object)
{
	struct object_symbol symbol;

	for (size_t next = 0; object_next_function(object, &next, &symbol);) {
		if (symbol.type == STT_NOTYPE || symbol.size == 0)
			return true;
	}
	return false;
}

/*
 * A compiler gives each variable a type, and its own labels start with a dot or a dollar sign. The
 * labels that probes and macros for embedding files put in compiled objects are seldom local.
 */
static bool has_bare_data(const struct object *object)
{
	for (size_t i = 1; i < object->symbol_count; i++) {
		const struct object_symbol symbol = object_symbol(object, i);

		if (symbol.type == STT_NOTYPE && symbol.binding == STB_LOCAL &&
		    !strchr(".$", symbol.name[0]) &&
		    (object_section(object, symbol.section).flags & (SHF_ALLOC | SHF_EXECINSTR)) ==
			    SHF_ALLOC)
			return true;
	}
	return false;
}

static bool was_made_by(const struct flagless_compiler *compiler, const struct object *object,
			const struct marks *marks)
{
	if (compiler->ident)
		return mentions(marks->comment, compiler->ident);
	if (marks->has_compiler_names || marks->has_mangled_names || marks->comment.size)
		return false;
	for (size_t i = 0; compiler->section && i < object->section_count; i++) {
		if (text_starts_with(object_section(object, i).name, compiler->section))
			return true;
	}
	for (size_t i = 0; compiler->symbol && i < object->symbol_count; i++) {
		const char *name = object_symbol(object, i).name;

		if (name[0] == compiler->symbol[0] &&
		    text_matches_any(name, TEXTS(compiler->symbol)))
			return true;
	}
	return false;
}

static bool is_call(uint16_t machine, uint32_t type)
{
	static const struct {
		uint16_t machine;
		uint32_t type;
	} calls[] = {
		{ EM_X86_64, R_X86_64_PLT32 },    { EM_X86_64, R_X86_64_GOTPCRELX },
		{ EM_AARCH64, R_AARCH64_CALL26 }, { EM_RISCV, R_RISCV_CALL },
		{ EM_RISCV, R_RISCV_CALL_PLT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		if (calls[i].machine == machine && calls[i].type == type)
			return true;
	}
	return false;
}

static bool calls_out(const struct object *object)
{
	for (size_t i = 0; i < object->section_count; i++) {
		const struct object_section section = object_section(object, i);
		const size_t count =
			section.type == SHT_RELA ? section.bytes.size / sizeof(Elf64_Rela) : 0;

		for (size_t j = 0; j < count; j++) {
			const uint64_t info = load_u64(section.bytes.data + j * sizeof(Elf64_Rela) +
						       offsetof(Elf64_Rela, r_info));

			if (is_call(object->machine, (uint32_t)ELF64_R_TYPE(info)) &&
			    object_symbol(object, ELF64_R_SYM(info)).section == 0)
				return true;
		}
	}
	return false;
}

static bool names_a_compiler(const struct marks *marks)
{
	const char *const *ident = compiler_idents;

	while (*ident && !mentions(marks->comment, *ident))
		ident++;
	return *ident || marks->sources;
}

static enum material find_material(struct origin *origin, const struct object *object,
				   const struct marks *marks)
{
	for (size_t i = 0; i < ARRAY_SIZE(flagless_compilers); i++) {
		if (was_made_by(&flagless_compilers[i], object, marks)) {
			origin->flagless_compiler = flagless_compilers[i].name;
			return MATERIAL_ASSEMBLY;
		}
	}
	if (marks->is_from_go)
		return MATERIAL_ASSEMBLY;
	if (names_a_compiler(marks) || origin->language == LANGUAGE_RUST)
		return MATERIAL_COMPILED;

	const enum cc_role source = source_by_name(origin);
	if (source == CC_ASSEMBLY)
		return MATERIAL_ASSEMBLY;
	if (source == CC_SOURCE || marks->has_compiler_names)
		return MATERIAL_COMPILED;
	if (source_by_rule_is_assembly(origin, object->bytes))
		return MATERIAL_ASSEMBLY;
	if (marks->has_mangled_names)
		return MATERIAL_COMPILED;
	return has_bare_label(object) || has_bare_data(object) ? MATERIAL_ASSEMBLY
							       : MATERIAL_UNMARKED;
}

/* GNU ld's -r keeps one for each compiled input, and so does `strip -g`, which drops file symbols.
 */
static size_t count_idents(struct bytes comment)
{
	size_t count = 0;

	while (comment.size != 0) {
		const struct bytes line =
			bytes_slice(comment, 0, strnlen((const char *)comment.data, comment.size));

		count += mentions(line, "GCC: ") || mentions(line, "clang version");
		comment = bytes_from(comment, line.size + 1);
	}
	return count;
}

static void examine_content(struct origin *origin, const struct object *object)
{
	struct marks marks = { 0 };

	read_sections(object, origin, &marks);

	const size_t idents = count_idents(marks.comment);
	origin->is_merged = marks.units > 1 || idents > 1;
	read_symbols(object, origin->is_merged, &marks);
	marks.sources = origin->is_merged && idents > marks.sources ? idents : marks.sources;
	origin->may_lack_fdes = origin->is_merged && marks.sources > marks.units;
	origin->material = find_material(origin, object, &marks);
	/* `ld -r` and rustc's LTO mix code that has debug info with code that has none. */
	origin->has_lines &= !origin->is_merged && origin->language != LANGUAGE_RUST;
	origin->calls_out = origin->material == MATERIAL_UNMARKED && calls_out(object);
	if (origin->is_merged && marks.sources)
		merged_list_assembly(object->bytes, marks.sources, &origin->assembly_names);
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

struct origin *material_examine(const struct input_file *file, const char *member,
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
		examine_content(origin, object);
	if (object)
		go_objects_examine(origin, object);
	return origin;
}

void input_file_open(struct input_file *file, const struct places *places, const char *path)
{
	*file = (struct input_file){ path, path_resolve(path), place_of(places, path) };
}

void input_file_close(struct input_file *file)
{
	free(file->real_path);
}

bool input_file_holds_lto(const struct input_file *file, struct bytes object)
{
	return file->place != PLACE_TOOLCHAIN && object_is_for_lto(object);
}
