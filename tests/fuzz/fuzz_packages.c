/* The databases of dpkg, apk and pacman. The input is cut into their files at each form feed. */
#include <stdlib.h>

#include "base/text.h"
#include "packages/packages.h"

static const char *const paths[] = {
	"/var/lib/dpkg/info/a:amd64.md5sums",
	"/var/lib/dpkg/diversions",
	"/lib/apk/db/installed",
	"/var/lib/pacman/local/a-1-1/mtree",
	"/usr/lib/a.so",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(strlist_clear) struct strlist errors = { 0 };
	struct content *archive = memory_new(1, sizeof(*archive));
	struct tree *tree = tree_new(NULL);
	struct bytes rest = { data, size };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		const uint8_t *end = rest.size ? memchr(rest.data, '\f', rest.size) : NULL;
		struct content *file = memory_new(1, sizeof(*file));

		file->text_size = end ? (size_t)(end - rest.data) : rest.size;
		file->text = memory_new(file->text_size + 1, 1);
		if (file->text_size)
			memcpy(file->text, rest.data, file->text_size);
		rest = bytes_from(rest, file->text_size + 1);
		ARRAY_PUSH(&archive->entries,
			   (struct entry){ .path = text_copy(paths[i]), .content = file });
	}
	tree_apply(tree, archive, false, &errors);

	struct listing *listing = packages_open(tree, NULL);
	for (size_t i = 0; i < listing->files.count; i++) {
		const struct listed_file *file = &listing->files.items[i];

		packages_find(listing, file->path);
		if (!file->is_resolved || !strlist_contains(&listing->packages, file->package) ||
		    file->checksum_size > sizeof(file->checksum))
			abort();
	}
	packages_free(listing);
	tree_free(tree);
	content_free(archive);
	return 0;
}
