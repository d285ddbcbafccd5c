#include "packages/advice.h"

#include "base/text.h"
#include "packages/packages.h"
#include "report/escape.h"

void advice_for_packages(FILE *out, const struct strlist *packages)
{
	const bool is_one = packages->count == 1;

	if (packages->count == 0)
		return;

	AUTO_FREE char *names = strlist_join(packages, ", ");
	fprintf(out, "\nStacks break in the distribution's package%s ", is_one ? "" : "s");
	escape_text(out, names);
	fprintf(out,
		".\nThere are two ways out:\n"
		"  - Rebuild %s with frames. For Debian, scripts/rebuild-base in fpcc's source\n"
		"    does that and makes a base image; see docs/base.md.\n"
		"  - Start from a base that is built with frames: Ubuntu 24.04 or later, or\n"
		"    Fedora 38 or later. Hand-written assembly and a few packages lack them there "
		"too.\n",
		is_one ? "it" : "them");
}

void advice_for_libraries(FILE *out, const char *root, const struct strlist *paths)
{
	AUTO(strlist_clear) struct strlist resolved = { 0 };
	AUTO(strlist_clear) struct strlist names = { 0 };
	AUTO(strlist_clear) struct strlist packages = { 0 };

	if (paths->count == 0)
		return;

	struct tree *tree = tree_new(root);
	for (size_t i = 0; i < paths->count; i++) {
		const struct node *node = tree_find(tree, NULL, paths->items[i]);

		if (node) {
			strlist_take(&resolved, node_path(node));
			strlist_add(&names, node->name);
		}
	}

	struct listing *listing = packages_open(tree, &names);
	for (size_t i = 0; i < resolved.count; i++) {
		const struct listed_file *file = packages_find(listing, resolved.items[i]);

		if (file && !strlist_contains(&packages, file->package))
			strlist_add(&packages, file->package);
	}
	advice_for_packages(out, &packages);
	packages_free(listing);
	tree_free(tree);
}
