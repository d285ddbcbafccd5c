#include "elf/debug_file.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/symbols.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

/* For .gnu_debugdata. A symbol table shrinks about tenfold, and `xz -9` needs 65 MiB. */
enum {
	MOST_EMBEDDED_RATIO = 200,
	LARGEST_EMBEDDED = 1 << 30,
	MOST_DECODER_MEMORY = 128 << 20,
};

static char *read_build_id(const struct image *image)
{
	const void *id = NULL;
	const ssize_t size = dwelf_elf_gnu_build_id(image->elf, &id);

	if (size <= 0)
		return NULL;

	char *text = memory_new((size_t)size + 1, 2);
	for (ssize_t i = 0; i < size; i++)
		snprintf(text + 2 * i, sizeof("ff"), "%02x", ((const uint8_t *)id)[i]);
	return text;
}

struct debug_key debug_key_wanted(const struct image *image)
{
	struct debug_key key = { .build_id = read_build_id(image) };
	const char *link = dwelf_elf_gnu_debuglink(image->elf, &key.checksum);

	key.link = link ? text_copy(path_base(link)) : NULL;
	return key;
}

struct debug_key debug_key_offered(const struct image *image, bool needs_checksum)
{
	struct debug_key key = { .build_id = read_build_id(image) };

	if (!key.build_id || needs_checksum)
		key.checksum = (uint32_t)crc32_z(0, image->bytes.data, image->bytes.size);
	return key;
}

bool debug_key_fits(const struct debug_key *wanted, const struct debug_key *offered)
{
	if (wanted->build_id && offered->build_id)
		return text_equal(wanted->build_id, offered->build_id);
	return wanted->link && wanted->checksum == offered->checksum;
}

void debug_key_clear(struct debug_key *key)
{
	free(key->build_id);
	free(key->link);
	*key = (struct debug_key){ 0 };
}

struct strlist debug_key_paths(const struct debug_key *wanted, const char *path)
{
	const int directory = (int)(path_base(path) - path);
	struct strlist paths = { 0 };

	if (wanted->link) {
		strlist_take(&paths, text_format("%.*s%s", directory, path, wanted->link));
		strlist_take(&paths, text_format("%.*s.debug/%s", directory, path, wanted->link));
	}
	for (int root = directory; root-- > 0;) {
		if (path[root] == '/' && wanted->build_id)
			strlist_take(&paths,
				     text_format("%.*s" DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug",
						 root, path, wanted->build_id,
						 wanted->build_id + 2));
		if (path[root] == '/' && wanted->link)
			strlist_take(&paths,
				     text_format("%.*s" DEBUG_DIRECTORY "%.*s%s", root, path,
						 directory - root, path + root, wanted->link));
	}
	return paths;
}

static bool has_lines(const struct image *image)
{
	return image_section_named(image, ".debug_line") ||
	       image_section_named(image, ".zdebug_line");
}

static bool has_symbols(const struct image *image)
{
	return image_section_of_type(image, SHT_SYMTAB);
}

/* Symbols count only in sections that hold code. False if the two files place theirs differently.
 */
static bool lend_code(const struct image *image, struct image *debug)
{
	for (size_t i = 0; i < debug->section_count; i++) {
		struct section *section = &debug->sections[i];

		if (!(section->flags & SHF_EXECINSTR) || section->size == 0)
			continue;
		section->bytes =
			bytes_slice(image_bytes_at(image, section->address), 0, section->size);
		if (!section->bytes.data)
			return false;
	}

	const struct section *own = image_section_named(image, ".text");
	const struct section *other = image_section_named(debug, ".text");
	return !own || (other && own->address == other->address && own->size == other->size);
}

/* Names decide exemptions, so a file that a stranger has put under /tmp/usr gives none. */
static bool is_trusted(const char *candidate, const char *image_path)
{
	struct stat status;
	struct stat own;

	return stat(candidate, &status) == 0 && S_ISREG(status.st_mode) &&
	       (file_owner_is_trusted(status.st_uid) ||
		(stat(image_path, &own) == 0 && own.st_uid == status.st_uid));
}

static bool open_candidate(struct debug_file *debug, const struct image *image,
			   const struct debug_key *wanted, const char *candidate)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct symbol_table table;

	if (!mapped_file_open(&debug->file, candidate, &ignored) ||
	    !image_open(&debug->image, debug->file.bytes, &ignored) ||
	    !symbol_table_open(&table, &debug->image, SHT_SYMTAB, &ignored))
		return false;
	/* A link may have the name of the stripped file itself. */
	if (has_symbols(&debug->image) <= has_symbols(image) &&
	    has_lines(&debug->image) <= has_lines(image))
		return false;

	AUTO(debug_key_clear)
	struct debug_key offered = debug_key_offered(&debug->image, !wanted->build_id);
	return debug_key_fits(wanted, &offered) && lend_code(image, &debug->image);
}

/* No bytes if the data is damaged or past the limits. */
static struct bytes unpack_embedded(struct debug_file *debug, struct bytes packed)
{
	const size_t most = MIN(packed.size * MOST_EMBEDDED_RATIO, LARGEST_EMBEDDED);
	lzma_stream xz = { .next_in = packed.data, .avail_in = packed.size };
	lzma_ret status = lzma_stream_decoder(&xz, MOST_DECODER_MEMORY, 0);

	for (size_t room = 0; status == LZMA_OK && xz.total_out < most;) {
		debug->unpacked =
			memory_grow(debug->unpacked, &room, xz.total_out + packed.size, 1);
		xz.next_out = debug->unpacked + xz.total_out;
		xz.avail_out = room - xz.total_out;
		status = lzma_code(&xz, LZMA_FINISH);
	}

	const struct bytes bytes = { debug->unpacked,
				     status == LZMA_STREAM_END ? xz.total_out : 0 };
	lzma_end(&xz);
	return bytes;
}

void debug_file_attach_embedded(struct debug_file *debug, struct image *image)
{
	const struct section *section = image_section_named(image, ".gnu_debugdata");
	AUTO(error_clear) struct error ignored = { 0 };
	struct symbol_table table;

	if (!section || image->type == ET_REL || has_symbols(image))
		return;
	if (image_open(&debug->image, unpack_embedded(debug, section->bytes), &ignored) &&
	    symbol_table_open(&table, &debug->image, SHT_SYMTAB, &ignored) && table.count &&
	    lend_code(image, &debug->image))
		image->debug = &debug->image;
	else
		debug_file_close(debug);
}

void debug_file_attach(struct debug_file *debug, struct image *image, const char *path)
{
	if (image->type == ET_REL || (has_symbols(image) && has_lines(image)))
		return;

	AUTO(debug_key_clear) struct debug_key wanted = debug_key_wanted(image);
	AUTO(strlist_clear) struct strlist candidates = debug_key_paths(&wanted, path);

	for (size_t i = 0; !image->debug && i < candidates.count; i++) {
		if (is_trusted(candidates.items[i], path) &&
		    open_candidate(debug, image, &wanted, candidates.items[i]))
			image->debug = &debug->image;
		else
			debug_file_close(debug);
	}
	if (!image->debug)
		debug_file_attach_embedded(debug, image);
}

void debug_file_close(struct debug_file *debug)
{
	image_close(&debug->image);
	mapped_file_close(&debug->file);
	free(debug->unpacked);
	debug->unpacked = NULL;
}
