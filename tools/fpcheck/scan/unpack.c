#include "scan/unpack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/path.h"
#include "base/text.h"
#include "packages/databases.h"
#include "scan/apk_package.h"
#include "scan/bounds.h"
#include "scan/rpm_package.h"
#include "scan/stored.h"
#include "scan/zip.h"

/* NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST_NESTING */

enum {
	HEADER_SIZE = 512
};

/* One file on disk, with all that is nested in it. */
struct unpacking {
	struct pool *pool;
	uint64_t most_bytes;
	uint64_t bytes;
	uint64_t text_bytes;
	uint64_t database_bytes;
	size_t entries;
	unsigned depth;
	struct error refusal; /* ends every level */
};

/* One file at any level, which keeps its name and its content when it is decompressed. */
struct reading {
	struct unpacking *unpacking;
	struct packed_file file;
	struct binary binary;
};

static void read_content(struct reading *reading, struct stream *stream);

static bool charge(struct unpacking *unpacking, uint64_t bytes)
{
	if (bytes > unpacking->most_bytes - unpacking->bytes)
		return FAIL(&unpacking->refusal,
			    "it unpacks to more than %" PRIu64 " GiB, the limit for its size",
			    unpacking->most_bytes / GIB);
	unpacking->bytes += bytes;
	return true;
}

/* Damage comes back through each level that reads on, and the first report says it best. */
static void note_error(struct content *content, const struct error *error)
{
	if (error->message && content->errors.count == 0)
		strlist_add(&content->errors, error->message);
}

static uint8_t *read_whole(struct unpacking *unpacking, struct stream *stream, size_t *size)
{
	uint8_t *data = stream_read_all(
		stream, stream->compressed ? LARGEST_DECOMPRESSED : LARGEST_BINARY, size);

	/* A member was charged by its header. */
	if (!stream->size)
		charge(unpacking, stream->consumed);
	return data;
}

/* Most such files are not needed; whoever needs one that was left out complains. */
static void keep_text(struct stream *stream, struct content *content, uint64_t *kept, uint64_t most)
{
	if (stream->size > most - *kept)
		return;
	*kept += stream->size;
	content->text = (char *)stream_read_all(stream, most, &content->text_size);
}

/* Those that will be asked for, and cannot be had once the stream is gone. */
static unsigned digests_to_keep(const struct reading *reading, const struct stream *stream)
{
	const struct needs *needs = &reading->unpacking->pool->needs;

	if (stream_is_stored(stream))
		return 0;
	if (stream->disk || sniff_is_blob(reading->file.path))
		return needs->subjects ? DIGEST_SHA256 : 0;
	return needs->package_digests ? DIGEST_ALL : 0;
}

/* A binary goes last, because from then on another thread writes to its content. */
static void read_to_end(struct reading *reading, struct stream *stream, bool verifies_checksum)
{
	struct unpacking *unpacking = reading->unpacking;
	struct content *content = reading->file.content;
	const unsigned digests = digests_to_keep(reading, stream);

	if (stream_is_stored(stream))
		content->stored =
			(struct stored){ stream->disk->path, stream->offset, stream->size };
	/* The thread that checks a binary hashes it too, while this one reads on. */
	if (reading->file.format.kind == KIND_BINARY)
		reading->binary.digests = digests;
	else
		stream_start_hashing(stream, digests);
	read_content(reading, stream);
	if (verifies_checksum && !unpacking->refusal.message)
		stream_drain(stream, UINT64_MAX);
	if ((reading->binary.data || content->text || content_is_reported(content)) &&
	    !unpacking->refusal.message)
		stream_finish_hashing(stream, &content->digests);
	note_error(content, &stream->error);
	if (unpacking->refusal.message)
		free(reading->binary.data);
	else if (reading->binary.data)
		pool_submit(unpacking->pool, reading->binary);
}

static void read_member(struct unpacking *unpacking, const struct member *member,
			struct entry *entry, bool is_in_zip)
{
	struct stream *stream = member->data;
	const struct file_format format = sniff(stream_peek(stream), entry->path);
	const bool is_database = unpacking->pool->needs.databases &&
				 (format.kind == KIND_OTHER || format.kind == KIND_COMPRESSED) &&
				 database_is_part(entry->path);
	const bool is_other =
		!is_database && (format.kind == KIND_OTHER ||
				 (member->has_holes && format.kind == KIND_POSSIBLE_ARCHIVE));

	/* Each member of a zip file has a checksum of its own, and damage may hide a binary. */
	if (is_other && is_in_zip)
		stream_drain(stream, UINT64_MAX);
	if (is_other && !stream->error.message)
		return;
	/* Holes cost nothing to skip, but as much as any bytes to read. */
	if (member->has_holes && !charge(unpacking, member->size))
		return;

	entry->content = memory_new(1, sizeof(*entry->content));
	if (is_database) {
		keep_text(stream, entry->content, &unpacking->database_bytes, MOST_DATABASES);
		note_error(entry->content, &stream->error);
		return;
	}
	read_to_end(&(struct reading){ .unpacking = unpacking,
				       .file = { entry->path, format, entry->content, false } },
		    stream, is_in_zip);
}

static struct entry describe(const struct member *member)
{
	/* As in a chroot, ".." stops at the root. */
	struct entry entry = { .type = member->type, .path = path_absolute("/", member->name) };

	if (member->type == ENTRY_HARD_LINK)
		entry.target = path_absolute("/", member->target);
	else if (member->type == ENTRY_SYMLINK)
		entry.target = text_copy(member->target);
	return entry;
}

static bool add_member(void *context, const struct member *member)
{
	const struct reading *reading = context;
	struct unpacking *unpacking = reading->unpacking;
	struct content *content = reading->file.content;

	if (!charge(unpacking, HEADER_SIZE) || !member)
		return !unpacking->refusal.message;

	struct entry entry = describe(member);
	if (strlen(entry.path) > LONGEST_NAME ||
	    (entry.target && strlen(entry.target) > LONGEST_NAME))
		error_set(&unpacking->refusal,
			  "a member's name is longer than the limit of %d bytes", LONGEST_NAME);
	else if ((member->has_holes || content->is_zip || charge(unpacking, member->size)) &&
		 member->size && (entry.type == ENTRY_FILE || entry.type == ENTRY_HARD_LINK))
		read_member(unpacking, member, &entry, content->is_zip);

	/* A zip file is no layer and has no hard links, so a jar's classes need not be kept. */
	if (content->is_zip && !entry.content && !entry.target) {
		free(entry.path);
	} else {
		ARRAY_PUSH(&content->entries, entry);
		if (++unpacking->entries > MOST_ENTRIES)
			error_set(&unpacking->refusal, "it has more than the limit of %d members",
				  MOST_ENTRIES);
	}
	return !unpacking->refusal.message;
}

static void read_archive(struct reading *reading, struct stream *stream)
{
	AUTO(error_clear) struct error error = { 0 };
	struct content *content = reading->file.content;
	const struct member_walk walk = { add_member, reading, &content->errors, NULL };
	const enum file_kind kind = reading->file.format.kind;

	if (kind == KIND_RPM)
		content->has_entries = rpm_package_walk(stream, &walk, &error);
	else if (kind == KIND_APK)
		content->has_entries = apk_package_walk(stream, &walk, &error);
	else
		content->has_entries = members_of_archive(stream, &walk, &error);
	content->is_deb = content->has_entries &&
			  sniff_is_deb((struct bytes){ stream->head, stream->head_size });
	if (!content->has_entries && !error.message && reading->file.must_be_known)
		error_set(&error, "it is no package");
	note_error(content, &stream->error);
	if (reading->file.must_be_known || kind != KIND_POSSIBLE_ARCHIVE)
		note_error(content, &error);
}

static void read_zip(struct reading *reading, struct stream *stream)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };
	struct content *content = reading->file.content;
	const bool is_stored = stream_is_stored(stream);
	size_t size = 0;
	AUTO_FREE uint8_t *copy = is_stored ? NULL : read_whole(reading->unpacking, stream, &size);
	const struct bytes bytes = is_stored ? stored_map(content->stored, &mapped, &error)
					     : (struct bytes){ copy, size };

	content->is_zip = true;

	/* All sizes are charged before a member is read, because members can share their bytes. */
	uint64_t total = 0;
	const bool fits = bytes.data && zip_measure(bytes, &total, &error) &&
			  charge(reading->unpacking, total);
	struct archive *archive = fits ? zip_open(bytes, &error) : NULL;
	content->has_entries = archive != NULL;
	if (archive)
		members_of_zip(archive,
			       &(struct member_walk){ add_member, reading, &content->errors,
						      reading->unpacking->pool->utf8 });
	archive_read_free(archive);
	note_error(content, &error);
}

static void read_compressed(struct reading *reading, struct stream *stream)
{
	AUTO(stream_clear) struct stream plain = { 0 };
	struct packed_file *file = &reading->file;

	file->must_be_known |= file->format.holds_archive;
	file->content->is_compressed = true;
	stream_decompress(&plain, stream, file->format);
	file->format = sniff(stream_peek(&plain), file->path);
	/* The oldest tar files have no magic. */
	if (file->format.kind == KIND_OTHER || file->format.kind == KIND_TEXT)
		file->format.kind = KIND_POSSIBLE_ARCHIVE;
	read_content(reading, &plain);
	if (file->content->has_entries && !reading->unpacking->refusal.message)
		stream_drain(&plain, LONGEST_PADDING);
	note_error(file->content, &plain.error);
}

static void read_nested(struct reading *reading, struct stream *stream)
{
	struct unpacking *unpacking = reading->unpacking;

	if (unpacking->depth == DEEPEST_NESTING) {
		strlist_take(&reading->file.content->errors,
			     text_format("archives are nested deeper than the limit of %d",
					 DEEPEST_NESTING));
		return;
	}
	unpacking->depth++;
	if (reading->file.format.kind == KIND_ZIP)
		read_zip(reading, stream);
	else if (reading->file.format.kind == KIND_COMPRESSED)
		read_compressed(reading, stream);
	else
		read_archive(reading, stream);
	unpacking->depth--;
}

static void hash_unjudged(const struct reading *reading, struct stream *stream, bool is_shown)
{
	struct digests digests = { 0 };

	stream_start_hashing(stream, reading->binary.digests | (is_shown ? DIGEST_SHA256 : 0));
	stream_finish_hashing(stream, &digests);
	if (reading->binary.digests)
		reading->file.content->digests = digests;
	content_set_sha256(reading->file.content, &digests);
}

static void read_binary(struct reading *reading, struct stream *stream)
{
	const struct checker *checker = reading->unpacking->pool->checker;
	struct binary *binary = &reading->binary;

	binary->content = reading->file.content;
	binary->place = reading->file.path;
	/* A core file may be larger than this machine's memory. */
	if (content_check_header(binary->content, checker,
				 (struct bytes){ stream->head, stream->head_size }))
		hash_unjudged(reading, stream, checker->identifies);
	else if (stream_is_stored(stream))
		binary->content->unchecked_place = binary->place;
	else
		binary->data = read_whole(reading->unpacking, stream, &binary->size);
}

static void read_script(struct content *content, struct stream *stream)
{
	const size_t most = stream->size ? MIN(stream->size, LONGEST_SCRIPT) : LONGEST_SCRIPT;
	AUTO_FREE uint8_t *start = memory_resize(NULL, most, 1);

	if (sniff_has_payload((struct bytes){ start, stream_read_up_to(stream, start, most) }))
		content_mark_unsupported(content, "self-extracting");
}

static void read_content(struct reading *reading, struct stream *stream)
{
	const struct file_format format = reading->file.format;
	struct content *content = reading->file.content;

	if (stream->error.message)
		return;
	if (format.kind == KIND_BINARY)
		read_binary(reading, stream);
	else if (format.kind == KIND_UNSUPPORTED)
		content_mark_unsupported(content, format.name);
	else if (format.kind == KIND_SCRIPT && !reading->file.must_be_known)
		read_script(content, stream);
	else if (format.kind != KIND_TEXT)
		read_nested(reading, stream);
	else if (stream->size && stream->size <= LARGEST_TEXT)
		keep_text(stream, content, &reading->unpacking->text_bytes, MOST_TEXT);
}

/* NOLINTEND(misc-no-recursion) */

void unpack(struct pool *pool, struct stream *stream, struct packed_file file)
{
	struct unpacking unpacking = {
		.pool = pool,
		.most_bytes = stream->size ? UNPACKED_ALLOWANCE + stream->size * UNPACKED_RATIO
					   : UNPACKED_FROM_PIPE,
	};

	read_to_end(&(struct reading){ .unpacking = &unpacking, .file = file }, stream, false);
	if (unpacking.refusal.message)
		strlist_take(&file.content->errors, unpacking.refusal.message);
}
