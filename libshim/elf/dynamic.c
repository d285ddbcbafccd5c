#include "elf/dynamic.h"

#include <limits.h>
#include <stdlib.h>

#include "base/text.h"

enum {
	MOST_NEEDED = 4096,
	LONGEST_SEARCH_PATH = 1 << 20,
};

static char *string_at(struct bytes strings, uint64_t offset, size_t longest)
{
	const struct bytes rest = bytes_from(strings, offset);

	if (!rest.data || !memchr(rest.data, '\0', rest.size < longest ? rest.size : longest))
		return NULL;
	return text_copy((const char *)rest.data);
}

static bool read_string(const struct image *image, struct bytes strings, int64_t tag, char **slot)
{
	uint64_t offset = 0;

	if (!image_dynamic_value(image, tag, &offset))
		return true;
	*slot = string_at(strings, offset, LONGEST_SEARCH_PATH);
	return *slot != NULL;
}

static bool read_needed(struct dynamic *dynamic, const struct image *image, struct bytes strings)
{
	const GElf_Phdr *segment = image_segment_of_type(image, PT_DYNAMIC);
	Elf_Data *data = elf_getdata_rawchunk(image->elf, (int64_t)segment->p_offset,
					      segment->p_filesz, ELF_T_DYN);
	GElf_Dyn entry;

	for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
		if (entry.d_tag != DT_NEEDED)
			continue;

		char *name = dynamic->needed.count < MOST_NEEDED
				     ? string_at(strings, entry.d_un.d_val, PATH_MAX)
				     : NULL;
		if (!name)
			return false;
		strlist_take(&dynamic->needed, name);
	}
	return data != NULL;
}

bool dynamic_read(struct dynamic *dynamic, const struct image *image, struct error *error)
{
	const GElf_Phdr *interpreter = image_segment_of_type(image, PT_INTERP);
	uint64_t value = 0;

	*dynamic = (struct dynamic){ 0 };
	if (image->type != ET_EXEC && image->type != ET_DYN)
		return true;
	dynamic->arch_name = image->arch_name;
	/* A file of debug info keeps its segments' headers, but not their bytes. */
	if (!image_dynamic_value(image, DT_STRTAB, &value))
		return true;

	/* patchelf may leave the table across two adjacent segments. */
	struct bytes strings = image_bytes_at(image, value);
	if (strings.data)
		strings = bytes_from(image->bytes, (uint64_t)(strings.data - image->bytes.data));
	if (interpreter)
		dynamic->interpreter = string_at(image->bytes, interpreter->p_offset, PATH_MAX);
	dynamic->skips_default_directories =
		image_dynamic_value(image, DT_FLAGS_1, &value) && (value & DF_1_NODEFLIB);
	if ((interpreter && !dynamic->interpreter) || !read_needed(dynamic, image, strings) ||
	    !read_string(image, strings, DT_SONAME, &dynamic->soname) ||
	    !read_string(image, strings, DT_RPATH, &dynamic->rpath) ||
	    !read_string(image, strings, DT_RUNPATH, &dynamic->runpath))
		return FAIL(error, "damaged ELF file: its list of libraries cannot be read");
	return true;
}

void dynamic_clear(struct dynamic *dynamic)
{
	free(dynamic->interpreter);
	free(dynamic->soname);
	free(dynamic->rpath);
	free(dynamic->runpath);
	strlist_clear(&dynamic->needed);
	*dynamic = (struct dynamic){ 0 };
}
