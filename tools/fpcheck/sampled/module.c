#include "sampled/module.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "discover/discover.h"
#include "elf/debug_file.h"
#include "sampled/jit.h"
#include "sampled/thread_entry.h"

enum module_kind {
	MODULE_FILE,
	MODULE_VDSO,
	MODULE_JIT,
	MODULE_OTHER,
};

struct module {
	enum module_kind kind;
	char *path;
	struct file_version version;
	uint32_t pid; /* the latest that mapped it */
	size_t checked_in_round;
	struct error trouble;
	struct code_file file;
	struct bytes vdso;
	struct debug_file debug;
	struct image image;
	struct program program;
	struct source_lines *lines;
	struct site **sites; /* for each function that has been met */
	struct site *rest;   /* for the code in no function; NULL until the file is read */
	struct jit jit;
};

/* The last two are .NET's and Erlang's, which map their code once to write and once to run. */
static const char *const *const anonymous_paths =
	TEXTS("", "//anon*", "\\[anon*", "/anon_hugepage*", "/dev/zero*", "/memfd:doublemapper*",
	      "/memfd:vmem*");

static enum module_kind kind_of(const struct mapping *mapping)
{
	if (text_matches_any(mapping->path, anonymous_paths))
		return MODULE_JIT;
	/* A 32-bit process has another one than ours. */
	if (text_equal(mapping->path, "[vdso]") && mapping->address > UINT32_MAX)
		return MODULE_VDSO;
	return mapping->path[0] == '/' ? MODULE_FILE : MODULE_OTHER;
}

void modules_start_round(struct modules *modules)
{
	modules->round++;
	map_clear(&modules->mapped_in_round);
}

static struct module *identify(struct modules *modules, const struct mapping *mapping)
{
	const enum module_kind kind = kind_of(mapping);
	const struct file_version version =
		kind == MODULE_FILE ? code_file_identify(mapping) : (struct file_version){ 0 };
	/* Each process has JIT code of its own. */
	AUTO_FREE char *identity =
		kind == MODULE_JIT
			? text_format("anonymous %" PRIu32, mapping->pid)
			: text_format("%d %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRId64 " %" PRId64
				      " %s",
				      kind, version.device, version.inode, version.size,
				      version.written_at, version.changed_at, mapping->path);
	struct module *module = map_get(&modules->by_identity, identity);

	if (!module) {
		module = memory_new(1, sizeof(*module));
		module->kind = kind;
		module->path = text_copy(kind == MODULE_JIT ? "[anonymous]" : mapping->path);
		module->version = version;
		map_set(&modules->by_identity, identity, module);
		ARRAY_PUSH(&modules->all, module);
	}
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
	module->pid = mapping->pid;
	return module;
}

static bool open_image(struct module *module)
{
	struct error *error = &module->trouble;

	if (module->kind == MODULE_VDSO) {
		module->vdso = code_file_copy_vdso();
		return image_open(&module->image, module->vdso, error);
	}
	if (module->kind != MODULE_FILE ||
	    !code_file_open(&module->file, module->path, module->pid, module->version, error) ||
	    !image_open(&module->image, module->file.mapped.bytes, error))
		return false;
	debug_file_attach(&module->debug, &module->image, module->file.found_at);
	return true;
}

static void check_file(struct module *module)
{
	if (!module->trouble.message && !code_file_is_intact(&module->file, module->version))
		error_set(&module->trouble, "the file was overwritten while it was in use");
}

/* False if the offset is in no segment. */
static bool find_address(const struct module *module, uint64_t offset, uint64_t *address)
{
	for (size_t i = 0; !module->trouble.message && i < module->image.segment_count; i++) {
		const GElf_Phdr *segment = &module->image.segments[i];

		*address = offset - segment->p_offset + segment->p_vaddr;
		if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
			return true;
	}
	return false;
}

static struct site *add_site(struct modules *modules, struct module *module)
{
	struct site *site = memory_new(1, sizeof(*site));

	*site = (struct site){ .module = module, .number = modules->sites.count };
	ARRAY_PUSH(&modules->sites, site);
	return site;
}

static struct site *site_in_jit_code(struct modules *modules, struct module *module,
				     uint64_t address)
{
	struct site *site = jit_site(&module->jit, address);

	if (!module->jit.map.name)
		perf_map_locate(&module->jit.map, (pid_t)module->pid, modules->since);
	if (!site) {
		site = add_site(modules, module);
		site->is_jit = true;
		jit_add_site(&module->jit, address, site);
	}
	return site;
}

static struct site *add_function(struct modules *modules, struct module *module,
				 const struct function *function)
{
	const struct program *program = &module->program;
	struct site *site = add_site(modules, module);

	site->name = function->name ? text_copy(function->name) : NULL;
	site->is_plt = function->flags & FUNCTION_PLT;
	site->address = function->address;
	site->is_function = true;
	site->is_entry = thread_entry_is(program, function);
	if (program->decoder && module->image.arch == modules->arch)
		site->layouts = (struct layouts){ .program = program, .function = function };
	return site;
}

static struct site *site_in_file(struct modules *modules, struct module *module, uint64_t address)
{
	const struct function *function = function_list_find(&module->program.list, address);

	if (!function)
		return module->rest;

	struct site **site = &module->sites[function - module->program.list.functions.items];
	if (!*site)
		*site = add_function(modules, module, function);
	return *site;
}

static void read_functions(struct module *module)
{
	struct program *program = &module->program;

	program_load(program, &module->image, &module->trouble);
	module->sites = memory_new(program->list.functions.count, sizeof(*module->sites));
}

struct spot modules_spot(struct modules *modules, struct module *module, uint64_t offset,
			 uint64_t address)
{
	if (module->kind == MODULE_JIT)
		return (struct spot){ site_in_jit_code(modules, module, address), address };
	if (!module->rest) {
		module->rest = add_site(modules, module);
		if (open_image(module))
			read_functions(module);
	} else if (module->checked_in_round != modules->round) {
		check_file(module);
	}
	module->checked_in_round = modules->round;
	if (!find_address(module, offset, &address))
		return (struct spot){ module->rest, offset };
	return (struct spot){ site_in_file(modules, module, address), address };
}

struct source_line module_source_line(const struct site *site)
{
	struct module *module = site->module;

	check_file(module);
	if (!site->is_function || module->kind != MODULE_FILE || module->trouble.message)
		return (struct source_line){ 0 };
	if (!module->lines)
		module->lines = source_lines_open(&module->image);
	return source_lines_find(module->lines, site->address);
}

bool modules_name_jit_code(struct modules *modules)
{
	bool has_any = false;

	for (size_t i = 0; i < modules->all.count; i++) {
		jit_name_sites(&modules->all.items[i]->jit);
		has_any |= modules->all.items[i]->jit.queries.count != 0;
	}
	return has_any;
}

uint32_t module_pid(const struct module *module)
{
	return module->pid;
}

const char *module_map_trouble(const struct module *module)
{
	return module->jit.trouble.message;
}

const char *module_path(const struct module *module)
{
	return module->path;
}

const char *module_trouble(const struct module *module)
{
	return module->trouble.message;
}

void modules_clear(struct modules *modules)
{
	for (size_t i = 0; i < modules->all.count; i++) {
		struct module *module = modules->all.items[i];

		jit_clear(&module->jit);
		source_lines_close(&module->lines);
		program_clear(&module->program);
		image_close(&module->image);
		debug_file_close(&module->debug);
		code_file_close(&module->file);
		free(bytes_for_libelf(module->vdso));
		error_clear(&module->trouble);
		free(module->sites);
		free(module->path);
		free(module);
	}
	for (size_t i = 0; i < modules->sites.count; i++) {
		layouts_clear(&modules->sites.items[i]->layouts);
		free(modules->sites.items[i]->name);
		free(modules->sites.items[i]);
	}
	free(modules->all.items);
	free(modules->sites.items);
	map_clear(&modules->by_identity);
	map_clear(&modules->mapped_in_round);
}
