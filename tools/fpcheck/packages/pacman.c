#include "packages/pacman.h"

#include <archive_entry.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/bounds.h"
#include "scan/stream.h"

#define DIRECTORY "/var/lib/pacman/local"

bool pacman_is_part(const char *path)
{
	return text_matches_any(path, TEXTS("*" DIRECTORY "/*/mtree"));
}

static void begin_package(struct listing *listing, const char *name_version_release)
{
	AUTO_FREE char *name = text_copy(name_version_release);

	for (int i = 0; i < 2 && strrchr(name, '-'); i++)
		*strrchr(name, '-') = '\0';
	listing_begin_package(listing, name);
}

static bool add_files(struct listing *listing, struct bytes list, struct error *error)
{
	struct archive *archive = memory_checked(archive_read_new());
	struct archive_entry *entry = NULL;

	archive_read_support_format_mtree(archive);

	int status = archive_read_open_memory(archive, list.data, list.size);
	while (status >= ARCHIVE_WARN && status != ARCHIVE_EOF) {
		status = archive_read_next_header(archive, &entry);
		if (status == ARCHIVE_EOF || status < ARCHIVE_WARN ||
		    !archive_entry_pathname(entry))
			continue;

		AUTO_FREE char *path = path_absolute("/", archive_entry_pathname(entry));
		struct listed_file *file = listing_add(listing, path);
		if (file)
			memcpy(file->checksum,
			       archive_entry_digest(entry, ARCHIVE_ENTRY_DIGEST_SHA256),
			       file->checksum_size = SHA256_DIGEST_SIZE);
	}
	if (status != ARCHIVE_EOF)
		error_set(error, "%s", stream_archive_error(archive));
	archive_read_free(archive);
	return status == ARCHIVE_EOF;
}

/* `room` is what all packages together may still unpack to. */
static void read_package(struct listing *listing, const char *name, uint64_t *room)
{
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };
	AUTO_FREE char *path = text_format(DIRECTORY "/%s/mtree", name);
	AUTO(stream_clear)
	struct stream packed = { .memory = listing_read(listing, path, &mapped) };
	AUTO(stream_clear) struct stream plain = { 0 };
	struct bytes list = { 0 };

	if (packed.memory.size == 0)
		return;

	const struct file_format format = sniff(stream_peek(&packed), "");
	struct stream *source = format.kind == KIND_COMPRESSED ? &plain : &packed;
	if (source == &plain)
		stream_decompress(&plain, &packed, format);

	AUTO_FREE uint8_t *text = stream_read_all(source, *room, &list.size);
	list.data = text;
	*room -= source->consumed < *room ? source->consumed : *room;
	listing->has_database = true;
	begin_package(listing, name);
	if (!text || !add_files(listing, list, &source->error))
		strlist_take(&listing->errors,
			     text_format("package database %s: %s", path, source->error.message));
}

void pacman_read_database(struct listing *listing)
{
	AUTO(strlist_clear) struct strlist names = { 0 };
	uint64_t room = MOST_DATABASES;

	tree_list(listing->root, DIRECTORY, &names);
	for (size_t i = 0; i < names.count; i++)
		read_package(listing, names.items[i], &room);
}
