/* ELF files and archives, through every reader to the verdicts and the reports. */
#include <stdlib.h>

#include "elf/archive.h"
#include "report/findings.h"

static bool check(void *context, const char *name, struct bytes bytes, struct error *error)
{
	AUTO(image_close) struct image image = { 0 };
	struct checked_file file = { .path = name, .image = &image };

	if (image_open(&image, bytes, error) && image.arch != ARCH_OTHER &&
	    verify_image(&image, (struct verify_options){ .list_all = true }, &file.verification,
			 error))
		findings_write_json(context, &file);
	verification_clear(&file.verification);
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
