#include "sampled/module.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "discover/discover.h"
#include "sampled/thread_entry.h"

/* The last two are .NET's and Erlang's, which map their code once to write and once to run. */
static const char *const *const anonymous_paths =
	TEXTS("", "//anon*", "\\[anon*", "/anon_hugepage*", "/dev/zero*", "/memfd:doublemapper*",
	      "/memfd:vmem*");

enum module_kind module_kind_of(const struct mapping *mapping)
{
	if (text_matches_any(mapping->path, anonymous_paths))
		return MODULE_JIT;
	/* A 32-bit process has another one than ours. */
	if (text_equal(mapping->path, "[vdso]") && mapping->address > UINT32_MAX)
		return MODULE_VDSO;
	return mapping->path[0] == '[' ? MODULE_OTHER : MODULE_FILE;
}

void modules_start_round(struct modules *modules)
{
	modules->round++;
	map_clear(&modules->mapped_in_round);
}

/* A short-lived process in a container is gone by now, but another may have shown its root. */
static void locate(const struct modules *modules, struct mapping *mapping,
		   struct file_version *version)
{
	char *path = code_file_locate(mapping, version);

	for (size_t i = 0; !path && i < modules->roots.count; i++) {
		const struct root *root = modules->roots.items[i];

		if (root->pid && root->device == mapping->device) {
			mapping->root = root->path;
			path = code_file_locate(mapping, version);
		}
	}
	free(path);
}

static char *identity_of(const struct modules *modules, struct mapping *mapping,
			 struct file_version *version)
{
	const enum module_kind kind = module_kind_of(mapping);

	/* Each process has JIT code of its own. */
	if (kind == MODULE_JIT)
		return text_format("anonymous %" PRIu32, mapping->pid);
	if (mapping->build_id)
		return text_format("build %s %s", mapping->build_id, mapping->path);
	if (modules->binaries)
		return text_format("%d %" PRIx64 " %" PRIx64 " %s", kind, mapping->device,
				   mapping->inode, mapping->path);
	if (kind == MODULE_FILE)
		locate(modules, mapping, version);
	return text_format("%d %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRId64 " %" PRId64 " %s",
			   kind, version->device, version->inode, version->size,
			   version->written_at, version->changed_at, mapping->path);
}

static struct module *identify(struct modules *modules, const struct mapping *mapping)
{
	struct file_version version = { 0 };
	struct mapping located = *mapping;
	AUTO_FREE char *identity = identity_of(modules, &located, &version);
	struct module *module = map_get(&modules->by_identity, identity);

	if (module)
		return module;
	module = memory_new(1, sizeof(*module));
	module->mapping.root = located.root;
	module->kind = module_kind_of(mapping);
	module->number = modules->all.count;
	module->path = text_copy(module->kind == MODULE_JIT ? "[anonymous]" : mapping->path);
	module->build_id = mapping->build_id ? text_copy(mapping->build_id) : NULL;
	module->version = version;
	if (text_ends_with(module->path, DELETED_MARK))
		module->path[strlen(module->path) - strlen(DELETED_MARK)] = '\0';
	map_set(&modules->by_identity, identity, module);
	ARRAY_PUSH(&modules->all, module);
	return module;
}

struct module *modules_find(struct modules *modules, const struct mapping *mapping)
{
	/* A build starts many processes that map the same files. */
	AUTO_FREE char *key = text_format("%" PRIx64 " %" PRIx64 " %s", mapping->device,
					  mapping->inode, mapping->path);
	struct module *module = map_get(&modules->mapped_in_round, key);

	if (!module) {
		module = identify(modules, mapping);
		if (mapping->device && module->version.inode)
			map_set(&modules->mapped_in_round, key, module);
	}

	const struct mapping earlier = module->mapping;
	module->mapping = *mapping;
	module->mapping.path = module->path;
	module->mapping.build_id = module->build_id;
	module->mapping.generation = earlier.generation ? earlier.generation : mapping->generation;
	module->mapping.root = earlier.root;
	return module;
}

static const struct root *hold_root(struct modules *modules, const char *path, uint32_t pid)
{
	AUTO_CLOSE const int descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct stat status;
	struct stat ours;

	if (fstat(descriptor, &status) != 0 || stat("/", &ours) != 0)
		return NULL;

	void **known =
		hash_table_place(&modules->roots_by_inode, HASH_KEY(status.st_dev, status.st_ino));
	if (!*known) {
		const bool is_ours = status.st_dev == ours.st_dev && status.st_ino == ours.st_ino;
		struct root *root = *known = memory_new(1, sizeof(*root));

		root->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
		root->path = is_ours ? text_copy("/")
				     : text_format("/proc/%d/fd/%d", getpid(), root->descriptor);
		root->device = status.st_dev;
		root->pid = is_ours || modules->binaries ? 0 : pid;
		ARRAY_PUSH(&modules->roots, root);
	}
	return *known;
}

static bool open_vdso(const struct modules *modules, struct module *module)
{
	const struct binaries *binaries = modules->binaries;

	module->vdso = code_file_copy_vdso();

	AUTO_FREE char *ours = binaries_build_id_of(module->vdso);
	if (module->build_id ? !ours || !text_equal(ours, module->build_id)
			     : binaries && binaries->provenance.is_other_kernel)
		return false;
	return image_open(&module->image, module->vdso, &module->trouble);
}

static bool open_file(struct modules *modules, struct module *module)
{
	struct code_file *file = &module->file;
	struct error *error = &module->trouble;

	if (!(modules->binaries ? binaries_open(modules->binaries, &module->mapping, file, error)
				: code_file_open(file, &module->mapping, module->version, error)) ||
	    !image_open(&module->image, file->mapped.bytes, error))
		return false;
	if (file->root)
		module->root = hold_root(modules, file->root, module->mapping.pid);
	if (!module->build_id)
		module->build_id = binaries_build_id_of(file->mapped.bytes);
	return true;
}

static bool open_image(struct modules *modules, struct module *module)
{
	if (module->is_open || module->trouble.message || module->kind == MODULE_JIT ||
	    module->kind == MODULE_OTHER)
		return module->is_open;
	module->is_open = (module->kind == MODULE_VDSO && open_vdso(modules, module)) ||
			  open_file(modules, module);
	if (module->is_open && modules->arch == ARCH_OTHER)
		modules->arch = module->image.arch;
	return module->is_open;
}

static void read_functions(struct module *module)
{
	struct program *program = &module->program;
	struct image *image = &module->image;

	if (module->file.found_at)
		debug_file_attach(&module->debug, image, module->file.found_at);
	else
		debug_file_attach_embedded(&module->debug, image);
	program_load(program, image, &module->trouble);
	module->sites = memory_new(program->list.functions.count, sizeof(*module->sites));
}

static void check_file(struct module *module)
{
	if (!module->trouble.message && !code_file_is_intact(&module->file, module->version))
		error_set(&module->trouble, "the file was overwritten while it was in use");
}

bool modules_read(struct modules *modules, struct module *module)
{
	if (module->checked_in_round != modules->round)
		check_file(module);
	module->checked_in_round = modules->round;
	if (!module->rest) {
		module->rest = modules_add_site(modules, module);
		if (open_image(modules, module) && !module->trouble.message)
			read_functions(module);
	}
	return module->is_open && !module->trouble.message;
}

static bool can_be_analysed(const struct modules *modules, const struct module *module)
{
	return module->image.arch != ARCH_OTHER && module->image.arch == modules->arch;
}

const struct linkage *modules_linkage(struct modules *modules, struct module *module)
{
	if (!module->linkage && open_image(modules, module) && can_be_analysed(modules, module))
		module->linkage = linkage_read(&module->image);
	return module->trouble.message ? NULL : module->linkage;
}

const struct call_graph *modules_call_graph(struct modules *modules, struct module *module)
{
	if (!modules_read(modules, module) || !modules_linkage(modules, module))
		return NULL;
	if (!module->graph)
		module->graph = call_graph_read(&module->program, module->linkage);
	return module->graph;
}

struct site *modules_add_site(struct modules *modules, struct module *module)
{
	struct site *site = memory_new(1, sizeof(*site));

	*site = (struct site){ .module = module, .number = modules->sites.count };
	ARRAY_PUSH(&modules->sites, site);
	return site;
}

static void locate_perf_map(const struct modules *modules, struct module *module)
{
	const struct binaries *binaries = modules->binaries;
	const pid_t pid = (pid_t)module->mapping.pid;

	if (!binaries) {
		perf_map_locate(&module->jit.map, pid, modules->since);
		return;
	}

	const char *here = binaries->provenance.is_other_host ? NULL : "/";
	perf_map_locate_recorded(&module->jit.map, pid, binaries->root ? binaries->root : here,
				 binaries->provenance.owner);
}

struct site *modules_add_jit_site(struct modules *modules, struct module *module, uint64_t address)
{
	struct site *site = modules_add_site(modules, module);

	if (!module->jit.map.name)
		locate_perf_map(modules, module);
	site->is_jit = true;
	jit_add_site(&module->jit, address, site);
	return site;
}

static struct site *add_function(struct modules *modules, struct module *module,
				 const struct function *function)
{
	const struct program *program = &module->program;
	struct site *site = modules_add_site(modules, module);

	site->name = function->name ? text_copy(function->name) : NULL;
	site->is_plt = function->flags & FUNCTION_PLT;
	site->address = function->address;
	site->is_function = true;
	site->is_main = site->name && text_equal(site->name, "main");
	site->is_entry = site->is_main || thread_entry_is(program, function);
	if (can_be_analysed(modules, module))
		site->layouts = (struct layouts){ .program = program, .function = function };
	return site;
}

struct site *modules_site_at(struct modules *modules, struct module *module, uint64_t address)
{
	const struct function *function = function_list_find(&module->program.list, address);

	if (!function)
		return module->rest;

	struct site **site = &module->sites[function - module->program.list.functions.items];
	if (!*site)
		*site = add_function(modules, module, function);
	return *site;
}

struct source_line module_source_line(const struct site *site, uint64_t address)
{
	struct module *module = site->module;

	check_file(module);
	if (!site->is_function || module->kind != MODULE_FILE || module->trouble.message)
		return (struct source_line){ 0 };
	if (!module->lines)
		module->lines = source_lines_open(&module->image);
	return source_lines_find(module->lines, address);
}

void modules_name_jit_code(struct modules *modules)
{
	for (size_t i = 0; i < modules->all.count; i++)
		jit_name_sites(&modules->all.items[i]->jit);
}

static void free_module(struct module *module)
{
	jit_clear(&module->jit);
	call_graph_free(module->graph);
	linkage_free(module->linkage);
	source_lines_close(&module->lines);
	program_clear(&module->program);
	image_close(&module->image);
	debug_file_close(&module->debug);
	code_file_close(&module->file);
	free(bytes_for_libelf(module->vdso));
	error_clear(&module->trouble);
	free(module->sites);
	free(module->build_id);
	free(module->path);
	free(module);
}

void modules_clear(struct modules *modules)
{
	for (size_t i = 0; i < modules->all.count; i++)
		free_module(modules->all.items[i]);
	for (size_t i = 0; i < modules->sites.count; i++) {
		layouts_clear(&modules->sites.items[i]->layouts);
		free(modules->sites.items[i]->name);
		free(modules->sites.items[i]);
	}
	for (size_t i = 0; i < modules->roots.count; i++) {
		close(modules->roots.items[i]->descriptor);
		free(modules->roots.items[i]->path);
	}
	free(modules->all.items);
	free(modules->sites.items);
	free(modules->roots.items);
	hash_table_free(&modules->roots_by_inode, free);
	map_clear(&modules->by_identity);
	map_clear(&modules->mapped_in_round);
}
