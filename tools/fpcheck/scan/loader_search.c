#include "scan/loader_search.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/bounds.h"
#include "scan/gather.h"
#include "scan/loader_cache.h"

struct query {
	const struct process *process;
	const char *name;
	const char *arch_name;
	struct object found;
};

/* A program on disk that lies outside --root sees the host only through $ORIGIN. */
static struct tree *system_of(const struct process *process)
{
	struct tree *tree = process->objects.items[0].tree;

	return tree == process->audit->host ? process->audit->root : tree;
}

static const struct content *content_of(struct audit *audit, const struct tree *tree,
					struct node *node)
{
	if (!node || node->type != ENTRY_FILE)
		return NULL;
	if (tree->disk_root && !node->content) {
		AUTO_FREE char *path = tree_disk_path(tree, node);

		node->content = gather_file(audit->checker, path);
		ARRAY_PUSH(&audit->contents, node->content);
	}
	return node->inode->content;
}

struct bytes loader_read(const struct process *process, const char *path)
{
	for (struct tree *tree = system_of(process); tree; tree = tree->fallback) {
		const struct content *content =
			content_of(process->audit, tree, tree_find(tree, NULL, path));

		if (content && content->text)
			return (struct bytes){ (const uint8_t *)content->text, content->text_size };
	}
	return (struct bytes){ 0 };
}

/* A library of another architecture is passed over. A damaged one is not: it must be reported. */
static bool is_candidate(const struct query *query, const struct content *content)
{
	if (!content)
		return false;
	if (content->dynamic.arch_name)
		return text_equal(content->dynamic.arch_name, query->arch_name);
	return content->errors.count ||
	       (content->records.count && content->records.items[0]->file.status == STATUS_ERROR);
}

static void try_file(struct query *query, struct tree *tree, const char *path)
{
	struct audit *audit = query->process->audit;
	/* Only on the host is it known where the program will be started. */
	AUTO_FREE char *absolute = path[0] != '/' && tree == audit->host
					   ? path_join(audit->checker->config->directory, path)
					   : text_copy(path);

	for (; tree && !query->found.node; tree = tree == audit->host ? NULL : tree->fallback) {
		struct node *node = tree_find(tree, NULL, absolute);

		if (is_candidate(query, content_of(audit, tree, node)))
			query->found = (struct object){ .tree = tree,
							.node = node,
							.origin = path_directory(absolute) };
	}
}

/* Replaces $TOKEN and ${TOKEN}. Returns whether there was one. */
static bool substitute(char **text, const char *token, const char *value)
{
	AUTO_FREE char *braced = text_format("{%s}", token);
	bool found = false;

	for (size_t at = 0; (*text)[at += strcspn(*text + at, "$")];) {
		const char *rest = text_after(*text + at + 1, token);

		if (!rest || isalnum((unsigned char)*rest) || *rest == '_')
			rest = text_after(*text + at + 1, braced);
		if (rest)
			text_replace(text, text_format("%.*s%s%s", (int)at, *text, value, rest));
		at += rest ? strlen(value) : 1;
		found |= rest != NULL;
	}
	return found;
}

/* What $LIB means is compiled into the loader, and differs between distributions. */
static void list_lib_directories(const struct query *query, struct strlist *names)
{
	strlist_take(names, text_format("lib/%s-linux-gnu", query->arch_name));
	strlist_add(names, "lib64");
	strlist_add(names, "lib");
}

static void try_pattern(struct query *query, const struct object *owner, const char *pattern)
{
	AUTO(strlist_clear) struct strlist meanings = { 0 };
	bool has_lib = true;

	if (strlen(pattern) > PATH_MAX)
		return;
	list_lib_directories(query, &meanings);
	for (size_t i = 0; has_lib && i < meanings.count; i++) {
		AUTO_FREE char *path = text_copy(pattern);

		has_lib = substitute(&path, "LIB", meanings.items[i]);
		substitute(&path, "PLATFORM", query->arch_name);
		if (substitute(&path, "ORIGIN", owner->origin))
			try_file(query, owner->tree, path);
		else
			try_file(query, system_of(query->process), path);
	}
}

static void try_directories(struct query *query, const struct object *owner, const char *list,
			    const char *separators)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };

	if (!list || !list[0] || query->found.node ||
	    query->process->audit->library_probes > MOST_LIBRARY_PROBES)
		return;
	strlist_split(&directories, list, separators);
	query->process->audit->library_probes += directories.count;
	for (size_t i = 0; i < directories.count && !query->found.node; i++) {
		AUTO_FREE char *pattern = path_join(directories.items[i], query->name);

		try_pattern(query, owner, pattern);
	}
}

/* The search paths of the object that asks, of the one that asked for it, and so on. */
static void try_inherited_paths(struct query *query, size_t index)
{
	for (;; index = query->process->objects.items[index].loader) {
		const struct object *object = &query->process->objects.items[index];
		const struct dynamic *dynamic = object_dynamic(object);

		if (!dynamic->runpath)
			try_directories(query, object, dynamic->rpath, ":");
		else if (query->process->is_musl)
			try_directories(query, object, dynamic->runpath, ":");
		if (index == 0)
			return;
	}
}

static void search_as_musl(struct query *query, size_t loader)
{
	const struct object *program = &query->process->objects.items[0];
	AUTO_FREE char *file = text_format("/etc/ld-musl-%s.path", query->arch_name);
	const char *listed = (const char *)loader_read(query->process, file).data;

	try_directories(query, program, system_of(query->process)->library_path, ":\n");
	try_inherited_paths(query, loader);
	try_directories(query, program, listed ? listed : "/lib:/usr/local/lib:/usr/lib", ":\n");
}

static void search_as_glibc(struct query *query, size_t loader)
{
	const struct object *program = &query->process->objects.items[0];
	const struct object *asker = &query->process->objects.items[loader];
	struct tree *system = system_of(query->process);
	AUTO(strlist_clear) struct strlist cached = { 0 };

	if (!object_dynamic(asker)->runpath)
		try_inherited_paths(query, loader);
	try_directories(query, program, system->library_path, ":;");
	try_directories(query, asker, object_dynamic(asker)->runpath, ":");
	if (query->found.node)
		return;

	const bool skips_defaults = object_dynamic(asker)->skips_default_directories;
	loader_cache_find(loader_read(query->process, "/etc/ld.so.cache"), query->name, &cached);
	for (size_t i = 0; i < cached.count; i++) {
		if (!skips_defaults ||
		    !text_matches_any(cached.items[i], TEXTS("/lib*", "/usr/lib*")))
			try_file(query, system, cached.items[i]);
	}

	AUTO_FREE char *defaults = text_format("/lib/%s-linux-gnu:/usr/lib/%s-linux-gnu:"
					       "/lib64:/usr/lib64:/lib64/lp64d:/lib:/usr/lib",
					       query->arch_name, query->arch_name);
	try_directories(query, program, skips_defaults ? NULL : defaults, ":");
}

struct object loader_search(const struct process *process, size_t loader, const char *name)
{
	struct query query = { .process = process,
			       .name = name,
			       .arch_name = object_dynamic(&process->objects.items[0])->arch_name };

	if (strchr(name, '/'))
		try_pattern(&query, &process->objects.items[loader], name);
	else if (process->is_musl)
		search_as_musl(&query, loader);
	else
		search_as_glibc(&query, loader);
	query.found.name = text_copy(name);
	query.found.loader = loader;
	return query.found;
}
