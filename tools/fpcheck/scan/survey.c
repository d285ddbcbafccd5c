#include "scan/survey.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/bounds.h"
#include "scan/container.h"
#include "scan/gather.h"
#include "scan/loader.h"
#include "scan/packaged.h"
#include "scan/subjects.h"

/* NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST_NESTING */

static void add_content(struct audit *audit, struct place place, struct content *content,
			struct tree *tree, struct node *node);
static void add_files(struct audit *audit, struct place place, struct tree *tree);

/* Damage may hide a file that --only would have chosen, so an open choice takes it. */
static void add_errors(struct audit *audit, struct place place, const struct strlist *errors)
{
	if (place.choice == CHOICE_TAKEN || place.choice == CHOICE_OPEN)
		audit_add_errors(audit, place.path, place.location, errors);
	else if (errors->count)
		audit_add_row(audit, place.path, NULL, place.location)->choice = place.choice;
}

/* Links and shared layers repeat an archive's entries, so reading it does not bound them. */
static void apply(struct audit *audit, struct place place, struct tree *tree,
		  const struct content *archive, bool is_layer)
{
	AUTO(strlist_clear) struct strlist errors = { 0 };
	const size_t nodes_before = tree->nodes.count;

	if (audit->entries_applied > MOST_ENTRIES)
		strlist_take(&errors, text_format("it is past the limit of %d files in one run",
						  MOST_ENTRIES));
	else
		tree_apply(tree, archive, is_layer, &errors);

	const size_t added = tree->nodes.count - nodes_before;
	audit->entries_applied += added > archive->entries.count ? added : archive->entries.count;
	add_errors(audit, place, &errors);
}

static bool may_be_packaged(const struct audit *audit, enum choice choice)
{
	return audit->filter.leaves_out_packaged && choice != CHOICE_EXCLUDED &&
	       choice != CHOICE_PACKAGED;
}

static enum choice choose(struct audit *audit, struct place outer, const char *member,
			  struct tree *tree, const struct node *node)
{
	const enum choice choice = filter_choose(&audit->filter, outer.choice, member);

	return may_be_packaged(audit, choice) && packaged_in_tree(audit, outer, tree, node)
		       ? CHOICE_PACKAGED
		       : choice;
}

static char *path_within(struct place place, const char *member)
{
	return place.is_directory ? path_join(place.path, member)
				  : text_format("%s(%s)", place.path, member);
}

static void add_unsaved(struct audit *audit, struct place place, const char *platform)
{
	struct content *content = memory_new(1, sizeof(*content));
	AUTO_FREE char *path = text_format("%s[%s]", place.path, platform);
	struct row *row = audit_add_row(audit, path, NULL, place.location);

	ARRAY_PUSH(&audit->contents, content);
	content_add_cause(content, STATUS_UNVERIFIED,
			  "the index lists this platform, but it was not saved");
	row->content = content;
	row->choice = place.choice == CHOICE_OPEN ? CHOICE_TAKEN : place.choice;
}

static void add_images(struct audit *audit, struct place place, struct tree *tree,
		       const struct node *marker)
{
	AUTO(containers_clear) struct containers found = { .platforms = &audit->filter.platforms };

	containers_find(&found, tree, marker);
	audit->left_out_platforms += found.unwanted;
	if (found.images.count + found.errors.count + found.unsaved.count == 0)
		return;

	AUTO_FREE char *inside = node_path(marker->parent);
	AUTO_FREE char *path = inside[1] ? path_within(place, inside + 1) : text_copy(place.path);
	struct place within = {
		.path = path,
		.location = place.location,
		.choice = inside[1] ? filter_choose(&audit->filter, place.choice, inside)
				    : place.choice,
	};
	add_errors(audit, within, &found.errors);
	for (size_t i = 0; i < found.unsaved.count; i++)
		add_unsaved(audit, within, found.unsaved.items[i]);
	for (size_t i = 0; i < found.images.count; i++) {
		struct container *image = &found.images.items[i];
		struct tree *merged = audit_add_tree(audit, NULL);
		AUTO_FREE char *labelled = text_format("%s[%s]", path, image->label);

		within.path = found.images.count > 1 ? labelled : path;
		merged->library_path = image->library_path ? text_copy(image->library_path) : NULL;
		for (size_t j = 0; j < image->layers.count; j++)
			apply(audit, within, merged, image->layers.items[j], true);
		image->first_row = audit->rows.count;
		add_files(audit, within, merged);
		image->end_row = audit->rows.count;
	}
	if (audit->names_subjects && place.is_input && !inside[1])
		audit->has_named_input = subjects_add_images(audit, path, &found);
}

static void add_files(struct audit *audit, struct place place, struct tree *tree)
{
	for (size_t i = 1; i < tree->nodes.count; i++)
		add_images(audit, place, tree, tree->nodes.items[i]);
	if (may_be_packaged(audit, place.choice))
		packaged_prepare(audit, place, tree);
	for (size_t i = 1; i < tree->nodes.count; i++) {
		struct node *node = tree->nodes.items[i];
		struct content *content = node->inode->content;

		if (!content_is_reported(content) || !node_is_present(node))
			continue;

		AUTO_FREE char *inside = node_path(node);
		AUTO_FREE char *path = path_within(place, inside + 1);
		struct place file = {
			.path = path,
			.member = inside + 1,
			.location = place.is_directory ? path : place.location,
			.is_on_disk = place.is_directory,
			.is_payload = place.is_payload || content->is_zip ||
				      (content->is_compressed && !content->has_entries),
		};
		file.choice = choose(audit, place, file.member, tree, node);
		add_content(audit, file, content, tree, node);
	}
}

/* The files that a Debian package installs, or NULL. */
static const struct content *deb_files(struct audit *audit, struct place place,
				       const struct content *package)
{
	AUTO(strlist_clear) struct strlist errors = { 0 };

	for (size_t i = 0; i < package->entries.count; i++) {
		const struct entry *entry = &package->entries.items[i];

		if (!text_starts_with(entry->path, "/data.tar") ||
		    !content_is_reported(entry->content))
			continue;
		add_errors(audit, place, &entry->content->errors);
		return entry->content;
	}
	strlist_add(&errors, "the package has no readable data.tar");
	add_errors(audit, place, &errors);
	return NULL;
}

static void add_row(struct audit *audit, struct place place, struct content *content,
		    struct tree *tree, struct node *node)
{
	struct row *row = audit_add_row(audit, place.path, place.member, place.location);

	row->content = content;
	row->choice = place.choice;
	row->is_payload = place.is_payload;
	row->tree = tree;
	row->node = node;
	if (place.is_on_disk && audit->checker->follows_libraries)
		row->node = audit_locate(audit, place.location, &row->tree);
	if (row->node) {
		row->node->inode->content = content;
		row->node->row = row;
	}
}

static void add_content(struct audit *audit, struct place place, struct content *content,
			struct tree *tree, struct node *node)
{
	if (content_is_binary(content))
		add_row(audit, place, content, tree, node);
	else
		add_errors(audit, place, &content->errors);

	const struct content *archive =
		content->is_deb ? deb_files(audit, place, content) : content;
	if (!archive || !archive->has_entries)
		return;

	struct tree *files = audit_add_tree(audit, NULL);
	files->fallback = audit->root_path ? audit->root : NULL;
	apply(audit, place, files, archive, false);
	if (place.is_directory && audit->filter.leaves_out_packaged)
		packaged_open_directory(audit, place, files);
	add_files(audit, place, files);
}

/* NOLINTEND(misc-no-recursion) */

static void open_roots(struct audit *audit)
{
	const char *library_path = getenv("LD_LIBRARY_PATH");
	AUTO_FREE char *root = path_resolve(audit->root_path ? audit->root_path : "/");

	audit->host = audit->root = audit_add_tree(audit, "");
	if (!text_equal(root, "/"))
		audit->host->fallback = audit->root = audit_add_tree(audit, root);
	else if (library_path)
		audit->host->library_path = text_copy(library_path);
}

static void add_argument(struct audit *audit, const char *path, struct content *content)
{
	struct place place = { .path = path,
			       .location = path,
			       .choice = filter_start(&audit->filter),
			       .is_input = true,
			       .is_on_disk = true,
			       .is_directory = content->is_directory };
	const size_t first_row = audit->rows.count;

	/* A mistyped argument is an error even if a glob matches it. */
	if (content_is_binary(content) || (content->has_entries && !content->is_directory))
		place.choice = filter_choose(&audit->filter, place.choice, path);
	/* An archive that the user names is wanted, even if a package brought it. */
	if (may_be_packaged(audit, place.choice) && content_is_binary(content) &&
	    !content->is_compressed && packaged_on_disk(audit, content))
		place.choice = CHOICE_PACKAGED;
	audit->has_named_input = false;
	add_content(audit, place, content, NULL, NULL);
	/* What was left out whole is not vouched for. */
	if (audit->names_subjects && !audit->has_named_input &&
	    (place.choice == CHOICE_TAKEN || (place.choice == CHOICE_OPEN && content->has_entries)))
		subjects_add_input(audit, path, content, first_row);
}

static void take_debug_names(const struct audit *audit, const struct row *row)
{
	struct content *content = row->content;
	AUTO_FREE char *path = node_path(row->node);
	AUTO(strlist_clear) struct strlist paths = debug_key_paths(&content->debug.wanted, path);
	struct checked_file *file = &content->records.items[0]->file;

	for (size_t i = 0; i < paths.count; i++) {
		const struct node *found = tree_find(row->tree, NULL, paths.items[i]);
		struct content *other = found ? found->inode->content : NULL;

		if (!other)
			continue;
		stored_meet(audit->checker, (struct demand){ .content = other, .verdicts = true });
		if (debug_names_fit(&content->debug, &other->debug)) {
			debug_names_give(&other->debug, file);
			check_with_names(audit->checker, path, &other->debug.aliases, file);
			return;
		}
	}
}

/* A library that is left out may still lead to one that is not. */
static void check_rows(struct audit *audit)
{
	struct demands demands = { 0 };

	for (size_t i = 0; i < audit->rows.count; i++) {
		const struct row *row = audit->rows.items[i];

		if (row->content &&
		    (row->choice == CHOICE_TAKEN || audit->checker->follows_libraries))
			ARRAY_PUSH(&demands,
				   (struct demand){ .content = row->content, .verdicts = true });
	}
	stored_meet_all(audit->checker, &demands);
	for (size_t i = 0, count = audit->rows.count; i < count; i++) {
		const struct row *row = audit->rows.items[i];

		if (!row->content || row->choice != CHOICE_TAKEN)
			continue;
		audit_add_errors(audit, row->path, row->location, &row->content->errors);
		if (row->node)
			take_debug_names(audit, row);
	}
}

/* The libraries that --deps found on disk, which are the rows from `first` on. */
static void choose_libraries(struct audit *audit, size_t first)
{
	for (size_t i = first, count = audit->rows.count; i < count; i++) {
		struct row *row = audit->rows.items[i];

		if (!row->node)
			continue;

		AUTO_FREE char *inside = node_path(row->node);
		row->choice = filter_choose(&audit->filter, filter_start(&audit->filter), inside);
		if (may_be_packaged(audit, row->choice) && packaged_on_disk(audit, row->content))
			row->choice = CHOICE_PACKAGED;
	}
}

void survey_run(struct audit *audit, char *const *paths, size_t count)
{
	audit->contents.items = gather_paths(audit->checker, audit_needs(audit), paths, count);
	audit->contents.count = audit->contents.capacity = count;
	open_roots(audit);
	packaged_note_inputs(audit);
	for (size_t i = 0; i < count; i++)
		add_argument(audit, paths[i], audit->contents.items[i]);
	check_rows(audit);
	if (audit->names_subjects)
		subjects_settle(audit, paths[0]);

	const size_t first_library = audit->rows.count;
	if (audit->checker->follows_libraries)
		loader_add_libraries(audit);
	choose_libraries(audit, first_library);
	audit_drop_left_out(audit);
}
