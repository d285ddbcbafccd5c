#include "scan/packaged.h"

#include "base/path.h"
#include "packages/packages.h"

enum {
	/* For more, listing every file is quicker than a search for each. */
	MOST_NAMES_SEARCHED = 16
};

/* Only here is an unreadable database an error: it would make packaged files fail. */
static struct listing *open_packages(struct audit *audit, struct place place, struct tree *tree)
{
	const bool is_new = !tree->packages;
	struct listing *listing =
		audit_packages(tree, audit->only_names.count ? &audit->only_names : NULL);

	if (is_new)
		audit_add_errors(audit, place.path, place.location, &listing->errors);
	audit->found_database |= listing->has_database;
	return listing;
}

void packaged_note_inputs(struct audit *audit)
{
	if (audit->checker->follows_libraries || audit->contents.count > MOST_NAMES_SEARCHED)
		return;
	for (size_t i = 0; i < audit->contents.count; i++) {
		const struct content *input = audit->contents.items[i];

		if (!content_is_binary(input) || !input->stored.path) {
			strlist_clear(&audit->only_names);
			return;
		}

		AUTO_FREE char *path = path_resolve(input->stored.path);
		strlist_add(&audit->only_names, path_base(path));
	}
}

void packaged_open_directory(struct audit *audit, struct place place, struct tree *files)
{
	struct tree *on_disk = audit_add_tree(audit, place.path);

	open_packages(audit, place, on_disk);
	files->packages = on_disk->packages;
	on_disk->packages = NULL;
}

static const struct listed_file *find_listed(struct listing *listing, const struct node *node)
{
	AUTO_FREE char *path = node_path(node);

	return packages_find(listing, path);
}

static const struct listed_file *find_on_disk(struct audit *audit, const struct content *content)
{
	struct tree *tree = NULL;
	const struct node *node =
		content->stored.path ? audit_locate(audit, content->stored.path, &tree) : NULL;

	if (!node)
		return NULL;

	const char *root = tree->disk_root[0] ? tree->disk_root : "/";
	return find_listed(
		open_packages(audit, (struct place){ .path = root, .location = root }, tree), node);
}

/* A directory without a database of its own is a part of this system, or of --root. */
static const struct listed_file *find_in_tree(struct audit *audit, struct place outer,
					      struct tree *tree, const struct node *node)
{
	struct listing *listing = open_packages(audit, outer, tree);

	return outer.is_directory && !listing->has_database
		       ? find_on_disk(audit, node->inode->content)
		       : find_listed(listing, node);
}

static struct demand demand_for(struct content *content, const struct listed_file *listed)
{
	struct demand demand = { .content = content };

	for (; listed; listed = listed->next)
		demand.digests |= digests_for_size(listed->checksum_size);
	return demand;
}

static bool has_checksum(const struct audit *audit, struct content *content,
			 const struct listed_file *listed)
{
	stored_meet(audit->checker, demand_for(content, listed));
	while (listed && !digests_match(&content->digests,
					(struct bytes){ listed->checksum, listed->checksum_size }))
		listed = listed->next;
	return listed != NULL;
}

void packaged_prepare(struct audit *audit, struct place outer, struct tree *tree)
{
	struct demands demands = { 0 };

	for (size_t i = 1; i < tree->nodes.count; i++) {
		const struct node *node = tree->nodes.items[i];
		struct content *content = node->inode->content;

		if (content_is_reported(content) && content->stored.path && node_is_present(node))
			ARRAY_PUSH(&demands,
				   demand_for(content, find_in_tree(audit, outer, tree, node)));
	}
	stored_meet_all(audit->checker, &demands);
}

bool packaged_in_tree(struct audit *audit, struct place outer, struct tree *tree,
		      const struct node *node)
{
	return has_checksum(audit, node->inode->content, find_in_tree(audit, outer, tree, node));
}

bool packaged_on_disk(struct audit *audit, struct content *content)
{
	return has_checksum(audit, content, find_on_disk(audit, content));
}
