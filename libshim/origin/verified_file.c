#include "origin/verified_file.h"

#include <stdlib.h>

bool verified_file_open(struct verified_file *file, const char *path, struct error *error)
{
	*file = (struct verified_file){ 0 };
	return mapped_file_open(&file->mapping, path, error) &&
	       (!image_has_magic(file->mapping.bytes) ||
		image_open(&file->image, file->mapping.bytes, error));
}

bool verified_file_verify(struct verified_file *file, enum harm_search harm_search,
			  struct error *error)
{
	const struct verify_options options = { .harm_search = harm_search, .keeps_unwind = true };

	return verify_image(&file->image, options, &file->verification, error);
}

bool verified_file_read_names(struct verified_file *file, struct error *error)
{
	const size_t count = file->verification.findings.count;
	struct alias_range range = { 0 };

	if (file->names)
		return true;
	if (!aliases_open(&file->aliases, &file->image, error))
		return false;
	file->names = memory_new(count + 1, sizeof(*file->names));
	for (size_t i = 0; i < count; i++) {
		range = aliases_from(&file->aliases, range.first,
				     file->verification.findings.items[i].address);
		file->names[i] = range;
	}
	return true;
}

bool verified_file_is_stripped(const struct verified_file *file)
{
	return !image_section_of_type(&file->image, SHT_SYMTAB);
}

void verified_file_close(struct verified_file *file)
{
	free(file->names);
	aliases_close(&file->aliases);
	verification_clear(&file->verification);
	image_close(&file->image);
	mapped_file_close(&file->mapping);
	*file = (struct verified_file){ 0 };
}
