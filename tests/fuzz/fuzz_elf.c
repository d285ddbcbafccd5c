/* ELF files and archives, through every reader to the verdicts and the reports. */
#include <stdlib.h>

#include "discover/discover.h"
#include "elf/archive.h"
#include "elf/debug_file.h"
#include "report/findings.h"
#include "unwind/layout.h"

enum {
	MOST_FUNCTIONS = 16,
	MOST_ADDRESSES = 64,
};

/* What `fpcheck run` asks of a sampled file. It starts at another function as the size changes. */
static void read_as_sampled(const struct image *image, struct error *error)
{
	struct debug_key key = debug_key_wanted(image);
	AUTO(program_clear) struct program program = { 0 };

	debug_key_clear(&key);
	if (image->type == ET_REL || !program_load(&program, image, error))
		return;
	for (size_t i = 0; i < program.list.functions.count && i < MOST_FUNCTIONS; i++) {
		const struct function *function =
			&program.list.functions
				 .items[(image->bytes.size + i) % program.list.functions.count];
		AUTO(layouts_clear)
		struct layouts layouts = { .program = &program, .function = function };

		for (uint32_t offset = 0; offset < function->size && offset < MOST_ADDRESSES;
		     offset++) {
			layouts_at(&layouts, function->address + offset);
			layouts_at_return(&layouts, function->address + offset + 1);
			layouts_can_return_to(&layouts, function->address + offset + 1);
		}
	}
}

static bool check(void *context, const char *name, struct bytes bytes, struct error *error)
{
	AUTO(image_close) struct image image = { 0 };
	struct checked_file file = { .path = name, .image = &image };

	if (image_open(&image, bytes, error) && image.arch != ARCH_OTHER &&
	    verify_image(&image, (struct verify_options){ .list_all = true }, &file.verification,
			 error)) {
		file.unwind.is_wanted =
			require_unwind(&image, (struct verify_options){ .threads = 1 },
				       &file.unwind, &file.problems, error);
		if (file.unwind.is_wanted)
			require_sframe(&image, &file.sframe, &file.problems, error);
		findings_write_json(&(struct json_writer){ .out = context }, &file);
		read_as_sampled(&image, error);
	}
	verification_clear(&file.verification);
	unwind_summary_clear(&file.unwind);
	problems_clear(&file.problems);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static FILE *nowhere;
	AUTO(error_clear) struct error error = { 0 };
	AUTO_FREE uint8_t *writable = memory_new(size, 1);
	const struct bytes bytes = { memcpy(writable, data, size), size };

	if (!nowhere)
		nowhere = fopen("/dev/null", "we");
	if (archive_has_magic(bytes))
		archive_walk(bytes, NULL, check, nowhere, &error);
	else
		check(nowhere, "file", bytes, &error);
	return 0;
}
