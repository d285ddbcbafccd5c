#include "scan/subjects.h"

#include <stdlib.h>

#include "base/text.h"
#include "output/messages.h"
#include "scan/stored.h"

static void refuse(struct audit *audit, const char *path, char *cause)
{
	audit_add_row(audit, path, NULL, path)->error = cause;
}

/* It takes `name` and `digest`. */
static void add_subject(struct audit *audit, char *name, const char *algorithm, char *digest)
{
	ARRAY_PUSH(&audit->subjects, (struct subject){ .algorithm = algorithm });
	audit->subjects.items[audit->subjects.count - 1].name = name;
	audit->subjects.items[audit->subjects.count - 1].digest = digest;
}

/* To the subject that was added last. */
static void add_part(struct audit *audit, size_t first_row, size_t end_row)
{
	ARRAY_PUSH(&audit->subject_parts,
		   (struct subject_part){ audit->subjects.count - 1, first_row, end_row });
}

static char *sha256_of_blob(const struct content *content)
{
	const struct bytes text = { (const uint8_t *)content->text, content->text_size };
	const struct digests digests =
		text.data ? digests_of(text, DIGEST_SHA256) : content->digests;

	return digests_sha256_text(&digests);
}

static void verify_blob(struct audit *audit, const char *path, const struct blob *blob)
{
	const char *stated = text_after(blob->digest, "sha256:");
	AUTO_FREE char *found = sha256_of_blob(blob->content);

	if (!stated)
		refuse(audit, path,
		       text_format("blob %s: only SHA-256 can be verified", blob->digest));
	else if (!found || !text_equal(found, stated))
		refuse(audit, path,
		       text_format("blob %s: its bytes do not have that digest", blob->digest));
}

bool subjects_add_images(struct audit *audit, const char *path, const struct containers *found)
{
	/* An index stands for all its platforms. */
	const bool is_whole = found->unwanted + found->unsaved.count == 0;
	bool has_manifests = found->images.count != 0;
	struct demands demands = { 0 };
	size_t labelled = 0;

	for (size_t i = 0; i < found->blobs.count; i++) {
		const struct blob *blob = &found->blobs.items[i];

		labelled += blob->label != NULL;
		if (!blob->content->text)
			ARRAY_PUSH(&demands,
				   (struct demand){ blob->content, DIGEST_SHA256, false });
	}
	stored_meet_all(audit->checker, &demands);
	for (size_t i = 0; i < found->blobs.count; i++) {
		const struct blob *blob = &found->blobs.items[i];

		if (blob->digest)
			verify_blob(audit, path, blob);
		if (!blob->label || (blob->is_index && !is_whole))
			continue;
		add_subject(audit,
			    labelled > 1 && blob->label[0]
				    ? text_format("%s[%s]", path, blob->label)
				    : text_copy(path),
			    "sha256", sha256_of_blob(blob->content));
		for (size_t j = 0; j < found->images.count; j++) {
			if (blob->is_index || blob->image == j)
				add_part(audit, found->images.items[j].first_row,
					 found->images.items[j].end_row);
		}
	}
	for (size_t i = 0; i < found->images.count; i++)
		has_manifests &= found->images.items[i].has_manifest;
	return has_manifests;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct entry *)a)->path, ((const struct entry *)b)->path);
}

/* in-toto's dirHash: the digest of what sha256sum prints for the regular files, sorted. */
static void add_directory(struct audit *audit, const char *path, const struct content *directory)
{
	AUTO_FREE struct entry *files = memory_new(directory->entries.count, sizeof(*files));
	struct demands demands = { 0 };
	struct digests digests = { 0 };
	struct hasher hasher;
	size_t count = 0;

	for (size_t i = 0; i < directory->entries.count; i++) {
		const struct entry entry = directory->entries.items[i];

		if (entry.content) {
			files[count++] = entry;
			ARRAY_PUSH(&demands,
				   (struct demand){ entry.content, DIGEST_SHA256, false });
		}
	}
	stored_meet_all(audit->checker, &demands);
	qsort(files, count, sizeof(*files), compare_paths);
	hasher_start(&hasher, DIGEST_SHA256);
	for (size_t i = 0; i < count; i++) {
		const char *name = files[i].path + 1;
		AUTO_FREE char *sha256 = digests_sha256_text(&files[i].content->digests);

		if (!sha256 || strchr(name, '\n')) {
			refuse(audit, path,
			       text_format("it has no digest, because %s %s", name,
					   sha256 ? "has a line break in its name"
						  : "cannot be read"));
			return;
		}

		AUTO_FREE char *line = text_format("%s  %s\n", sha256, name);
		hasher_add(&hasher, bytes_of_text(line));
	}
	hasher_finish(&hasher, &digests);
	add_subject(audit, text_copy(path), "dirHash", digests_sha256_text(&digests));
}

static void add_file(struct audit *audit, const char *path, struct content *content)
{
	stored_meet(audit->checker, (struct demand){ content, DIGEST_SHA256, false });

	char *sha256 = digests_sha256_text(&content->digests);
	if (sha256)
		add_subject(audit, text_copy(path), "sha256", sha256);
	else if (content->errors.count == 0)
		refuse(audit, path, text_copy("it has no digest, because it cannot be read whole"));
}

void subjects_add_input(struct audit *audit, const char *path, struct content *content,
			size_t first_row)
{
	const size_t count = audit->subjects.count;

	if (content->is_directory)
		add_directory(audit, path, content);
	else
		add_file(audit, path, content);
	if (audit->subjects.count > count)
		add_part(audit, first_row, audit->rows.count);
}

static bool is_verified(const struct row *row)
{
	for (size_t i = 0; row->content && i < row->content->records.count; i++) {
		const enum status status = row->content->records.items[i]->file.status;

		if (status == STATUS_PASS || status == STATUS_FAIL)
			return row->choice == CHOICE_TAKEN;
	}
	return false;
}

static bool has_verified_row(const struct audit *audit, struct subject_part part)
{
	for (size_t i = part.first_row; i < part.end_row; i++) {
		if (is_verified(audit->rows.items[i]))
			return true;
	}
	return false;
}

void subjects_settle(struct audit *audit, const char *first_path)
{
	AUTO(subjects_clear) struct subjects all = audit->subjects;
	AUTO_FREE bool *is_hollow = memory_new(all.count, sizeof(*is_hollow));
	AUTO(map_clear) struct map seen = { 0 };

	audit->subjects = (struct subjects){ 0 };
	for (size_t i = 0; i < audit->subject_parts.count; i++)
		is_hollow[audit->subject_parts.items[i].subject] |=
			!has_verified_row(audit, audit->subject_parts.items[i]);
	for (size_t i = 0; i < all.count; i++) {
		const struct subject subject = all.items[i];
		AUTO_FREE char *key = text_format("%s %s", subject.digest, subject.name);

		if (is_hollow[i])
			warn_of("%s is no subject of the attestation: nothing was verified in it, "
				"or "
				"in one of its images",
				subject.name);
		else if (!map_get(&seen, key))
			add_subject(audit, text_copy(subject.name), subject.algorithm,
				    text_copy(subject.digest));
		map_set(&seen, key, audit);
	}
	if (audit->subjects.count == 0)
		refuse(audit, first_path, text_copy("the attestation would have no subject"));
}
