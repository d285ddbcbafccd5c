#include "pprof/writer.h"

#include <stdlib.h>
#include <sys/param.h>

#include "summary/labels.h"

enum table {
	MAPPINGS,
	LOCATIONS,
	FUNCTIONS,
};

enum {
	GZIP_WINDOW = 15 + 16,
	GZIP_MEMORY = 8,
};

static void compress_bytes(struct pprof_writer *writer, struct bytes bytes, int flush)
{
	uint8_t block[BUFSIZ];

	writer->gzip.next_in = bytes_for_libelf(bytes);
	writer->gzip.avail_in = (unsigned)bytes.size;
	do {
		writer->gzip.next_out = block;
		writer->gzip.avail_out = sizeof(block);
		deflate(&writer->gzip, flush);
		fwrite(block, 1, sizeof(block) - writer->gzip.avail_out, writer->out);
	} while (writer->gzip.avail_out == 0);
}

void pprof_writer_add(struct pprof_writer *writer, const Pprof__Profile *piece)
{
	AUTO_FREE uint8_t *packed =
		memory_resize(NULL, pprof__profile__get_packed_size(piece) + 1, 1);

	compress_bytes(writer, (struct bytes){ packed, pprof__profile__pack(piece, packed) },
		       Z_NO_FLUSH);
}

#define ADD_ITEM(writer, list, item)                                                               \
	do {                                                                                       \
		Pprof__Profile piece = PPROF__PROFILE__INIT;                                       \
                                                                                                   \
		piece.n_##list = 1;                                                                \
		piece.list = &(__typeof__(*piece.list)){ item };                                   \
		pprof_writer_add(writer, &piece);                                                  \
	} while (0)

void pprof_writer_add_sample(struct pprof_writer *writer, Pprof__Sample *sample)
{
	ADD_ITEM(writer, samples, sample);
}

int64_t pprof_writer_string(struct pprof_writer *writer, const char *text)
{
	void **known = hash_table_place(&writer->strings, bytes_of_text(text ? text : ""));

	if (!*known) {
		/* Some readers refuse what is not UTF-8. */
		AUTO_FREE char *printable = labels_printable(text ? text : "");

		*(int64_t *)(*known = memory_new(1, sizeof(int64_t))) = writer->string_count++;
		ADD_ITEM(writer, strings, printable);
	}
	return *(const int64_t *)*known;
}

/* Returns whether the key is new. */
static bool find_id(struct pprof_writer *writer, enum table table, struct bytes key, uint64_t *id)
{
	void **known = hash_table_place(&writer->ids[table], key);
	const bool is_new = !*known;

	if (is_new)
		*(uint64_t *)(*known = memory_new(1, sizeof(*id))) = ++writer->last_ids[table];
	*id = *(const uint64_t *)*known;
	return is_new;
}

static uint64_t mapping_of(struct pprof_writer *writer, const struct point *point)
{
	const struct region *region = &point->region;
	const struct module *module = region->module;
	Pprof__Mapping mapping = PPROF__MAPPING__INIT;

	if (!find_id(writer, MAPPINGS,
		     HASH_KEY(module->number, region->address, region->end, region->offset),
		     &mapping.id))
		return mapping.id;
	mapping.start = region->address;
	mapping.end = region->end;
	mapping.offset = region->offset;
	mapping.path = pprof_writer_string(writer, module->path);
	mapping.build_id = pprof_writer_string(writer, module->build_id);
	/* Without it, pprof looks for the file, and names the functions if it finds that. */
	mapping.has_functions = !module->trouble.message;
	mapping.has_files = mapping.has_lines =
		module_source_line(point->site, point->address).file != NULL;
	ADD_ITEM(writer, mappings, &mapping);
	return mapping.id;
}

static uint64_t function_of(struct pprof_writer *writer, const struct site *site, const char *file)
{
	Pprof__Function function = PPROF__FUNCTION__INIT;

	function.file = pprof_writer_string(writer, file);
	if (!find_id(writer, FUNCTIONS, HASH_KEY(site->number, (uint64_t)function.file),
		     &function.id))
		return function.id;
	function.name = pprof_writer_string(writer, writer->labels->items[site->number]);
	function.symbol = site->name ? pprof_writer_string(writer, site->name) : function.name;
	ADD_ITEM(writer, functions, &function);
	return function.id;
}

void pprof_writer_add_location(struct pprof_writer *writer, Pprof__Location location,
			       const struct point *point)
{
	Pprof__Line line = PPROF__LINE__INIT;
	Pprof__Line *lines = &line;

	if (point && location.n_lines == 0) {
		const struct source_line source = module_source_line(point->site, point->address);

		line.function_id = function_of(writer, site_merged(point->site), source.file);
		line.line = source.file ? source.line : 0;
		location.lines = &lines;
		location.n_lines = 1;
	}
	ADD_ITEM(writer, locations, &location);
}

uint64_t pprof_writer_location(struct pprof_writer *writer, const struct point *point)
{
	Pprof__Location location = PPROF__LOCATION__INIT;

	if (!find_id(writer, LOCATIONS, HASH_KEY(point->number), &location.id))
		return location.id;
	if (writer->original) {
		const Pprof__Mapping *mapping =
			original_place_of(writer->original, point, &location.address);

		location.mapping_id = mapping ? mapping->id : 0;
	} else if (point->mapped_at) {
		location.mapping_id = mapping_of(writer, point);
		location.address = point->mapped_at;
	}
	pprof_writer_add_location(writer, location, point);
	return location.id;
}

void pprof_writer_open(struct pprof_writer *writer, FILE *out, const struct strlist *labels,
		       const struct original *original)
{
	*writer = (struct pprof_writer){ .out = out, .labels = labels, .original = original };
	if (deflateInit2(&writer->gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		memory_checked(NULL);
	if (!original) {
		pprof_writer_string(writer, "");
		return;
	}

	Pprof__Profile rest = *original->message;
	for (size_t i = 0; i < rest.n_locations; i++)
		writer->last_ids[LOCATIONS] =
			MAX(writer->last_ids[LOCATIONS], rest.locations[i]->id);
	for (size_t i = 0; i < rest.n_functions; i++)
		writer->last_ids[FUNCTIONS] =
			MAX(writer->last_ids[FUNCTIONS], rest.functions[i]->id);
	writer->string_count = (int64_t)rest.n_strings;
	*hash_table_place(&writer->strings, bytes_of_text("")) = memory_new(1, sizeof(int64_t));
	rest.n_samples = rest.n_locations = 0;
	pprof_writer_add(writer, &rest);
}

void pprof_writer_close(struct pprof_writer *writer)
{
	compress_bytes(writer, (struct bytes){ 0 }, Z_FINISH);
	deflateEnd(&writer->gzip);
	hash_table_free(&writer->strings, free);
	for (enum table table = 0; table < ARRAY_SIZE(writer->ids); table++)
		hash_table_free(&writer->ids[table], free);
}
