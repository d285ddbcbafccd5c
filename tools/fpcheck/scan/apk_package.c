/*
 * Blocks, which may be compressed as a whole. The first is a tree of values that lists directories
 * and their files. Signatures follow, and then a block for each file with bytes, in that order.
 */
#include "scan/apk_package.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/reader.h"
#include "base/text.h"
#include "scan/bounds.h"

#define DAMAGED "damaged package: "

enum block_type {
	BLOCK_TREE,
	BLOCK_SIGNATURE,
	BLOCK_DATA,
	BLOCK_LONG, /* its real type and a longer size follow */
};

/* The high four bits of a value. The rest is a small number itself, or else an offset. */
enum value_type {
	VALUE_SMALL_NUMBER = 1,
	VALUE_NUMBER_32,
	VALUE_NUMBER_64,
	VALUE_TEXT_8 = 8, /* by the size of its length */
	VALUE_TEXT_16,
	VALUE_TEXT_32,
	VALUE_ARRAY = 13,
	VALUE_OBJECT,
};

/* The slots of objects. */
enum {
	PACKAGE_DIRECTORIES = 2,
	NAME = 1,
	DIRECTORY_FILES = 3,
	FILE_SIZE = 3,
	FILE_TARGET = 6, /* a mode of 16 bits, and then a link's text */
};

enum {
	BLOCK_ALIGNMENT = 8,
	OFFSET_BITS = 28,
	SIZE_BITS = 30,
};

struct package {
	struct stream *stream;
	const struct member_walk *walk;
	struct bytes tree;
	uint64_t padding; /* of the block that was read last */
	bool is_damaged;
};

static struct reader reader_at(const struct package *package, uint32_t value)
{
	return (struct reader){ .bytes = package->tree, .offset = value % (1U << OFFSET_BITS) };
}

/* The first slot counts them all, itself too. An absent value is 0. */
static uint32_t slot_of(struct package *package, uint32_t value, uint32_t slot)
{
	struct reader reader = reader_at(package, value);
	const uint64_t count = value ? reader_number(&reader, 4) : 0;
	const struct bytes slots = count ? reader_take(&reader, (count - 1) * 4) : package->tree;

	package->is_damaged |= reader.failed || (value && value >> OFFSET_BITS < VALUE_ARRAY);
	if (package->is_damaged || slot >= count)
		return 0;
	return slot ? load_u32(slots.data + 4 * (size_t)(slot - 1)) : (uint32_t)count;
}

static uint64_t number_of(struct package *package, uint32_t value)
{
	const uint32_t type = value >> OFFSET_BITS;
	struct reader reader = reader_at(package, value);
	const uint64_t number = type <= VALUE_SMALL_NUMBER
					? reader.offset
					: reader_number(&reader, type == VALUE_NUMBER_32 ? 4 : 8);

	package->is_damaged |= reader.failed || type > VALUE_NUMBER_64;
	return number;
}

static struct bytes text_of(struct package *package, uint32_t value)
{
	const uint32_t type = value >> OFFSET_BITS;
	const bool is_text = type >= VALUE_TEXT_8 && type <= VALUE_TEXT_32;
	struct reader reader = reader_at(package, value);
	const struct bytes text = reader_take(
		&reader, is_text ? reader_number(&reader, 1U << (type - VALUE_TEXT_8)) : 0);

	package->is_damaged |= value && (reader.failed || !is_text);
	return text.data ? text : bytes_of_text("");
}

/* Leaves the stream at the bytes of the next block that is no signature. */
static bool find_block(struct package *package, enum block_type wanted, uint64_t *size)
{
	for (unsigned blocks = 0; blocks < MOST_SIGNATURES; blocks++) {
		uint8_t header[16];

		if (!stream_skip(package->stream, package->padding) ||
		    !stream_read(package->stream, header, 4))
			return false;

		const uint32_t high = load_u32(header) >> SIZE_BITS;
		const uint32_t low = load_u32(header) % (1U << SIZE_BITS);
		const size_t header_size = high == BLOCK_LONG ? sizeof(header) : 4;
		if (!stream_read(package->stream, header + 4, header_size - 4))
			return false;

		const uint32_t type = high == BLOCK_LONG ? low : high;
		*size = (high == BLOCK_LONG ? load_u64(header + 8) : low) - header_size;
		package->padding = -(*size + header_size) % BLOCK_ALIGNMENT;
		if (type == wanted)
			return true;
		if (type != BLOCK_SIGNATURE || *size > LARGEST_TEXT)
			break;
		package->padding += *size;
	}
	return FAIL(&package->stream->error, DAMAGED "a block is out of place");
}

static bool find_bytes(struct package *package, uint32_t directory, uint32_t file, uint64_t size)
{
	uint8_t numbers[8];
	uint64_t block_size = 0;

	if (!find_block(package, BLOCK_DATA, &block_size) ||
	    !stream_read(package->stream, numbers, sizeof(numbers)))
		return false;
	return (load_u32(numbers) == directory && load_u32(numbers + 4) == file &&
		block_size - sizeof(numbers) == size) ||
	       FAIL(&package->stream->error, DAMAGED "a block holds another file than is due");
}

static char *path_of(struct package *package, const char *directory, uint32_t object)
{
	const struct bytes name = text_of(package, slot_of(package, object, NAME));

	return text_format("%s/%.*s", directory, (int)name.size, (const char *)name.data);
}

static bool visit_directory(struct package *package, uint32_t directory, uint32_t number)
{
	const uint32_t files = slot_of(package, directory, DIRECTORY_FILES);
	AUTO_FREE char *parent = path_of(package, "", directory);
	bool goes_on = members_visit_next(
		package->walk, (struct member){ .type = ENTRY_DIRECTORY, .name = parent },
		package->stream);

	for (uint32_t i = 1; goes_on && i < slot_of(package, files, 0); i++) {
		const uint32_t file = slot_of(package, files, i);
		const struct bytes link = text_of(package, slot_of(package, file, FILE_TARGET));
		const mode_t mode = link.size < 2 ? 0 : load_u16(link.data);
		AUTO_FREE char *path = path_of(package, parent, file);
		AUTO_FREE char *target =
			S_ISLNK(mode) || S_ISREG(mode)
				? text_copy_bytes((const char *)link.data + 2, link.size - 2)
				: NULL;
		struct member member = { .type = ENTRY_FILE, .name = path, .target = target };

		if (target)
			member.type = S_ISLNK(mode) ? ENTRY_SYMLINK : ENTRY_HARD_LINK;
		if (link.size == 0)
			member.size = number_of(package, slot_of(package, file, FILE_SIZE));
		goes_on = !package->is_damaged &&
			  (!member.size || find_bytes(package, number, i, member.size)) &&
			  members_visit_next(package->walk, member, package->stream);
	}
	return goes_on;
}

static bool walk_blocks(struct stream *stream, const struct member_walk *walk)
{
	struct package package = { .stream = stream, .walk = walk };
	char magic[sizeof("ADB.pckg")] = { 0 };
	uint64_t size = 0;

	if (stream_read(stream, magic, sizeof(magic) - 1) && !text_starts_with(magic, "ADB."))
		return FAIL(&stream->error, DAMAGED "it holds no blocks");
	if (!text_equal(magic, "ADB.pckg") || !find_block(&package, BLOCK_TREE, &size))
		return false;

	AUTO_FREE uint8_t *tree = stream_take(stream, size, LARGEST_PACKAGE_HEADER);
	if (!tree)
		return false;
	package.tree = (struct bytes){ tree, size };
	/* The oldest version that can read it, three more bytes, and the root. */
	package.is_damaged = size < 8 || tree[0] != 0;

	const uint32_t directories =
		slot_of(&package, package.is_damaged ? 0 : load_u32(tree + 4), PACKAGE_DIRECTORIES);
	bool goes_on = true;
	for (uint32_t i = 1; goes_on && i < slot_of(&package, directories, 0); i++)
		goes_on = visit_directory(&package, slot_of(&package, directories, i), i);
	if (package.is_damaged)
		error_set(&stream->error, DAMAGED "its list of files cannot be read");
	else if (goes_on)
		stream_drain(stream, LONGEST_PADDING);
	return true;
}

bool apk_package_walk(struct stream *stream, const struct member_walk *walk, struct error *error)
{
	static const struct file_format compressions[] = {
		[1] = { .name = "deflate", .is_bare = true },
		[2] = { .name = "zstd", .filter = archive_read_support_filter_zstd },
	};
	AUTO(stream_clear) struct stream plain = { 0 };
	/* "ADBd" means deflate. "ADBc" is followed by a compression and its level. */
	uint8_t start[6] = { [4] = 1 };

	if (stream->head[3] == '.')
		return walk_blocks(stream, walk);
	if (!stream_read(stream, start, stream->head[3] == 'c' ? 6 : 4))
		return false;
	if (start[4] == 0)
		return walk_blocks(stream, walk);
	if (start[4] >= ARRAY_SIZE(compressions))
		return FAIL(error, "the package has a compression that is not read");
	stream_decompress(&plain, stream, compressions[start[4]]);

	const bool was_read = walk_blocks(&plain, walk);
	if (plain.error.message)
		error_set(error, "%s", plain.error.message);
	return was_read;
}
