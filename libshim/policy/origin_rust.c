/*
 * With LTO, rustc moves the standard library's functions into its own objects, and they keep the
 * flags that they were built with. A name's hash covers the crate that compiled it, so the
 * sysroot's symbol tables still tell them from the user's.
 */
#include <dirent.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "policy/origin.h"

struct suspect {
	char *name;
	struct offence *offence;
};

struct search {
	ARRAY_OF(struct suspect) suspects; /* by name */
	struct origins *origins;
	const char *library;
	const struct origin *origin; /* of `library`, once it is needed */
};

/* rustc writes these itself, and LTO fills them with the standard library's allocator. */
static const char *const *const allocator_shims =
	TEXTS("__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc", "__rust_dealloc",
	      "__rust_alloc_error_handler");

/* LLVM keeps local names apart with ".12" or ".llvm.3456". */
static char *without_suffixes(const char *name)
{
	char *stem = text_copy(name);

	for (char *dot; (dot = strrchr(stem, '.')); *dot = '\0') {
		if (dot[1 + strspn(dot + 1, "0123456789")] && !text_equal(dot, ".llvm"))
			break;
	}
	return stem;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct suspect *)a)->name, ((const struct suspect *)b)->name);
}

static void assign(struct search *search, struct offence *offence)
{
	if (!search->origin) {
		struct origin *origin = origins_add(search->origins, search->library, NULL);

		origin->class = CLASS_TOOLCHAIN;
		search->origin = origin;
	}
	offence->origin = search->origin;
}

static void assign_all_named(struct search *search, const char *symbol)
{
	AUTO_FREE char *name = without_suffixes(symbol);
	const struct suspect key = { .name = name };
	const struct suspect *first = search->suspects.items;
	const struct suspect *end = first + search->suspects.count;
	const struct suspect *found =
		bsearch(&key, first, search->suspects.count, sizeof(key), compare_names);

	while (found && found > first && text_equal(found[-1].name, name))
		found--;
	for (; found && found < end && text_equal(found->name, name); found++)
		assign(search, found->offence);
}

static void match_object(void *context, const char *member, const struct image *object)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct symbol_table table;

	(void)member;
	if (!symbol_table_open(&table, object, SHT_SYMTAB, &ignored))
		return;
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		if (symbol.section && symbol.type == STT_FUNC)
			assign_all_named(context, symbol.name);
	}
}

static void search_sysroot(struct search *search, const char *known_library)
{
	AUTO_FREE char *directory = path_directory(known_library);
	DIR *listing = opendir(directory);

	search->library = known_library;
	for (const char *const *name = allocator_shims; *name; name++)
		assign_all_named(search, *name);
	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		AUTO_FREE char *path = path_join(directory, entry->d_name);

		search->library = path;
		search->origin = NULL;
		if (text_ends_with(path, ".rlib"))
			origin_walk_objects(path, match_object, search);
	}
	if (listing)
		closedir(listing);
}

/* compiler_builtins never takes part in LTO, so one library of the sysroot is always linked. */
static const char *any_sysroot_library(const struct link_inputs *inputs)
{
	for (size_t i = 0; i < inputs->files.count; i++) {
		const char *path = inputs->files.items[i];

		if (text_ends_with(path, ".rlib") && link_inputs_is_toolchain(inputs, path))
			return path;
	}
	return NULL;
}

void origins_find_rust_library(struct origins *origins, struct offences *offences,
			       const struct link_inputs *inputs)
{
	struct search search = { .origins = origins };

	for (size_t i = 0; i < offences->count; i++) {
		struct offence *offence = &offences->items[i];

		if (offence->finding->name && origin_is_rustc_temporary(offence->origin))
			ARRAY_PUSH(&search.suspects,
				   (struct suspect){ without_suffixes(offence->finding->name),
						     offence });
	}

	const char *library = search.suspects.count ? any_sysroot_library(inputs) : NULL;
	if (library) {
		qsort(search.suspects.items, search.suspects.count, sizeof(struct suspect),
		      compare_names);
		search_sysroot(&search, library);
	}
	for (size_t i = 0; i < search.suspects.count; i++)
		free(search.suspects.items[i].name);
	free(search.suspects.items);
}
