/* The output of Go's own linker, whose objects are gone. */
#include <glob.h>
#include <string.h>

#include "base/sorted.h"
#include "base/text.h"
#include "config/exemption.h"
#include "elf/go_table.h"
#include "origin/go_objects.h"
#include "origin/search.h"

static bool list_functions(void *names, const char *member, struct bytes bytes)
{
	AUTO(object_close) struct object object = { 0 };
	struct symbol symbol;

	(void)member;
	if (!object_open(&object, bytes))
		return true;
	for (size_t next = 0; object_next_function(&object, &next, &symbol);)
		strlist_add(names, symbol.name);
	return true;
}

static void list_shipped_functions(const char *directory, struct strlist *names)
{
	AUTO_FREE char *quoted = exemption_quote(directory);

	for (const char *const *below = TEXTS("", "internal/*/"); *below; below++) {
		AUTO_FREE char *files = text_format("%s/%s*_linux*.syso", quoted, *below);
		glob_t found = { 0 };

		glob(files, 0, NULL, &found);
		for (size_t i = 0; i < found.gl_pathc; i++)
			object_walk(found.gl_pathv[i], list_functions, names);
		globfree(&found);
	}
	strlist_sort(names);
}

static void claim_shipped(struct origin_search *search, const char *package)
{
	AUTO_FREE char *directory = text_format("%s/src/%s", search->link->go_root, package);
	AUTO(strlist_clear) struct strlist names = { 0 };
	struct origin *origin = origins_take(&search->origins, origin_new(directory, NULL));
	struct attribution *of = search->origins.of;

	origin->place = PLACE_TOOLCHAIN;
	list_shipped_functions(directory, &names);
	for (size_t i = 0; i < search->file->verification.findings.count; i++) {
		const char *name = search->file->verification.findings.items[i].name;
		const char *rest = name ? text_after(name, package) : NULL;

		/* Stripping leaves the object's local functions between its others, nameless. */
		if (name ? strlist_sorted_contains(&names, name) || (rest && strstr(rest, "(.text"))
			 : i > 0 && of[i - 1].origin == origin)
			of[i].origin = origin;
	}
}

static bool holds_function(const struct image *output, const char *name)
{
	/* Go's own table has the name too, so stripping does not hide it. */
	return memmem(output->bytes.data, output->bytes.size, name, strlen(name) + 1) != NULL;
}

/* Go's compiler always makes a frame, so a Go function without one was written by hand. */
static bool claim_assembly(struct origin_search *search, struct error *error)
{
	const struct verification *verification = &search->file->verification;
	struct origin *assembly = origins_take(&search->origins, origin_new(NULL, NULL));
	struct go_table table;
	struct go_function function;

	assembly->description = "the program's Go assembly";
	assembly->maker = MAKER_ASSEMBLER;
	if (!go_table_read(&table, &search->file->image, error))
		return false;
	for (uint64_t i = 0; i < table.count; i++) {
		if (!go_table_get(&table, i, &function, error))
			return false;

		const size_t end =
			COUNT_BELOW(&verification->findings, function.address + function.size);
		for (size_t at = COUNT_BELOW(&verification->findings, function.address);
		     at < end && function.origin != GO_FOREIGN; at++)
			search->origins.of[at].origin = assembly;
	}
	return true;
}

static bool read_inputs(struct origin_search *search, struct error *error)
{
	struct origin *c_code = origin_new(NULL, NULL);

	c_code->description = GO_C_CODE;
	c_code->language = LANGUAGE_CGO;
	origin_search_fill(search, c_code);
	if (!claim_assembly(search, error))
		return false;
	for (const struct go_shipped_object *each = go_shipped_objects; each->package; each++) {
		if (holds_function(&search->file->image, each->landmark))
			claim_shipped(search, each->package);
	}
	return true;
}

const struct link_method link_method_go = { .efforts[EFFORT_READ_INPUTS] = read_inputs };
