/*
 * A lead, two headers and a payload, which may be compressed. In its newer form, each member has
 * only its number in the header's lists of files. All numbers are big-endian.
 */
#include "scan/rpm_package.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"
#include "map.h"
#include "scan/bounds.h"

#define HEADER_MAGIC "\x8e\xad\xe8\x01"
#define NUMBERED_MAGIC "07070X"
#define TRAILER_MAGIC "070701"
#define DAMAGED_HEADER "damaged package: its header cannot be read"

enum {
	LEAD_SIZE = 96,
	ROW_SIZE = 16,
	MEMBER_HEADER_SIZE = 16, /* the magic, eight digits and padding */
	GHOST_FLAG = 1 << 6,     /* the file is not in the payload */
};

enum tag {
	TAG_SIZES = 1028,
	TAG_MODES = 1030,
	TAG_LINK_TARGETS = 1036,
	TAG_FLAGS = 1037,
	TAG_DEVICES = 1095,
	TAG_INODES = 1096,
	TAG_DIRECTORY_NUMBERS = 1116,
	TAG_BASE_NAMES = 1117,
	TAG_DIRECTORIES = 1118,
	TAG_LONG_SIZES = 5008,
};

struct header {
	uint8_t *memory;
	struct bytes rows; /* each has a tag, a type, an offset into the store and a count */
	struct bytes store;
};

struct list {
	struct bytes bytes; /* to the end of the store */
	size_t count;
};

struct file {
	const char *directory;
	const char *base_name;
	const char *target;
	uint64_t size;
	mode_t mode;
	struct file *next_link; /* from the holder, through its other hard links */
	struct file *holder;    /* the last of its hard links, which has the bytes */
	bool is_awaited;
};

struct files {
	struct file *items;
	size_t count;
};

static uint64_t number_at(struct bytes bytes, size_t index, size_t size)
{
	const struct bytes digits = bytes_slice(bytes, index * size, size);
	uint64_t number = 0;

	for (size_t i = 0; i < digits.size; i++)
		number = number << 8 | digits.data[i];
	return number;
}

static void header_clear(struct header *header)
{
	free(header->memory);
}

static bool read_header(struct header *header, struct stream *stream, size_t alignment)
{
	uint8_t start[ROW_SIZE];
	const struct bytes intro = { start, sizeof(start) };

	if (!stream_read(stream, start, sizeof(start)))
		return false;
	if (!bytes_start_with(intro, HEADER_MAGIC))
		return FAIL(&stream->error, DAMAGED_HEADER);

	const uint64_t rows = number_at(intro, 2, 4) * ROW_SIZE;
	const uint64_t store = number_at(intro, 3, 4);
	header->memory = stream_take(stream, rows + store, LARGEST_PACKAGE_HEADER);
	if (!header->memory)
		return false;
	header->rows = (struct bytes){ header->memory, rows };
	header->store = (struct bytes){ header->memory + rows, store };
	return stream_skip(stream, -store % alignment);
}

/* Empty if it is absent, or its items of at least `size` bytes do not fit. */
static struct list list_of(const struct header *header, enum tag tag, size_t size)
{
	for (size_t i = 0; i < header->rows.size / ROW_SIZE; i++) {
		const struct bytes row = bytes_slice(header->rows, i * ROW_SIZE, ROW_SIZE);
		const struct list list = { bytes_from(header->store, number_at(row, 2, 4)),
					   number_at(row, 3, 4) };

		if (number_at(row, 0, 4) == tag && list.count <= MOST_ENTRIES &&
		    list.count * size <= list.bytes.size)
			return list;
	}
	return (struct list){ 0 };
}

/* NULL past the end. stream_take() has put a NUL after the store. */
static const char *take_text(struct list *list)
{
	const char *text = list->bytes.size ? (const char *)list->bytes.data : NULL;

	if (text)
		list->bytes = bytes_from(list->bytes, strlen(text) + 1);
	return text;
}

static bool read_names(struct files *files, const struct header *header)
{
	struct list names = list_of(header, TAG_BASE_NAMES, 1);
	struct list targets = list_of(header, TAG_LINK_TARGETS, 1);
	struct list texts = list_of(header, TAG_DIRECTORIES, 1);
	const struct list numbers = list_of(header, TAG_DIRECTORY_NUMBERS, 4);
	AUTO_FREE const char **directories = memory_new(texts.count, sizeof(*directories));

	for (size_t i = 0; i < texts.count; i++)
		directories[i] = take_text(&texts);
	files->count = numbers.count;
	files->items = memory_new(files->count, sizeof(*files->items));
	for (size_t i = 0; i < files->count; i++) {
		struct file *file = &files->items[i];
		const uint64_t number = number_at(numbers.bytes, i, 4);

		file->directory = number < texts.count ? directories[number] : NULL;
		file->base_name = take_text(&names);
		file->target = take_text(&targets);
		if (!file->directory || !file->base_name || !file->target)
			return false;
	}
	return names.count == files->count;
}

static bool read_files(struct files *files, const struct header *header)
{
	const size_t width = list_of(header, TAG_LONG_SIZES, 8).count ? 8 : 4;
	const struct list sizes = list_of(header, width == 8 ? TAG_LONG_SIZES : TAG_SIZES, width);
	const struct list modes = list_of(header, TAG_MODES, 2);
	const struct list flags = list_of(header, TAG_FLAGS, 4);
	const struct list devices = list_of(header, TAG_DEVICES, 4);
	const struct list inodes = list_of(header, TAG_INODES, 4);
	AUTO(map_clear) struct map last_by_inode = { 0 };

	if (!read_names(files, header) || sizes.count != files->count ||
	    modes.count != files->count)
		return false;
	for (size_t i = files->count; i-- > 0;) {
		struct file *file = &files->items[i];
		const uint64_t inode = number_at(inodes.bytes, i, 4);
		AUTO_FREE char *key =
			text_format("%" PRIx64 " %" PRIx64, number_at(devices.bytes, i, 4), inode);

		file->size = number_at(sizes.bytes, i, width);
		file->mode = (mode_t)number_at(modes.bytes, i, 2);
		file->is_awaited = !(number_at(flags.bytes, i, 4) & GHOST_FLAG);
		file->holder = file;
		if (!S_ISREG(file->mode) || !file->is_awaited || inode == 0)
			continue;

		struct file *last = map_get(&last_by_inode, key);
		if (last) {
			file->holder = last;
			file->next_link = last->next_link;
			last->next_link = file;
		} else {
			map_set(&last_by_inode, key, file);
		}
	}
	return true;
}

static char *path_of(const struct file *file)
{
	return text_format("%s%s", file->directory, file->base_name);
}

static bool visit_file(const struct file *file, struct stream *payload,
		       const struct member_walk *walk)
{
	AUTO_FREE char *path = path_of(file);
	struct member member = { .type = S_ISDIR(file->mode) ? ENTRY_DIRECTORY : ENTRY_FILE,
				 .name = path,
				 .size = S_ISREG(file->mode) || S_ISLNK(file->mode) ? file->size
										    : 0 };

	if (S_ISLNK(file->mode)) {
		member.type = ENTRY_SYMLINK;
		member.target = file->target;
	}
	if (!members_visit_next(walk, member, payload) || !stream_skip(payload, -member.size % 4))
		return false;
	for (const struct file *link = file->next_link; link; link = link->next_link) {
		AUTO_FREE char *name = path_of(link);

		if (!walk->visit(walk->context, &(struct member){ .type = ENTRY_HARD_LINK,
								  .name = name,
								  .target = path }))
			return false;
	}
	return true;
}

static void visit_files(const struct files *files, struct stream *payload,
			const struct member_walk *walk)
{
	char text[MEMBER_HEADER_SIZE + 1] = { 0 };

	while (stream_read(payload, text, MEMBER_HEADER_SIZE) &&
	       !text_starts_with(text, TRAILER_MAGIC)) {
		const char *digits = text_after(text, NUMBERED_MAGIC);
		const size_t number = digits ? strtoul(digits, NULL, 16) : files->count;

		if (number >= files->count || !files->items[number].is_awaited) {
			error_set(&payload->error,
				  "damaged package: a member is not in its header");
			return;
		}

		struct file *file = &files->items[number];
		file->is_awaited = false;
		if (file->holder == file && !visit_file(file, payload, walk))
			return;
	}
	stream_drain(payload, LONGEST_PADDING);
	for (size_t i = 0; i < files->count && !payload->error.message; i++) {
		if (files->items[i].is_awaited)
			error_set(&payload->error, "damaged package: it lacks its file %s%s",
				  files->items[i].directory, files->items[i].base_name);
	}
}

static bool walk_payload(struct stream *payload, const struct header *header,
			 const struct member_walk *walk, struct error *error)
{
	struct files files = { 0 };
	bool was_read = false;

	if (!bytes_start_with((struct bytes){ payload->head, payload->head_size }, NUMBERED_MAGIC))
		was_read = members_of_archive(payload, walk, error);
	else if ((was_read = read_files(&files, header)))
		visit_files(&files, payload, walk);
	else
		error_set(error, DAMAGED_HEADER);
	free(files.items);
	if (payload->error.message)
		error_set(error, "%s", payload->error.message);
	return was_read;
}

bool rpm_package_walk(struct stream *stream, const struct member_walk *walk, struct error *error)
{
	AUTO(header_clear) struct header signature = { 0 };
	AUTO(header_clear) struct header header = { 0 };
	AUTO(stream_clear) struct stream rest = { .outer = stream };
	AUTO(stream_clear) struct stream plain = { 0 };

	if (!stream_skip(stream, LEAD_SIZE) || !read_header(&signature, stream, 8) ||
	    !read_header(&header, stream, 1))
		return false;

	const struct file_format format = sniff(stream_peek(&rest), "");
	if (format.kind != KIND_COMPRESSED)
		return walk_payload(&rest, &header, walk, error);
	stream_decompress(&plain, &rest, format);
	stream_peek(&plain);
	return walk_payload(&plain, &header, walk, error);
}
