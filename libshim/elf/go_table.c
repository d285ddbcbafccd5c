#include "elf/go_table.h"

#include <limits.h>
#include <stdlib.h>

#include "base/reader.h"
#include "base/text.h"
#include "elf/relocations.h"

#define MAGIC_1_2 0xfffffffbU
#define MAGIC_1_16 0xfffffffaU
#define MAGIC_1_18 0xfffffff0U
#define MAGIC_1_20 0xfffffff1U

enum header_word {
	HEADER_COUNT = 1,
	HEADER_TEXT_START = 3,
	HEADER_NAMES,
	HEADER_UNITS,
	HEADER_FILES,
	HEADER_VALUES,
	HEADER_FUNCTIONS,
	HEADER_WORDS,
};

enum {
	HEADER_SIZE = HEADER_WORDS * 8,
	INDEX_ENTRY_SIZE = 8,
	RECORD_NAME = 4,
	RECORD_FILE_VALUES = 20,
	RECORD_UNIT = 32,
	RECORD_FLAGS = 37, /* four bytes later from Go 1.20 */
	FLAG_ASSEMBLY = 4,
	/* In the runtime's module data, after the table's address, six slices and three words. */
	MODULE_TEXT_START = 22 * 8,
};

/* The directories of the standard library that hold assembly. */
static const char *const library_directories[] = {
	"runtime/", "internal/", "syscall/", "reflect/",           "sync/",
	"crypto/",  "hash/",     "math/",    "vendor/golang.org/",
};

static uint64_t header_word(struct bytes bytes, enum header_word word)
{
	return load_u64(bytes.data + (size_t)word * 8);
}

static uint32_t number_at(struct bytes bytes, uint64_t offset)
{
	return bytes_hold(bytes, offset, 4) ? load_u32(bytes.data + offset) : UINT32_MAX;
}

static const char *string_at(struct bytes strings, uint64_t offset)
{
	return offset < strings.size ? (const char *)strings.data + offset : NULL;
}

/* Cut at the last terminator, so that every offset into them gives a whole string. */
static struct bytes strings_between(struct bytes bytes, uint64_t start, uint64_t end)
{
	struct bytes strings = bytes_slice(bytes, start, end - start);

	while (strings.size != 0 && strings.data[strings.size - 1] != '\0')
		strings.size--;
	return strings;
}

static struct bytes record_of(const struct go_table *table, uint64_t index)
{
	return bytes_from(table->functions,
			  number_at(table->functions, index * INDEX_ENTRY_SIZE + 4));
}

/* The file of a function's first instruction. Values are zig-zag steps from -1. */
static const char *file_of(const struct go_table *table, struct bytes record)
{
	const uint32_t values = number_at(record, RECORD_FILE_VALUES);
	struct reader reader = { .bytes = bytes_from(table->values, values) };
	const uint64_t file = (uint32_t)(reader_leb128(&reader, false) / 2 - 1);

	if (values == 0 || reader.failed)
		return NULL;
	return string_at(table->files,
			 number_at(table->units, (number_at(record, RECORD_UNIT) + file) * 4));
}

/* Every Go program has runtime.goexit, in <root>runtime/asm_<arch>.s. */
static void find_library_root(struct go_table *table)
{
	for (uint64_t i = 0; i < table->count; i++) {
		const struct bytes record = record_of(table, i);
		const char *name = string_at(table->names, number_at(record, RECORD_NAME));

		if (!name || !text_equal(name, "runtime.goexit"))
			continue;

		const char *file = file_of(table, record);
		const char *last = file ? strrchr(file, '/') : NULL;
		const size_t length = last ? (size_t)(last - file) : 0;
		if (length >= strlen("runtime") && length < PATH_MAX) {
			table->library_root = file;
			table->library_root_length = length - strlen("runtime");
		}
		return;
	}
}

static bool is_library_assembly(const struct go_table *table, struct bytes record)
{
	const size_t flags = RECORD_FLAGS + (table->has_start_lines ? 4 : 0);
	const char *file = file_of(table, record);

	if (!file || flags >= record.size || !(record.data[flags] & FLAG_ASSEMBLY) ||
	    !table->library_root ||
	    strncmp(file, table->library_root, table->library_root_length) != 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(library_directories); i++) {
		if (text_starts_with(file + table->library_root_length, library_directories[i]))
			return true;
	}
	return false;
}

static bool has_header(struct bytes bytes)
{
	const uint32_t magic = number_at(bytes, 0);

	return bytes.size >= HEADER_SIZE && (magic == MAGIC_1_18 || magic == MAGIC_1_20) &&
	       load_u16(bytes.data + 4) == 0 && bytes.data[7] == 8;
}

bool go_table_parse(struct go_table *table, struct bytes bytes, struct error *error)
{
	const uint32_t magic = number_at(bytes, 0);

	*table = (struct go_table){ 0 };
	if (magic == MAGIC_1_2 || magic == MAGIC_1_16)
		return FAIL(
			error,
			"built by a Go older than 1.18, whose table of functions cannot be read");
	if (!has_header(bytes))
		return FAIL(error,
			    "Go's table of functions is damaged, or has an unknown version (%#x)",
			    magic);

	*table = (struct go_table){
		.count = header_word(bytes, HEADER_COUNT),
		.text_start = header_word(bytes, HEADER_TEXT_START),
		.has_start_lines = magic == MAGIC_1_20,
		.names = strings_between(bytes, header_word(bytes, HEADER_NAMES),
					 header_word(bytes, HEADER_UNITS)),
		.units = bytes_from(bytes, header_word(bytes, HEADER_UNITS)),
		.files = strings_between(bytes, header_word(bytes, HEADER_FILES),
					 header_word(bytes, HEADER_VALUES)),
		.values = bytes_from(bytes, header_word(bytes, HEADER_VALUES)),
		.functions = bytes_from(bytes, header_word(bytes, HEADER_FUNCTIONS)),
	};
	if (table->count >= table->functions.size / INDEX_ENTRY_SIZE)
		return FAIL(error, "Go's table of functions is truncated");
	find_library_root(table);
	return true;
}

bool go_table_get(const struct go_table *table, uint64_t index, struct go_function *function,
		  struct error *error)
{
	const uint32_t start = number_at(table->functions, index * INDEX_ENTRY_SIZE);
	const uint32_t end = number_at(table->functions, (index + 1) * INDEX_ENTRY_SIZE);
	const struct bytes record = record_of(table, index);

	*function = (struct go_function){
		.address = table->text_start + start,
		.size = end - start,
		.name = string_at(table->names, number_at(record, RECORD_NAME)),
		.library_assembly = is_library_assembly(table, record),
	};
	if (!function->name || end < start)
		return FAIL(error, "Go's table of functions is damaged at entry %llu",
			    (unsigned long long)index);
	return true;
}

/* Where in its section the table starts. A PIE that a C linker made keeps it among other data. */
static const struct section *locate(const struct image *image, uint64_t *offset)
{
	static const char *const own_sections[] = { ".gopclntab", ".data.rel.ro.gopclntab" };

	for (size_t i = 0; i < ARRAY_SIZE(own_sections); i++) {
		const struct section *own = image_section_named(image, own_sections[i]);

		if (own && own->bytes.size != 0)
			return own;
	}

	const struct section *shared = image_section_named(image, ".data.rel.ro");
	if (!shared || !image_section_named(image, ".go.buildinfo"))
		return NULL;
	for (*offset = 0; *offset < shared->bytes.size; *offset += 8) {
		if (has_header(bytes_from(shared->bytes, *offset)))
			return shared;
	}
	return NULL;
}

static uint64_t relocated_word(const struct image *image, const struct section *section,
			       uint64_t offset)
{
	if (!section || !bytes_hold(section->bytes, offset, 8))
		return 0;

	AUTO_FREE uint8_t *relocated = relocations_apply(image, section);
	return load_u64(relocated + offset);
}

bool go_table_read(struct go_table *table, const struct image *image, struct error *error)
{
	uint64_t offset = 0;
	const struct section *section = locate(image, &offset);

	*table = (struct go_table){ 0 };
	if (!section)
		return true;
	if (!go_table_parse(table, bytes_from(section->bytes, offset), error))
		return false;

	const struct section *module = image_section_named(image, ".go.module");
	if (module)
		table->text_start = relocated_word(image, module, MODULE_TEXT_START);
	else if (table->text_start == 0 && image->type != ET_EXEC)
		table->text_start =
			relocated_word(image, section, offset + (uint64_t)HEADER_TEXT_START * 8);
	return true;
}
