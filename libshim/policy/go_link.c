#include "policy/go_link.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

static const struct shipped_object {
	const char *package;
	const char *landmark; /* a function that only this object defines */
} shipped_objects[] = {
	{ "runtime/race", "__tsan_go_start" },
	{ "crypto/internal/boring/syso", "_goboringcrypto_BORINGSSL_bcm_power_on_self_test" },
};

/* Go's linker calls a C object's nameless code PACKAGE(SECTION). The others are gcc's clones. */
static const char *const *const dotted_c_names =
	TEXTS("*(.text*)", "*.cold", "*.cold.[0-9]*", "*.part.[0-9]*", "*.isra.[0-9]*",
	      "*.constprop.[0-9]*");

struct claim {
	struct offences *offences;
	const struct origin *origin;
};

bool go_is_temporary(const struct origin *origin)
{
	return origin && origin->path && text_matches_any(origin->path, TEXTS("*/go-link-*/*.o"));
}

bool go_is_shipped_object(const struct origin *origin, const struct image *object)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct symbol_table table;

	if (!go_is_temporary(origin) || !symbol_table_open(&table, object, SHT_SYMTAB, &ignored))
		return false;
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		for (size_t j = 0; symbol.section && j < ARRAY_SIZE(shipped_objects); j++) {
			if (text_equal(symbol.name, shipped_objects[j].landmark))
				return true;
		}
	}
	return false;
}

static void claim_functions(void *context, const char *member, const struct image *object)
{
	const struct claim *claim = context;
	AUTO(error_clear) struct error ignored = { 0 };
	struct symbol_table table;

	(void)member;
	if (!symbol_table_open(&table, object, SHT_SYMTAB, &ignored))
		return;
	for (size_t i = 0; i < table.count; i++) {
		const struct symbol symbol = symbol_table_get(&table, i);

		for (size_t j = 0; symbol.section && j < claim->offences->count; j++) {
			struct offence *offence = &claim->offences->items[j];

			if (offence->finding->name &&
			    text_equal(offence->finding->name, symbol.name))
				offence->origin = claim->origin;
		}
	}
}

static bool holds_function(const struct image *output, const char *name)
{
	/* Go's own table has the name too, so stripping does not hide it. */
	return memmem(output->bytes.data, output->bytes.size, name, strlen(name) + 1) != NULL;
}

static void claim_shipped(struct origins *origins, struct offences *offences, const char *go_root,
			  const struct shipped_object *shipped)
{
	AUTO_FREE char *directory = text_format("%s/src/%s", go_root, shipped->package);
	AUTO_FREE char *quoted = exemption_quote(directory);
	AUTO_FREE char *files = text_format("%s/{,internal/*/}*_linux*.syso", quoted);
	struct origin *origin = origins_add(origins, directory, NULL);
	struct claim claim = { offences, origin };
	glob_t found = { 0 };

	origin->class = CLASS_TOOLCHAIN;
	if (glob(files, GLOB_BRACE, NULL, &found) == 0) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			origin_walk_objects(found.gl_pathv[i], claim_functions, &claim);
	}
	globfree(&found);
	for (size_t i = 0; i < offences->count; i++) {
		const char *name = offences->items[i].finding->name;
		const char *rest = name ? text_after(name, shipped->package) : NULL;

		/* Stripping leaves the object's local functions between its others, nameless. */
		if ((rest && strstr(rest, "(.text")) ||
		    (!name && i > 0 && offences->items[i - 1].origin == origin))
			offences->items[i].origin = origin;
	}
}

void go_find_origins(struct origins *origins, struct offences *offences, const struct image *output,
		     const char *go_root)
{
	struct origin *c_code = origins_add(origins, NULL, NULL);
	struct origin *assembly = origins_add(origins, NULL, NULL);

	c_code->description = "the program's C code";
	assembly->description = "the program's Go assembly";
	/* Go's compiler always makes a frame, so a Go function without one was written by hand. */
	assembly->class = CLASS_ASSEMBLY;
	for (size_t i = 0; i < offences->count; i++) {
		const char *name = offences->items[i].finding->name;
		const bool is_go =
			name && strchr(name, '.') && !text_matches_any(name, dotted_c_names);

		offences->items[i].origin = is_go ? assembly : c_code;
	}
	for (size_t i = 0; i < ARRAY_SIZE(shipped_objects); i++) {
		if (holds_function(output, shipped_objects[i].landmark))
			claim_shipped(origins, offences, go_root, &shipped_objects[i]);
	}
}
