#include "scan/members.h"

#include <archive_entry.h>

#include "base/text.h"
#include "scan/bounds.h"

enum {
	END_MARKER_SIZE = 1024
};

static int format_of(struct archive *archive)
{
	return archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK;
}

static uint64_t position_in(struct archive *archive)
{
	return (uint64_t)archive_filter_bytes(archive, 0);
}

static struct member describe(struct archive_entry *header)
{
	const char *symlink = archive_entry_symlink(header);
	struct member member = { .name = archive_entry_pathname(header),
				 .target = archive_entry_hardlink(header),
				 .size = (uint64_t)archive_entry_size(header),
				 .has_holes = archive_entry_sparse_count(header) != 0 };

	if (member.target) {
		member.type = ENTRY_HARD_LINK;
	} else if (archive_entry_filetype(header) == AE_IFLNK) {
		member.type = ENTRY_SYMLINK;
		member.target = symlink ? symlink : "";
	} else {
		member.type =
			archive_entry_filetype(header) == AE_IFDIR ? ENTRY_DIRECTORY : ENTRY_FILE;
	}
	return member;
}

static bool visit_entry(struct archive *archive, struct archive_entry *header,
			const struct stream *stream, const struct member_walk *walk)
{
	struct member member = describe(header);
	AUTO(stream_clear) struct stream data = { .size = member.size };
	AUTO_FREE char *number =
		member.name ? NULL : text_format("(member %d)", archive_file_count(archive));

	/* Only tar aligns its members well enough to be checked where they lie. */
	if (stream && stream_is_stored(stream) && format_of(archive) == ARCHIVE_FORMAT_TAR &&
	    !member.has_holes && member.size <= stream->size - position_in(archive)) {
		data.disk = stream->disk;
		data.offset = stream->offset + position_in(archive);
	} else {
		data.archive = archive;
	}
	member.name = member.name ? member.name : number;
	member.data = &data;
	return walk->visit(walk->context, &member);
}

/* True if it came to the end, and met no damage right before that. */
static bool visit_entries(struct archive *archive, const struct stream *stream,
			  const struct member_walk *walk)
{
	struct archive_entry *header = NULL;

	for (bool is_lost = false;;) {
		const locale_t before = uselocale(walk->locale);
		const int status = archive_read_next_header(archive, &header);
		const bool is_read = status == ARCHIVE_OK || status == ARCHIVE_WARN;

		uselocale(before);
		/* Past a damaged header, the next one is found block by block. */
		if (status == ARCHIVE_EOF && is_lost)
			strlist_add(walk->errors, "nothing after the damage could be read");
		if (status == ARCHIVE_EOF)
			return !is_lost;
		if (!is_read && !is_lost)
			strlist_take(walk->errors, text_format("damaged archive: %s",
							       stream_archive_error(archive)));
		is_lost = !is_read;
		if (is_read ? !visit_entry(archive, header, stream, walk)
			    : status != ARCHIVE_RETRY || !walk->visit(walk->context, NULL))
			return false;
	}
}

/* libarchive is content with a tar file that just stops, and with whatever follows the end. */
static const char *fault_of_end(struct archive *archive, struct stream *stream)
{
	const uint64_t end = position_in(archive);
	const uint64_t last_header = (uint64_t)archive_read_header_position(archive);

	if (stream->data_end > end || !stream_drain(stream, LONGEST_PADDING) ||
	    stream->data_end > end)
		return "damaged archive: more data follows its end, and was not read";
	if (format_of(archive) == ARCHIVE_FORMAT_TAR && !stream->error.message &&
	    (end - last_header < END_MARKER_SIZE || end - stream->data_end < END_MARKER_SIZE))
		return "damaged archive: it has no end marker, so it may have been cut short";
	return NULL;
}

bool members_of_archive(struct stream *stream, const struct member_walk *walk, struct error *error)
{
	struct archive *archive = stream_open_archive(stream, error);

	if (!archive)
		return false;

	const char *fault =
		visit_entries(archive, stream, walk) ? fault_of_end(archive, stream) : NULL;
	/* Many a file starts with zeros, as an empty tar file does. */
	const bool is_archive = !fault || archive_file_count(archive) != 0;
	if (!is_archive)
		error_set(error, "it starts with zeros, and is no whole tar file");
	else if (fault)
		strlist_add(walk->errors, fault);
	archive_read_free(archive);
	return is_archive;
}

void members_of_zip(struct archive *archive, const struct member_walk *walk)
{
	visit_entries(archive, NULL, walk);
}

bool members_visit_next(const struct member_walk *walk, struct member member, struct stream *stream)
{
	AUTO(stream_clear) struct stream data = { .size = member.size, .outer = stream };

	member.data = &data;
	return walk->visit(walk->context, &member) &&
	       stream_skip(stream, member.size - data.consumed);
}
