#include "sampled/binaries.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "elf/debug_file.h"
#include "sampled/clock.h"
#include "sampled/temporary.h"
#include "scan/tree.h"

struct offered_file {
	char *path;   /* on disk; or NULL, and then it is among the copies */
	off_t offset; /* there */
	size_t size;
	uint64_t hash; /* of its build id, or else of its bytes */
	bool has_symbols;
	bool has_namesake; /* another build has the same name */
};

void provenance_note_kernel(struct provenance *provenance, uint64_t text, const char *build_id)
{
	if (text)
		provenance->kernel_text = text;
	if (build_id)
		text_replace(&provenance->kernel_build_id, text_copy(build_id));
}

char *binaries_spell_build_id(struct bytes id)
{
	char *text = id.size ? memory_new(id.size + 1, 2) : NULL;

	for (size_t i = 0; i < id.size; i++)
		snprintf(text + 2 * i, sizeof("ff"), "%02x", id.data[i]);
	return text;
}

char *binaries_build_id_of(struct bytes elf_file)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(image_close) struct image image = { 0 };
	AUTO(debug_key_clear) struct debug_key key = { 0 };

	if (image_open(&image, elf_file, &ignored))
		key = debug_key_wanted(&image);
	return key.build_id ? text_copy(key.build_id) : NULL;
}

static void keep_copy(struct binaries *binaries, struct offered_file *file, struct bytes bytes)
{
	if (!binaries->copies && !(binaries->copies = temporary_open(&binaries->trouble)))
		return;
	file->offset = roundup(ftello(binaries->copies), sysconf(_SC_PAGESIZE));
	if (fseeko(binaries->copies, file->offset, SEEK_SET) != 0 ||
	    fwrite(bytes.data, 1, bytes.size, binaries->copies) != bytes.size ||
	    fflush(binaries->copies) != 0)
		error_set(&binaries->trouble, "cannot write a temporary file: %s", strerror(errno));
}

static void enter(struct map *map, const char *key, struct offered_file *file)
{
	struct offered_file *earlier = map_get(map, key);

	if (earlier && earlier->hash != file->hash)
		earlier->has_namesake = true;
	else if (!earlier || (file->has_symbols > earlier->has_symbols && !earlier->has_namesake))
		map_set(map, key, file);
}

void binaries_offer(struct binaries *binaries, const char *path, struct bytes bytes,
		    bool is_on_disk)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(image_close) struct image image = { 0 };

	if (!image_open(&image, bytes, &ignored) || image.type == ET_REL ||
	    image_is_debug_file(&image))
		return;

	AUTO(debug_key_clear) struct debug_key key = debug_key_wanted(&image);
	struct offered_file *file = memory_new(1, sizeof(*file));
	*file = (struct offered_file){
		.path = is_on_disk ? path_resolve(path) : NULL,
		.size = bytes.size,
		.hash = bytes_hash(key.build_id ? bytes_of_text(key.build_id) : bytes, 0),
		.has_symbols = image_section_of_type(&image, SHT_SYMTAB) != NULL,
	};
	pthread_mutex_lock(&binaries->lock);
	if (!is_on_disk)
		keep_copy(binaries, file, bytes);
	ARRAY_PUSH(&binaries->offered, file);
	if (key.build_id)
		enter(&binaries->by_build_id, key.build_id, file);
	enter(&binaries->by_name, path_base(path), file);
	pthread_mutex_unlock(&binaries->lock);
}

static bool open_on_disk(struct code_file *file, const char *path)
{
	AUTO(error_clear) struct error ignored = { 0 };

	if (!path || !mapped_file_open(&file->mapped, path, &ignored))
		return false;
	file->found_at = path_resolve(path);
	return true;
}

static bool open_offered(const struct binaries *binaries, const struct mapping *mapping,
			 struct code_file *file)
{
	const struct offered_file *offered =
		mapping->build_id ? map_get(&binaries->by_build_id, mapping->build_id) : NULL;

	if (!offered)
		offered = map_get(&binaries->by_name, path_base(mapping->path));
	if (!offered || (!mapping->build_id && offered->has_namesake))
		return false;
	if (offered->path)
		return open_on_disk(file, offered->path);

	void *copy = mmap(NULL, offered->size, PROT_READ | PROT_WRITE, MAP_PRIVATE,
			  fileno(binaries->copies), offered->offset);
	if (copy != MAP_FAILED)
		file->mapped = (struct mapped_file){ { copy, offered->size }, copy };
	return copy != MAP_FAILED;
}

static bool open_in_root(const struct binaries *binaries, const struct mapping *mapping,
			 struct code_file *file)
{
	if (!binaries->root)
		return false;

	struct tree *tree = tree_new(binaries->root);
	const struct node *node = tree_find(tree, NULL, mapping->path);
	AUTO_FREE char *path = node ? tree_disk_path(tree, node) : NULL;
	tree_free(tree);
	file->root = text_copy(binaries->root);
	return open_on_disk(file, path);
}

/* A linker's new output often gets the old one's inode, but then with another generation. */
static bool is_recorded_file(const struct provenance *provenance, const struct mapping *mapping)
{
	AUTO_CLOSE const int descriptor = open(mapping->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	unsigned long generation = 0;
	struct stat status;

	if (provenance->is_other_host || fstat(descriptor, &status) != 0 ||
	    clock_nanoseconds(status.st_mtim) > provenance->ended_at)
		return false;
	if (!mapping->inode || code_file_is_on_overlay(mapping->path))
		return true;
	return status.st_ino == mapping->inode &&
	       (!mapping->generation || ioctl(descriptor, FS_IOC_GETVERSION, &generation) != 0 ||
		(uint32_t)generation == (uint32_t)mapping->generation);
}

/* A recording may name a device, which it would not do to open. */
static bool is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool open_here(const struct binaries *binaries, const struct mapping *mapping,
		      struct code_file *file)
{
	file->root = text_copy("/");
	return is_regular(mapping->path) && open_on_disk(file, mapping->path) &&
	       (mapping->build_id || is_recorded_file(&binaries->provenance, mapping));
}

char *binaries_path_in_cache(const char *build_id, const char *name)
{
	const char *chosen = text_of_variable("PERF_BUILDID_DIR");
	AUTO_FREE char *cache =
		chosen[0] ? text_copy(chosen) : path_join(text_of_variable("HOME"), ".debug");

	return text_format("%s/.build-id/%.2s/%s/%s", cache, build_id,
			   build_id + strnlen(build_id, 2), name);
}

static bool open_in_cache(const struct binaries *binaries, const struct mapping *mapping,
			  struct code_file *file)
{
	(void)binaries;
	if (!mapping->build_id)
		return false;

	AUTO_FREE char *path = binaries_path_in_cache(
		mapping->build_id, text_equal(mapping->path, "[vdso]") ? "vdso" : "elf");
	return open_on_disk(file, path);
}

static bool has_build_id(const struct code_file *file, const char *wanted)
{
	AUTO_FREE char *found = binaries_build_id_of(file->mapped.bytes);
	const char *rest = found ? text_after(wanted, found) : NULL;

	/* Before version 5.10, perf padded a short id with zeros. */
	return rest && rest[strspn(rest, "0")] == '\0';
}

bool binaries_open(const struct binaries *binaries, const struct mapping *mapping,
		   struct code_file *file, struct error *error)
{
	static bool (*const ways[])(const struct binaries *, const struct mapping *,
				    struct code_file *) = { open_in_root, open_offered, open_here,
							    open_in_cache };
	bool has_met_another = false;

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		if (ways[i](binaries, mapping, file) &&
		    (!mapping->build_id || has_build_id(file, mapping->build_id)))
			return true;
		has_met_another |= file->mapped.mapping != NULL;
		code_file_close(file);
	}
	if (!has_met_another)
		return FAIL(error, "it was not found; see --binaries and --root");
	if (mapping->build_id)
		return FAIL(error, "the file of that name has another build id than %s",
			    mapping->build_id);
	return FAIL(error, "no build id was recorded, and the file of that name may be another; "
			   "see --binaries and --root");
}

void binaries_clear(struct binaries *binaries)
{
	for (size_t i = 0; i < binaries->offered.count; i++) {
		free(binaries->offered.items[i]->path);
		free(binaries->offered.items[i]);
	}
	free(binaries->offered.items);
	free(binaries->provenance.kernel_build_id);
	map_clear(&binaries->by_build_id);
	map_clear(&binaries->by_name);
	error_clear(&binaries->trouble);
	if (binaries->copies)
		fclose(binaries->copies);
}
