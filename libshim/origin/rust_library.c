#include "origin/rust_library.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "origin/object.h"

struct suspect {
	char *name;
	struct attribution *attribution;
};

struct sysroot_search {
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

static void assign(struct sysroot_search *search, struct attribution *attribution)
{
	if (!search->origin) {
		struct origin *origin = origin_new(search->library, NULL);

		origin->place = PLACE_TOOLCHAIN;
		search->origin = origins_take(search->origins, origin);
	}
	*attribution = (struct attribution){ .origin = search->origin };
}

static void assign_all_named(struct sysroot_search *search, const char *symbol)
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
		assign(search, found->attribution);
}

static bool match_object(void *context, const char *member, struct bytes bytes)
{
	AUTO(object_close) struct object object = { 0 };
	struct symbol symbol;

	(void)member;
	if (!object_open(&object, bytes))
		return true;
	for (size_t next = 0; object_next_function(&object, &next, &symbol);)
		assign_all_named(context, symbol.name);
	return true;
}

static void search_sysroot(struct sysroot_search *search, const char *known_library)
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
			object_walk(path, match_object, search);
	}
	if (listing)
		closedir(listing);
}

/* compiler_builtins never takes part in LTO, so one library of the sysroot is always linked. */
static const char *any_sysroot_library(const struct link_inputs *inputs)
{
	for (size_t i = 0; i < inputs->files.count; i++) {
		const char *path = inputs->files.items[i];

		if (text_ends_with(path, ".rlib") &&
		    place_of(&inputs->places, path) == PLACE_TOOLCHAIN)
			return path;
	}
	return NULL;
}

void rust_library_find(struct origin_search *search)
{
	const struct verification *verification = &search->file->verification;
	const struct link_inputs *inputs = &search->inputs;
	struct sysroot_search sysroot = { .origins = &search->origins };

	for (size_t i = 0; i < verification->findings.count; i++) {
		const struct finding *finding = &verification->findings.items[i];
		struct attribution *attribution = &sysroot.origins->of[i];
		const struct origin *origin = attribution->origin;

		if (finding->name && origin && origin->language == LANGUAGE_RUST &&
		    origin->is_temporary)
			ARRAY_PUSH(
				&sysroot.suspects,
				(struct suspect){ without_suffixes(finding->name), attribution });
	}

	const char *library = sysroot.suspects.count ? any_sysroot_library(inputs) : NULL;
	if (library) {
		qsort(sysroot.suspects.items, sysroot.suspects.count, sizeof(struct suspect),
		      compare_names);
		search_sysroot(&sysroot, library);
	}
	for (size_t i = 0; i < sysroot.suspects.count; i++)
		free(sysroot.suspects.items[i].name);
	free(sysroot.suspects.items);
}
