#include "root/tools.h"

#include <elf.h>
#include <stddef.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "build/shims.h"
#include "process/injected.h"
#include "process/search_path.h"
#include "root/displace.h"
#include "root/dpkg.h"

/* The system's own, and those of the official images of Go and Rust and of Red Hat's toolsets. */
static const char *const places[] = {
	"/usr/bin",
	"/bin",
	"/usr/local/bin",
	"/usr/local/go/bin",
	"/usr/local/rustup/toolchains/*/bin",
	"/root/.rustup/toolchains/*/bin",
	"/opt/rh/*/root/usr/bin",
};

static bool is_injected(const char *path)
{
	const struct tool_name name = tool_name_parse(path);

	return name.tool->is_injected && name.family != FAMILY_FPCC;
}

static void leave_alone(struct injection *injection, const char *path, const char *cause)
{
	AUTO_FREE char *line = text_format("%s (%s)", path, cause);

	if (!strlist_contains(&injection->left_alone, line))
		strlist_add(&injection->left_alone, line);
}

static bool consider(struct injection *injection, const char *path, struct strlist *files,
		     struct error *error)
{
	const struct root *root = injection->root;
	AUTO(root_file_clear) struct root_file file = { 0 };
	AUTO_FREE char *real = text_format("%s" INJECTED_SUFFIX, path);
	AUTO_FREE char *diverter = dpkg_other_diverter(injection, path);
	AUTO_FREE char *diverted = diverter ? text_format("diverted by %s", diverter) : NULL;
	const mode_t mode = root_status(root, path).st_mode;

	if (strlist_contains(files, path) || !S_ISREG(mode) || !(mode & S_IXUSR))
		return true;
	if (!root_read(root, path, &file, error))
		return false;
	if (!is_injected(path))
		leave_alone(injection, path, "another program");
	else if (!bytes_start_with(file.bytes, ELFMAG))
		leave_alone(injection, path, "a script");
	else if (diverted)
		leave_alone(injection, path, diverted);
	else if (!displace_is_wrapper(file.bytes) || root_has(root, real))
		strlist_add(files, path);
	return true;
}

static void expand_place(const struct root *root, const char *place, struct strlist *directories)
{
	const char *star = strchr(place, '*');
	AUTO(strlist_clear) struct strlist names = { 0 };

	if (!star) {
		strlist_add(directories, place);
		return;
	}

	AUTO_FREE char *parent = text_copy_bytes(place, (size_t)(star - place) - 1);
	root_list(root, parent, &names);
	for (size_t i = 0; i < names.count; i++)
		strlist_take(directories, text_format("%s/%s%s", parent, names.items[i], star + 1));
}

/* Appends the file behind each name of a tool to wrap. */
static void list_tools(const struct root *root, const char *directory, struct strlist *files)
{
	AUTO(strlist_clear) struct strlist names = { 0 };

	root_list(root, directory, &names);
	for (size_t i = 0; i < names.count; i++) {
		const bool is_make = tool_role_of(names.items[i]) == ROLE_BUILD_SYSTEM;

		if (!(is_make || shims_is_wanted(names.items[i])) || !is_injected(names.items[i]))
			continue;

		AUTO_FREE char *path = path_join(directory, names.items[i]);
		char *file = root_resolve(root, path);
		if (file)
			strlist_take(files, file);
	}
}

/* They may be a user's own, so they are not changed; but a build will find them. */
static void note_others_on_path(struct injection *injection, const struct strlist *found)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };
	AUTO(strlist_clear) struct strlist files = { 0 };

	strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		if (directories.items[i][0] == '/')
			list_tools(injection->root, directories.items[i], &files);
	}
	for (size_t i = 0; i < files.count; i++) {
		if (is_injected(files.items[i]) && !strlist_contains(found, files.items[i]))
			leave_alone(injection, files.items[i],
				    "not in a system directory; run its builds under fpenv");
	}
}

bool tools_find(struct injection *injection, struct strlist *files, struct error *error)
{
	const struct strlist *recorded = &injection->record.paths[RECORD_TOOL];
	AUTO(strlist_clear) struct strlist directories = { 0 };
	AUTO(strlist_clear) struct strlist found = { 0 };
	bool ok = true;

	/* A recorded tool stays wrapped when it loses the link by which it was found. */
	for (size_t i = 0; ok && i < recorded->count; i++) {
		AUTO_FREE char *real = text_format("%s" INJECTED_SUFFIX, recorded->items[i]);

		if (injection->has_dpkg && !root_has(injection->root, recorded->items[i]) &&
		    root_has(injection->root, real))
			strlist_add(files, recorded->items[i]);
		ok = consider(injection, recorded->items[i], files, error);
	}
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		expand_place(injection->root, places[i], &directories);
	for (size_t i = 0; i < directories.count; i++)
		list_tools(injection->root, directories.items[i], &found);
	for (size_t i = 0; ok && i < found.count; i++)
		ok = consider(injection, found.items[i], files, error);
	if (text_equal(injection->root->path, "/"))
		note_others_on_path(injection, &found);
	return ok;
}

static bool is_compiler(enum tool_role role)
{
	return role == ROLE_C_COMPILER || role == ROLE_OTHER_COMPILER;
}

static struct bytes machine_of(struct bytes elf)
{
	return bytes_slice(elf, offsetof(Elf64_Ehdr, e_machine), sizeof(Elf64_Half));
}

bool tools_check(const struct injection *injection, const struct strlist *files,
		 struct bytes wrapper, struct error *error)
{
	const char *foreign = NULL;

	for (size_t i = 0; i < files->count; i++) {
		AUTO(root_file_clear) struct root_file file = { 0 };

		if (!is_compiler(tool_role_of(files->items[i])))
			continue;
		if (!root_read(injection->root, files->items[i], &file, error))
			return false;
		if (!file.text || bytes_equal(machine_of(file.bytes), machine_of(wrapper)))
			return true;
		foreign = files->items[i];
	}
	if (foreign)
		return FAIL(error, "%s in %s is not built for " FPCC_HOST ", as this fpcc is",
			    foreign, injection->root->path);
	if (injection->left_alone.count)
		return FAIL(error, "%s has no compiler that can be wrapped, only %s",
			    injection->root->path, injection->left_alone.items[0]);
	return FAIL(error, "%s has no compiler; install one first", injection->root->path);
}
