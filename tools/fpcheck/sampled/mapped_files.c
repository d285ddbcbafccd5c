#include "sampled/mapped_files.h"

#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "sampled/module.h"
#include "sampled/proc.h"
#include "sampled/proc_maps.h"

/* One that is out of reach keeps the kernel's name for it, and so is reported as missing. */
static void add_file(const struct mapping *mapping, struct hash_table *met, struct strlist *paths)
{
	struct file_version version = { 0 };
	AUTO_FREE char *found = code_file_locate(mapping, &version);
	struct stat here;

	if (module_kind_of(mapping) != MODULE_FILE ||
	    !hash_table_add(met, HASH_KEY(mapping->device, mapping->inode)))
		return;
	if (stat(mapping->path, &here) == 0 && here.st_dev == version.device &&
	    here.st_ino == version.inode)
		strlist_add(paths, mapping->path);
	else
		strlist_take(paths,
			     found ? text_copy(found)
				   : text_format("/proc/%u/root%s", mapping->pid, mapping->path));
}

static bool add_process(pid_t pid, struct hash_table *met, struct strlist *paths,
			struct error *error)
{
	AUTO(proc_maps_clear) struct proc_maps maps = { 0 };

	if (!proc_is_running(pid))
		return FAIL(error, "there is no process %d", (int)pid);
	if (!proc_maps_read(&maps, pid))
		return FAIL(error, UNREADABLE_MAPS, (int)pid, strerror(errno));
	for (size_t i = 0; i < maps.mappings.count; i++)
		add_file(&maps.mappings.items[i], met, paths);
	return maps.mappings.count || FAIL(error, "process %d is a thread of the kernel", (int)pid);
}

bool mapped_files_list(const struct strlist *pids, struct strlist *paths, struct error *error)
{
	AUTO(hash_table_clear) struct hash_table met = { 0 };
	struct ids ids = { 0 };
	bool is_listed = proc_parse_pids(pids, &ids, error);

	for (size_t i = 0; is_listed && i < ids.count; i++)
		is_listed = add_process(ids.items[i], &met, paths, error);
	free(ids.items);
	return is_listed;
}
