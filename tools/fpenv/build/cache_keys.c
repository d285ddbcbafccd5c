#include "build/cache_keys.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "process/cache.h"
#include "process/process.h"
#include "process/shim_directory.h"

/* For the compilers behind any mirrors that the text names. A sum, since order means nothing. */
static uint64_t hash_mirrored(const char *text)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	uint64_t sum = 0;

	if (strstr(text, MIRROR_PREFIX))
		strlist_split(&words, text, " =");
	for (size_t i = 0; i < words.count; i++) {
		AUTO_FREE char *original = shim_directory_original(words.items[i]);
		AUTO_FREE char *identity = original ? real_tool_identity(original) : NULL;

		sum += identity ? text_hash(identity) : 0;
	}
	return sum;
}

static uint64_t hash_compiler_variables(const struct environment *environment)
{
	uint64_t sum = 0;

	for (char *const *assignment = environ; *assignment; assignment++)
		sum += hash_mirrored(*assignment);
	for (size_t i = 0; i < environment->values.count; i++)
		sum += hash_mirrored(environment->values.items[i]);
	return sum;
}

static uint64_t hash_settings(const struct config *config, const struct shims *shims)
{
	AUTO(strlist_clear) struct strlist facts = { 0 };

	strlist_add(&facts, config_mode(config) == MODE_OFF ? "off" : "on");
	strlist_add(&facts, config_text(config, SETTING_SFRAME));
	strlist_add(&facts, config_text(config, SETTING_CC));
	strlist_add(&facts, config_text(config, SETTING_CXX));
	for (size_t i = 0; i < config->exemptions.count; i++) {
		const struct exemption *exemption = &config->exemptions.items[i];

		if (exemption->patterns[EXEMPT_SOURCE].count)
			strlist_add(&facts, exemption->name);
		strlist_extend(&facts, &exemption->patterns[EXEMPT_SOURCE], 0);
	}
	for (size_t i = 0; i < shims->list.count; i++) {
		const struct shim *shim = &shims->list.items[i];

		if (tool_role_of(shim->name) == ROLE_C_COMPILER ||
		    tool_role_of(shim->name) == ROLE_UNKNOWN)
			strlist_take(&facts, real_tool_identity(shim->tool.path));
	}

	AUTO_FREE char *text = strlist_join(&facts, "\n");
	return text_hash(text);
}

/* Its name is also its content, so any other writer writes the same bytes. */
static bool write_key(const char *path, struct error *error)
{
	const char *content = path_base(path);
	struct stat status;

	if (stat(path, &status) == 0 && (size_t)status.st_size == strlen(content))
		return true;

	AUTO_CLOSE const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
	return (file >= 0 && file_write_all(file, content, strlen(content))) ||
	       FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

/* The variable replaces the list in ccache.conf, so that list has to be carried over. */
static char *files_of_ccache(const struct real_tool *ccache)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO(error_clear) struct error ignored = { 0 };

	strlist_add(&argv, ccache->path);
	strlist_add(&argv, "--get-config=extra_files_to_hash");

	char *files = process_capture(&argv, (struct capture){ 0 }, &ignored);
	if (files)
		files[strcspn(files, "\n")] = '\0';
	return files;
}

static void append_key(struct environment *environment, const char *name, const char *files,
		       const char *key)
{
	AUTO_FREE char *theirs = cache_keys_without_ours(files ? files : "");

	environment_set(environment, name,
			text_format("%s%s%s", theirs, theirs[0] ? ":" : "", key));
}

bool cache_keys_add(struct environment *environment, const struct config *config,
		    const struct shims *shims, struct error *error)
{
	const struct real_tool *ccache = shims_tool(shims, "ccache");
	const struct real_tool *sccache = shims_tool(shims, "sccache");
	AUTO_FREE char *files = ccache ? files_of_ccache(ccache) : NULL;
	AUTO_FREE char *key =
		text_format("%s/" CACHE_KEY_PREFIX "%016" PRIx64, shims->directory,
			    hash_settings(config, shims) + hash_compiler_variables(environment));

	if (files)
		append_key(environment, "CCACHE_EXTRAFILES", files, key);
	if (sccache)
		append_key(environment, "SCCACHE_EXTRAFILES", getenv("SCCACHE_EXTRAFILES"), key);
	return !(files || sccache) || write_key(key, error);
}
