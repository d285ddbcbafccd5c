#include "argv/ld_options.h"

#include <string.h>

#include "base/text.h"

/* Names go without their dashes, since long options take one or two. The first match counts. */
struct ld_options {
	enum ld_role role;
	bool takes_value;
	const char *const *names;
};

/* GNU ld also takes any start of these names that only one of its options has. */
static const struct ld_options gnu_options[] = {
	/* Listed only because each is also the start of another name. */
	{ LD_OTHER, false, TEXTS("export-dynamic", "flto", "trace", "unique") },
	{ LD_OTHER, true,
	  TEXTS("A", "F", "I", "O", "P", "R", "Tbss", "Tdata", "Tldata-segment", "Trodata-segment",
		"Ttext", "Ttext-segment", "Y", "a", "architecture", "assert", "audit", "auxiliary",
		"b", "c", "compress-debug-sections", "ctf-share-types", "defsym", "depaudit",
		"dynamic-linker", "dynamic-list", "e", "entry", "error-handling-script",
		"exclude-libs", "export-dynamic-symbol", "export-dynamic-symbol-list", "f",
		"filter", "fini", "flto-partition", "format", "fuse-ld", "gpsize", "h", "hash-size",
		"hash-style", "ignore-unresolved-symbol", "init", "just-symbols", "m",
		"max-cache-size", "oformat", "orphan-handling", "plugin", "plugin-opt",
		"require-defined", "rpath", "rpath-link", "section-start", "soname", "sort-section",
		"spare-dynamic-tags", "task-link", "trace-symbol", "u", "undefined",
		"unresolved-symbols", "version-exports-section", "version-script", "wrap", "y",
		"z") },
	{ LD_SIDE_OUTPUT, true, TEXTS("dependency-file", "out-implib") },
	{ LD_MAP, true, TEXTS("Map") },
	{ LD_PRINT_MAP, false, TEXTS("M", "print-map", "cref") },
	{ LD_SYSROOT, true, TEXTS("sysroot") },
	{ LD_STATIC, false, TEXTS("Bstatic", "static", "dn", "non_shared") },
	{ LD_DYNAMIC, false, TEXTS("Bdynamic", "dy", "call_shared") },
	{ LD_PUSH_STATE, false, TEXTS("push-state") },
	{ LD_POP_STATE, false, TEXTS("pop-state") },
	{ LD_STRIP_ALL, false, TEXTS("s", "strip-all") },
	{ LD_STRIP_SOME, false, TEXTS("x", "discard-all") },
	{ LD_STRIP_SOME, true, TEXTS("retain-symbols-file") },
	{ LD_STRIP_DEBUG, false, TEXTS("S", "strip-debug") },
	{ LD_RELOCATABLE, false, TEXTS("r", "i", "Ur", "relocatable") },
	{ LD_QUERY, false, TEXTS("version", "help", "target-help") },
	{ LD_DIRECTORY, true, TEXTS("library-path", "L") },
	{ LD_LIBRARY, true, TEXTS("library", "l") },
	{ LD_SCRIPT, true, TEXTS("script", "default-script", "mri-script", "dT", "T") },
	{ LD_OUTPUT, true, TEXTS("output", "o") },
};

static const struct ld_options other_options[] = {
	{ LD_OTHER, true,
	  TEXTS("C", "android-memtag-mode", "build-id-chunk-size-for-treehash",
		"build-id-min-file-size-for-treehash", "call-graph-ordering-file", "chroot",
		"compress-sections", "debug", "directory", "error-limit", "flavor",
		"hash-bucket-empty-fraction", "icf", "icf-iterations", "image-base", "in-implib",
		"incremental-base", "incremental-patch", "keep-unique", "load-pass-plugin",
		"lto-known-safe-vtables", "mllvm", "opt-remarks-format",
		"opt-remarks-hotness-threshold", "opt-remarks-passes", "optimize",
		"pack-dyn-relocs", "remap-inputs", "rosegment-gap", "rsp-quoting",
		"section-ordering-file", "shuffle-sections", "split-stack-adjust-size",
		"stub-group-size", "symbol-ordering-file", "target2", "thinlto-cache-policy",
		"thread-count", "thread-count-final", "thread-count-initial", "thread-count-middle",
		"time-trace-granularity", "undefined-glob", "warn-backrefs-exclude") },
	{ LD_SIDE_OUTPUT, true,
	  TEXTS("opt-remarks-filename", "print-symbol-counts", "print-symbol-order", "reproduce",
		"why-extract") },
	{ LD_SIDE_OUTPUT, false, TEXTS("separate-debug-file") },
};

/* The row with a name that is the first `length` bytes of `text`, or that starts with them. */
static const struct ld_options *find(const struct ld_options *rows, size_t count, const char *text,
				     size_t length, bool is_whole)
{
	for (size_t i = 0; i < count; i++) {
		for (const char *const *name = rows[i].names; *name; name++) {
			if ((*name)[0] == text[0] && strncmp(*name, text, length) == 0 &&
			    (!is_whole || !(*name)[length]))
				return &rows[i];
		}
	}
	return NULL;
}

static const struct ld_options *find_whole(const char *text, size_t length)
{
	const struct ld_options *row =
		find(gnu_options, ARRAY_SIZE(gnu_options), text, length, true);

	return row ? row : find(other_options, ARRAY_SIZE(other_options), text, length, true);
}

struct ld_word ld_word_classify(const char *word)
{
	if (word[0] != '-')
		return (struct ld_word){ LD_INPUT, word, false };

	const bool has_two_dashes = word[1] == '-';
	const char *name = word + 1 + has_two_dashes;
	const size_t length = strcspn(name, "=");
	const struct ld_options *letter = has_two_dashes || !name[0] ? NULL : find_whole(name, 1);
	const struct ld_options *row = length > 1 ? find_whole(name, length) : NULL;

	if (!row && length > 1)
		row = find(gnu_options, ARRAY_SIZE(gnu_options), name, length, false);
	/* With one dash, -library names the library `ibrary`, and -output the file `utput`. */
	if (letter && letter->takes_value && letter->role != LD_OTHER && name[1] &&
	    (!row || row->role == LD_LIBRARY || row->role == LD_DIRECTORY ||
	     row->role == LD_OUTPUT))
		return (struct ld_word){ letter->role, name + 1, false };
	if (!row && name[0] && !name[1])
		row = letter;
	if (!row)
		return (struct ld_word){ LD_OTHER, "", false };
	return name[length] ? (struct ld_word){ row->role, name + length + 1, false }
			    : (struct ld_word){ row->role, "", row->takes_value };
}
