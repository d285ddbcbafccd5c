#include "origin/exempt_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/image.h"
#include "process/process.h"

static bool append_text(Elf_Scn *section, char *text)
{
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return false;
	data->d_buf = text;
	data->d_size = strlen(text) + 1;
	data->d_align = 1;
	return true;
}

static bool add_section(Elf *elf, char *content)
{
	char name[] = EXEMPT_MARK_SECTION;
	size_t names_index;
	GElf_Shdr names_header;

	if (!elf || elf_getshdrstrndx(elf, &names_index) != 0)
		return false;

	/* Sections will move, so libelf must have read each of them first. */
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		elf_getdata(section, NULL);

	Elf_Scn *names = elf_getscn(elf, names_index);
	Elf_Scn *mark = elf_newscn(elf);
	if (!mark || !gelf_getshdr(names, &names_header))
		return false;

	GElf_Shdr header = {
		.sh_name = (GElf_Word)names_header.sh_size,
		.sh_type = SHT_PROGBITS,
		.sh_flags = SHF_EXCLUDE,
		.sh_addralign = 1,
	};
	elf_flagelf(elf, ELF_C_SET, ELF_F_DIRTY | ELF_F_PERMISSIVE);
	return append_text(names, name) && append_text(mark, content) &&
	       gelf_update_shdr(mark, &header) && elf_update(elf, ELF_C_WRITE) >= 0;
}

static bool write_marked(int copy, struct bytes object, const char *exemption_name,
			 struct error *error)
{
	AUTO_FREE char *content = text_copy(exemption_name);

	if (!file_write_all(copy, object.data, object.size))
		return FAIL(error, "%s", strerror(errno));

	Elf *elf = elf_begin(copy, ELF_C_RDWR, NULL);
	const bool ok = add_section(elf, content) || FAIL(error, "%s", elf_errmsg(-1));
	elf_end(elf);
	return ok;
}

/* Through a copy, because a compiler cache may have hard-linked the object to its own. */
static bool replace_with_marked(const char *path, mode_t mode, struct bytes object,
				const char *exemption_name, struct error *error)
{
	AUTO_FREE char *directory = path_directory(path);
	AUTO_FREE char *temporary = path_join(directory, ".fpcc-XXXXXX");

	process_hold_signals();

	AUTO_CLOSE const int copy = mkostemp(temporary, O_CLOEXEC);
	bool ok = copy >= 0 ? write_marked(copy, object, exemption_name, error)
			    : FAIL(error, "%s", strerror(errno));
	if (ok && (fchmod(copy, mode & ACCESSPERMS) != 0 || rename(temporary, path) != 0))
		ok = FAIL(error, "%s", strerror(errno));
	if (!ok && copy >= 0)
		unlink(temporary);
	process_release_signals();
	return ok;
}

bool exempt_mark_add(const char *path, const char *exemption_name, struct error *error)
{
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(image_close) struct image image = { 0 };
	AUTO_FREE char *real_path = path_resolve(path);
	struct stat status;

	if (stat(real_path, &status) != 0 || !S_ISREG(status.st_mode))
		return true;

	bool ok = mapped_file_open(&file, real_path, error);
	if (ok && !image_has_magic(file.bytes))
		return true;
	ok = ok && image_open(&image, file.bytes, error);
	if (ok && image.type == ET_REL && !image_section_named(&image, EXEMPT_MARK_SECTION))
		ok = replace_with_marked(real_path, status.st_mode, file.bytes, exemption_name,
					 error);
	return ok || FAIL(error, "cannot mark %s as exempt: %s", path, error->message);
}
