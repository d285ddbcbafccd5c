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
#include "process/search_path.h"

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
	strlist_add(&facts, shims->compilers);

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
static char *files_of_ccache(const char *ccache)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO(error_clear) struct error ignored = { 0 };

	strlist_add(&argv, ccache);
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
	AUTO_FREE char *ccache = search_path_find("ccache");
	AUTO_FREE char *sccache = search_path_find("sccache");
	AUTO_FREE char *files = ccache ? files_of_ccache(ccache) : NULL;
	AUTO_FREE char *key = text_format("%s/" CACHE_KEY_PREFIX "%016" PRIx64, shims->directory,
					  hash_settings(config, shims));

	if (files)
		append_key(environment, "CCACHE_EXTRAFILES", files, key);
	if (sccache)
		append_key(environment, "SCCACHE_EXTRAFILES", getenv("SCCACHE_EXTRAFILES"), key);
	return !(files || sccache) || write_key(key, error);
}
