/* Finds the configuration's files and variables. This runs on every compile. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "config/config.h"
#include "config/config_file.h"
#include "config/package.h"
#include "process/self.h"

static bool load_file(struct config *config, const char *path, enum layer layer,
		      struct error *error)
{
	AUTO_CLOSE const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	size_t size = 0;
	AUTO_FREE char *text = descriptor < 0 ? NULL : file_read_all(descriptor, &size);

	if (!text)
		return FAIL(error, "cannot read %s: %s", path, strerror(errno));
	return config_parse(config, (struct bytes){ (const uint8_t *)text, size }, path, layer,
			    error);
}

/* A directory that we may not search, such as another user's $HOME, holds nothing for us. */
static bool load_if_present(struct config *config, const char *directory, const char *name,
			    enum layer layer, struct error *error)
{
	AUTO_FREE char *path = path_join(directory, name);

	return access(path, F_OK) != 0 || load_file(config, path, layer, error);
}

static int is_drop_in(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && text_ends_with(entry->d_name, ".ini");
}

static bool load_system_directory(struct config *config, const char *directory, struct error *error)
{
	if (access(directory, F_OK) != 0)
		return true;

	AUTO_FREE char *drop_ins = path_join(directory, "conf.d");
	struct dirent **entries = NULL;
	const int count = scandir(drop_ins, &entries, is_drop_in, alphasort);
	bool ok = count >= 0 || errno == ENOENT ||
		  FAIL(error, "cannot read %s: %s", drop_ins, strerror(errno));

	ok = ok && load_if_present(config, directory, "fpcc.ini", LAYER_SYSTEM, error);
	for (int i = 0; i < count; i++) {
		ok = ok &&
		     load_if_present(config, drop_ins, entries[i]->d_name, LAYER_SYSTEM, error);
		free(entries[i]);
	}
	free(entries);
	return ok;
}

/* The prefix is found from the executable, so that an installed tree can be moved. */
static bool load_system(struct config *config, struct error *error)
{
	static const char machine_wide[] = "/etc/fpcc";
	const char *self = self_real_path();
	AUTO_FREE char *in_prefix = path_absolute(self, "../../etc/fpcc");

	return (text_equal(in_prefix, machine_wide) ||
		load_system_directory(config, in_prefix, error)) &&
	       load_system_directory(config, machine_wide, error);
}

static bool load_package(struct config *config, struct error *error)
{
	AUTO(package_clear) struct package package = { 0 };
	const bool logs = config_flag(config, SETTING_PACKAGE_LOG);
	const bool exempts = config_flag(config, SETTING_PACKAGE_EXEMPTIONS);

	if (!(logs || exempts) || !package_find(&package, config->directory))
		return true;
	if (logs && !config_set(config, SETTING_LOG, package.log, LAYER_SYSTEM,
				config->values[SETTING_PACKAGE_LOG].source, error))
		return false;
	if (!exempts)
		return true;
	config->package_file = text_copy(package.exemptions);
	return access(package.exemptions, F_OK) != 0 ||
	       load_file(config, package.exemptions, LAYER_PACKAGE, error);
}

static bool load_user(struct config *config, struct error *error)
{
	const char *directory = getenv("XDG_CONFIG_HOME");
	const char *home = getenv("HOME");

	if (directory && directory[0] == '/')
		return load_if_present(config, directory, "fpcc/fpcc.ini", LAYER_USER, error);
	return !home || home[0] != '/' ||
	       load_if_present(config, home, ".config/fpcc/fpcc.ini", LAYER_USER, error);
}

/* Searches upwards from `start`, and gives up at the first directory that holds `searched`. */
static char *find_project_file(struct config *config, const char *start, const char *searched)
{
	AUTO_FREE char *directory = text_copy(start);

	while (!searched || !path_is_within(searched, directory)) {
		AUTO_FREE char *path = path_join(directory, PROJECT_CONFIG_NAME);
		struct stat link;
		struct stat status;

		/* A symbolic link has an owner, and so has the file behind it. */
		if (lstat(path, &link) == 0 && stat(path, &status) == 0) {
			if (file_owner_is_trusted(link.st_uid) &&
			    file_owner_is_trusted(status.st_uid))
				return text_copy(path);
			text_replace(&config->untrusted_file, text_copy(path));
		}
		if (text_equal(directory, "/"))
			break;
		text_replace(&directory, path_directory(directory));
	}
	return NULL;
}

static bool load_project(struct config *config, struct error *error)
{
	const char *inherited = getenv(PROJECT_CONFIG_VARIABLE);

	config->project_file = find_project_file(config, config->directory, NULL);
	if (!config->project_file && inherited && inherited[0] == '/')
		config->project_file = text_copy(inherited);
	return !config->project_file ||
	       load_file(config, config->project_file, LAYER_PROJECT, error);
}

static bool load_named(struct config *config, struct error *error)
{
	const char *name = getenv("FPCC_CONFIG");

	if (!name || !name[0])
		return true;

	AUTO_FREE char *path = path_absolute(config->directory, name);
	if (config->project_file && text_equal(path, config->project_file))
		return true;

	/* A project's file gains no rights by being named. */
	const bool is_project = text_equal(path_base(path), PROJECT_CONFIG_NAME);
	return load_file(config, path, is_project ? LAYER_PROJECT : LAYER_USER, error);
}

static bool load_environment(struct config *config, struct error *error)
{
	for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
		const char *variable = setting_specs[setting].variable;
		const char *value = variable ? getenv(variable) : NULL;

		if (value && value[0] &&
		    !config_set(config, setting, value, LAYER_USER, variable, error))
			return FAIL(error, "%s: %s", variable, error->message);
	}
	return true;
}

bool config_load(struct config *config, struct error *error)
{
	*config = (struct config){ .directory = path_working_directory() };
	return load_system(config, error) && load_package(config, error) &&
	       load_user(config, error) && load_project(config, error) &&
	       load_named(config, error) && load_environment(config, error);
}

bool config_load_near_source(struct config *config, const char *source, struct error *error)
{
	if (config_flag(config, SETTING_LOCKED))
		return true;

	AUTO_FREE char *directory = path_directory(source);
	AUTO_FREE char *path = find_project_file(config, directory, config->directory);
	AUTO(config_clear) struct config nearby = { 0 };

	if (!path)
		return true;
	for (size_t i = 0; i < config->exemptions.count; i++) {
		if (text_equal(config->exemptions.items[i].file, path))
			return true;
	}
	if (!load_file(&nearby, path, LAYER_PROJECT, error))
		return false;
	for (size_t i = 0; i < nearby.exemptions.count; i++) {
		struct exemption *exemption = &nearby.exemptions.items[i];

		if (exemption->patterns[EXEMPT_SOURCE].count) {
			ARRAY_PUSH(&config->exemptions, *exemption);
			*exemption = (struct exemption){ 0 };
		}
	}
	return true;
}
