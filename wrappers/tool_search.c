#include "tool_search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/strlist.h"
#include "base/text.h"
#include "process/injected.h"
#include "process/search_path.h"
#include "process/self.h"
#include "process/shim_directory.h"
#include "tool_name.h"

#define CHAIN_VARIABLE "FPCC_CHAIN"

enum {
	MOST_LINKS = 40,
	/* A tool may fairly run itself once more: a procedural macro may ask rustc its version. */
	MOST_VISITS = 2,
	/* A build tool runs tests and generators, which run it in turn. */
	MOST_VISITS_OF_BUILD_TOOLS = 16,
};

struct search {
	struct stat self;
	struct strlist chain;
	char *ccache;
	char *first_masquerade; /* a launcher's link, to fall back on */
	bool skipped;
	bool looped;
	int cause; /* why a file of the right name was no good */
};

static void search_clear(struct search *search)
{
	strlist_clear(&search->chain);
	free(search->ccache);
	free(search->first_masquerade);
}

static bool is_self(const struct search *search, const char *path, const struct stat *status)
{
	AUTO(mapped_file_close) struct mapped_file ours = { 0 };
	AUTO(mapped_file_close) struct mapped_file theirs = { 0 };
	AUTO(error_clear) struct error ignored = { 0 };

	if (status->st_size != search->self.st_size)
		return false;

	/* A copy in a tool's place leads to that tool, which nothing else does. */
	AUTO_FREE char *displaced = injected_real_file(path);
	if (displaced)
		return false;
	if (status->st_dev == search->self.st_dev && status->st_ino == search->self.st_ino)
		return true;
	return mapped_file_open(&ours, self_invoked_path(), &ignored) &&
	       mapped_file_open(&theirs, path, &ignored) && ours.bytes.size == theirs.bytes.size &&
	       memcmp(ours.bytes.data, theirs.bytes.data, ours.bytes.size) == 0;
}

/* cc -> gcc -> x86_64-linux-gnu-gcc-12 tells family and target for a few readlink() calls. */
static char *follow_links(const char *start, struct real_tool *tool)
{
	char *path = text_copy(start);

	for (unsigned links = 0; links < MOST_LINKS; links++) {
		const struct tool_name name = tool_name_parse(path);
		AUTO_FREE char *prefix = text_copy_bytes(path_base(path), name.prefix_length);
		AUTO_FREE char *target = path_read_link(path);
		AUTO_FREE char *directory = path_directory(path);

		if (name.family != FAMILY_UNKNOWN)
			tool->family = name.family;
		if (!tool->triplet && strstr(prefix, "-linux"))
			tool->triplet = text_copy(prefix);
		if (!target)
			break;
		text_replace(&path,
			     target[0] == '/' ? text_copy(target) : path_join(directory, target));
	}
	return path;
}

static bool is_runnable(struct search *search, const char *path, struct stat *status)
{
	if (stat(path, status) != 0)
		return false;
	if (S_ISREG(status->st_mode) && access(path, X_OK) == 0)
		return true;
	search->cause = S_ISDIR(status->st_mode) ? EISDIR : EACCES;
	return false;
}

static size_t visits(const struct search *search, const char *path)
{
	size_t count = 0;

	for (size_t i = 0; i < search->chain.count; i++)
		count += text_equal(search->chain.items[i], path);
	return count;
}

static size_t most_visits(const char *path)
{
	return tool_name_parse(path).tool->is_build_tool ? MOST_VISITS_OF_BUILD_TOOLS : MOST_VISITS;
}

static bool try_candidate(struct search *search, const char *path, struct real_tool *tool)
{
	struct stat status;

	if (!is_runnable(search, path, &status))
		return false;

	AUTO_FREE char *file = follow_links(path, tool);
	const bool masquerades =
		tool_role_of(file) == ROLE_LAUNCHER && tool_role_of(path) != ROLE_LAUNCHER;
	const bool loops = visits(search, path) >= (masquerades ? 1 : most_visits(path));

	search->looped |= loops;
	if (loops || tool->family == FAMILY_FPCC || is_self(search, file, &status)) {
		search->skipped = true;
		real_tool_clear(tool);
		return false;
	}
	/* Left to search PATH itself, ccache would find our shim and take that for the compiler. */
	if (masquerades && !search->ccache && text_equal(path_base(file), "ccache")) {
		search->ccache = text_copy(file);
		search->first_masquerade = text_copy(path);
		search->skipped = true;
		real_tool_clear(tool);
		return false;
	}

	/* Two masquerades in a row know best how to reach each other. */
	const bool defers = masquerades && search->ccache;
	tool->path = text_copy(defers ? search->first_masquerade : path);
	tool->launcher = search->ccache && !defers ? text_copy(search->ccache) : NULL;
	tool->is_first_on_path = !search->skipped;
	return true;
}

/* A shim in a mirror stands for one tool, whatever is on PATH. */
static bool try_path(struct search *search, const char *path, struct real_tool *tool)
{
	if (try_candidate(search, path, tool))
		return true;

	AUTO_FREE char *original = search->skipped ? shim_directory_original(path) : NULL;
	return original && try_candidate(search, original, tool);
}

void tool_describe(const char *path, struct real_tool *tool)
{
	*tool = (struct real_tool){ .path = text_copy(path) };
	free(follow_links(path, tool));
}

static bool search_path(struct search *search, const char *name, bool as_shim,
			struct real_tool *tool)
{
	AUTO(strlist_clear) struct strlist directories = { 0 };
	size_t start = 0;

	strlist_split(&directories, search_path_text(), ":");
	for (size_t i = 0; i < directories.count; i++) {
		char **entry = &directories.items[i];

		text_replace(entry, path_join((*entry)[0] ? *entry : ".", name));
		if (as_shim && !start && text_equal(*entry, self_invoked_path()))
			start = i + 1;
	}
	search->skipped |= start != 0;
	for (size_t i = 0; i < directories.count; i++) {
		if (try_path(search, directories.items[(start + i) % directories.count], tool))
			return true;
	}
	return false;
}

bool tool_search(const char *name, bool as_shim, struct real_tool *tool, struct error *error)
{
	AUTO(search_clear) struct search search = { 0 };
	const char *chain = getenv(CHAIN_VARIABLE);
	const bool is_path = strchr(name, '/');

	*tool = (struct real_tool){ 0 };
	if (stat(self_invoked_path(), &search.self) != 0)
		search.self.st_size = -1;
	if (chain)
		strlist_split(&search.chain, chain, ":");
	if (is_path && try_path(&search, name, tool))
		return true;
	/* A path to a shim, as CMake stores it, means the tool behind that shim. */
	if ((!is_path || (search.skipped && !search.looped)) &&
	    search_path(&search, path_base(name), as_shim, tool))
		return true;

	AUTO_FREE char *loop = strlist_join(&search.chain, " -> ");
	if (search.looped)
		return FAIL(error, "wrappers for '%s' call each other in a loop: %s", name, loop);
	if (search.cause)
		return FAIL(error, "cannot run '%s': %s", name, strerror(search.cause));
	return FAIL(error, "cannot find the real '%s'%s%s", name, is_path ? "" : " on PATH",
		    search.skipped ? ", only wrappers of it" : "");
}

void tool_join_chain(const struct real_tool *tool)
{
	const char *chain = getenv(CHAIN_VARIABLE);
	AUTO_FREE char *longer =
		text_format("%s%s%s", chain ? chain : "", chain ? ":" : "", tool->path);

	setenv(CHAIN_VARIABLE, longer, 1);
}

bool tool_is_last_in_chain(const char *file)
{
	const char *chain = getenv(CHAIN_VARIABLE);
	const char *colon = chain ? strrchr(chain, ':') : NULL;
	AUTO_FREE char *last = chain ? path_resolve(colon ? colon + 1 : chain) : NULL;

	return last && text_equal(last, file);
}
