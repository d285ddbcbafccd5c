#include "scan/audit.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "packages/packages.h"

struct needs audit_needs(const struct audit *audit)
{
	const bool wants_packages = audit->filter.leaves_out_packaged;

	return (struct needs){ .package_digests = wants_packages,
			       .subjects = audit->names_subjects,
			       .databases = wants_packages || audit->checker->follows_libraries };
}

struct row *audit_add_row(struct audit *audit, const char *path, const char *member,
			  const char *location)
{
	struct row *row = memory_new(1, sizeof(*row));

	*row = (struct row){ .path = text_copy(path),
			     .member = member ? text_copy(member) : NULL,
			     .location = text_copy(location),
			     .choice = CHOICE_TAKEN };
	ARRAY_PUSH(&audit->rows, row);
	return row;
}

void audit_add_errors(struct audit *audit, const char *path, const char *location,
		      const struct strlist *errors)
{
	for (size_t i = 0; i < errors->count; i++)
		audit_add_row(audit, path, NULL, location)->error = text_copy(errors->items[i]);
}

struct tree *audit_add_tree(struct audit *audit, const char *disk_root)
{
	struct tree *tree = tree_new(disk_root);

	ARRAY_PUSH(&audit->trees, tree);
	return tree;
}

struct listing *audit_packages(struct tree *tree, const struct strlist *wanted)
{
	if (!tree->packages)
		tree->packages = packages_open(tree, wanted);
	return tree->packages;
}

struct node *audit_locate(const struct audit *audit, const char *path, struct tree **tree)
{
	AUTO_FREE char *real = path_resolve(path);

	*tree = path_is_within(real, audit->root->disk_root) ? audit->root : audit->host;
	return tree_find(*tree, NULL, real + strlen((*tree)->disk_root));
}

static void free_row(struct row *row)
{
	free(row->path);
	free(row->member);
	free(row->location);
	free(row->error);
	strlist_clear(&row->libraries);
	free(row);
}

void audit_drop_left_out(struct audit *audit)
{
	size_t kept = 0;

	for (size_t i = 0; i < audit->rows.count; i++) {
		struct row *row = audit->rows.items[i];

		if (row->choice == CHOICE_TAKEN)
			audit->rows.items[kept++] = row;
		else
			ARRAY_PUSH(&audit->left_out, row);
	}
	audit->rows.count = kept;
}

void audit_clear(struct audit *audit)
{
	for (size_t i = 0; i < audit->rows.count; i++)
		free_row(audit->rows.items[i]);
	for (size_t i = 0; i < audit->left_out.count; i++)
		free_row(audit->left_out.items[i]);
	for (size_t i = 0; i < audit->trees.count; i++) {
		packages_free(audit->trees.items[i]->packages);
		tree_free(audit->trees.items[i]);
	}
	for (size_t i = 0; i < audit->contents.count; i++)
		content_free(audit->contents.items[i]);
	free(audit->rows.items);
	free(audit->left_out.items);
	free(audit->trees.items);
	free(audit->contents.items);
	strlist_clear(&audit->only_names);
	free(audit->subject_parts.items);
	subjects_clear(&audit->subjects);
	strlist_clear(&audit->filter.matched);
}
