#include "packages/listing.h"

#include <inttypes.h>
#include <nettle/base16.h>
#include <nettle/base64.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/bounds.h"

void listing_begin_package(struct listing *listing, const char *name)
{
	strlist_add(&listing->packages, name);
}

struct listed_file *listing_add(struct listing *listing, const char *path)
{
	if (!listing->packages.count || strlen(path) > LONGEST_NAME)
		return NULL;
	ARRAY_PUSH(&listing->files,
		   (struct listed_file){
			   .name_hash = text_hash(path_base(path)),
			   .path = text_copy(path),
			   .package = listing->packages.items[listing->packages.count - 1] });
	return &listing->files.items[listing->files.count - 1];
}

/* Nettle 4 takes `checksum_size` for the room that there is, and Nettle 3 does not check. */
void listed_file_set_hex(struct listed_file *file, const char *checksum)
{
	const size_t length = strlen(checksum);
	struct base16_decode_ctx decoder;

	if (!file)
		return;
	base16_decode_init(&decoder);
	file->checksum_size = sizeof(file->checksum);
	if (BASE16_DECODE_LENGTH(length) > sizeof(file->checksum) ||
	    !base16_decode_update(&decoder, &file->checksum_size, file->checksum, length, checksum))
		file->checksum_size = 0;
}

void listed_file_set_base64(struct listed_file *file, const char *checksum)
{
	const size_t length = strcspn(checksum, "=");
	struct base64_decode_ctx decoder;

	if (!file)
		return;
	base64_decode_init(&decoder);
	file->checksum_size = sizeof(file->checksum);
	if (length * 6 / 8 > sizeof(file->checksum) ||
	    !base64_decode_update(&decoder, &file->checksum_size, file->checksum, length, checksum))
		file->checksum_size = 0;
}

struct bytes listing_read(struct listing *listing, const char *path, struct mapped_file *mapped)
{
	AUTO(error_clear) struct error error = { 0 };
	const struct node *node = tree_find(listing->root, NULL, path);

	if (!node || node->type != ENTRY_FILE)
		return (struct bytes){ 0 };

	const struct content *content = node->inode->content;
	AUTO_FREE char *on_disk = tree_disk_path(listing->root, node);
	if (on_disk)
		mapped_file_open(mapped, on_disk, &error);
	else if (content && content->text)
		return (struct bytes){ (const uint8_t *)content->text, content->text_size };
	else if (content)
		error_set(&error, "it is damaged, or past the limit of %" PRIu64 " MiB",
			  MOST_DATABASES / MIB);
	if (error.message)
		strlist_take(&listing->errors,
			     text_format("package database %s: %s", path, error.message));
	return mapped->bytes;
}

void listing_clear(struct listing *listing)
{
	for (size_t i = 0; i < listing->files.count; i++)
		free(listing->files.items[i].path);
	free(listing->files.items);
	map_clear(&listing->by_path);
	strlist_clear(&listing->packages);
	strlist_clear(&listing->errors);
}
