#include "build/build_environment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "build/cache_keys.h"
#include "build/links.h"
#include "build/named_compilers.h"
#include "cli/program.h"
#include "elf/image.h"
#include "hook/start.h"
#include "process/search_path.h"
#include "process/shim_directory.h"

static const char *const cmake_launchers[] = {
	"CMAKE_C_COMPILER_LAUNCHER",
	"CMAKE_CXX_COMPILER_LAUNCHER",
	"CMAKE_C_LINKER_LAUNCHER",
	"CMAKE_CXX_LINKER_LAUNCHER",
};

/* CMake stores these, so that its directory stays wrapped when it is built without fpenv. */
static void set_cmake_launchers(struct environment *environment, const char *launcher)
{
	for (size_t i = 0; i < ARRAY_SIZE(cmake_launchers); i++) {
		const char *theirs = text_of_variable(cmake_launchers[i]);

		if (!theirs[0] || tool_role_of(theirs) == ROLE_LAUNCHER)
			environment_set(
				environment, cmake_launchers[i],
				text_format("%s%s%s", launcher, theirs[0] ? ";" : "", theirs));
	}
}

/*
 * Bazel keeps the compiler that it once found on PATH, until one of a few variables changes. This
 * one has no other effect unless it is 1.
 */
static void set_bazel(struct environment *environment, const struct shims *shims)
{
	static const char name[] = "CC_CONFIGURE_DEBUG";

	environment_set(
		environment, name,
		text_copy(text_equal(text_of_variable(name), "1") ? "1" : shims->directory));
}

/* Builds change directory, also to places outside the project. */
static void pin_files(struct environment *environment, const struct config *config)
{
	static const char *const paths[] = { "FPCC_CONFIG", "FPCC_LOG" };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		if (text_of_variable(paths[i])[0])
			environment_set(
				environment, paths[i],
				path_absolute(config->directory, text_of_variable(paths[i])));
	}
	if (config->project_file &&
	    !text_equal(text_of_variable("FPCC_CONFIG"), config->project_file))
		environment_set(environment,
				text_of_variable("FPCC_CONFIG")[0] ? PROJECT_CONFIG_VARIABLE
								   : "FPCC_CONFIG",
				text_copy(config->project_file));
}

/* The value that the build will see, or "". */
static const char *value_for_build(const struct environment *environment, const char *name)
{
	for (size_t i = environment->names.count; i-- > 0;) {
		if (text_equal(environment->names.items[i], name))
			return environment->values.items[i];
	}
	return text_of_variable(name);
}

static void list_variable(struct environment *list, const struct environment *environment,
			  const char *name)
{
	const char *value = name ? value_for_build(environment, name) : "";

	if (value[0])
		environment_set(list, name, text_copy(value));
}

/* What the configuration depends on. */
static void list_variables(struct environment *list, const struct environment *environment)
{
	AUTO_FREE char *in_home = path_join(text_of_variable("HOME"), ".config");
	const char *chosen = text_of_variable("XDG_CONFIG_HOME");
	const char *configuration = chosen[0] == '/' ? chosen : in_home;
	AUTO_FREE char *users_file = path_join(configuration, "fpcc/fpcc.ini");

	for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
		list_variable(list, environment, setting_specs[setting].variable);
	list_variable(list, environment, "FPCC_CONFIG");
	list_variable(list, environment, PROJECT_CONFIG_VARIABLE);
	if (access(users_file, F_OK) == 0)
		environment_set(list, "XDG_CONFIG_HOME", text_copy(configuration));
}

/* Sets `directory` to one that holds our variables, or to NULL if none is set. */
static bool store_variables(const struct environment *environment, char **directory,
			    struct error *error)
{
	AUTO(environment_clear) struct environment list = { 0 };

	list_variables(&list, environment);
	if (list.names.count == 0)
		return true;

	AUTO_FREE char *names = strlist_join(&list.names, "\n");
	AUTO_FREE char *values = strlist_join(&list.values, "\n");
	AUTO_FREE char *key = text_format("%s\n%s", names, values);
	*directory = links_directory(VARIABLES_PREFIX, key, error);

	bool ok = *directory != NULL;
	for (size_t i = 0; ok && i < list.names.count; i++)
		ok = links_add(*directory, list.names.items[i], list.values.items[i], error);
	return ok;
}

/* Inside a sandbox, an outer fpenv's variables still hold. */
static void recover_variables(struct environment *environment)
{
	shim_directory_lost_variables(&environment->names, &environment->values);
	environment_apply(environment);
}

/* A loader would complain at each start of a program, or crash on a file that is cut short. */
static bool is_loadable(const char *library, struct error *error)
{
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(image_close) struct image image = { 0 };

	if (!mapped_file_open(&file, library, error) || !image_open(&image, file.bytes, error))
		return false;

	AUTO_CLOSE const int descriptor = open(library, O_RDONLY | O_CLOEXEC);
	void *code = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, descriptor, 0);
	return (code != MAP_FAILED && munmap(code, 1) == 0) || FAIL(error, "%s", strerror(errno));
}

/* The second place is that of a build directory. */
static char *find_hook(const struct build *build, struct error *error)
{
	AUTO_FREE char *installed = path_absolute(build->wrapper, "../../lib/fpcc/" HOOK_LIBRARY);
	AUTO_FREE char *built = path_absolute(build->wrapper, "../../libshim/hook/" HOOK_LIBRARY);
	const char *library = access(built, F_OK) == 0 ? built : installed;
	const char *shims = build->shims.directory;

	if (!is_loadable(library, error)) {
		error_set(error, "cannot load %s: %s", library, error->message);
		return NULL;
	}
	/* A loader splits its list at blanks. */
	if (!strchr(library, ' '))
		return text_copy(library);
	if (shims && !strchr(shims, ' ') && links_add(shims, HOOK_LIBRARY, library, error))
		return path_join(shims, HOOK_LIBRARY);
	error_set(error, "cannot load %s: its path has a blank", library);
	return NULL;
}

static void warn(const struct error *cause, const char *effect)
{
	AUTO_FREE char *message = text_format("%s; %s", cause->message, effect);

	program_say("warning", message);
}

static void set_preload(struct environment *environment, const char *hook)
{
	AUTO_FREE char *theirs = text_copy(text_of_variable(PRELOAD_VARIABLE));
	const bool had_hook = hook_remove_from_preload(theirs);

	if (hook || had_hook)
		environment_set(environment, PRELOAD_VARIABLE,
				text_format("%s%s%s", theirs, theirs[0] && hook ? ":" : "",
					    hook ? hook : ""));
}

static void set_hook_state(struct environment *environment, const struct build *build,
			   const char *variables)
{
	const char *const fields[HOOK_COMPILERS] = {
		[HOOK_LIBRARY_PATH] = build->hook,
		[HOOK_WRAPPER] = build->wrapper,
		[HOOK_SHIMS] = build->shims.directory,
		[HOOK_VARIABLES] = variables,
	};
	AUTO(strlist_clear) struct strlist state = { 0 };
	AUTO(strlist_clear) struct strlist compilers = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		strlist_add(&state, fields[i] ? fields[i] : "");
	named_compilers_add(&compilers, environ);
	named_compilers_add(&compilers, build->words);
	strlist_extend(&state, &compilers, 0);
	environment_set(environment, HOOK_VARIABLE, strlist_join(&state, ":"));
}

/* A build may name fpcc-launch or fpenv, also if it was started by fpenv's whole path. */
static void set_path(const char *wrapper)
{
	AUTO_FREE char *path = shim_directory_path_without();
	AUTO_FREE char *directory = path_directory(wrapper);

	setenv("PATH", path, 1);

	AUTO_FREE char *found = search_path_find(TOOL_NAME_LAUNCH);
	if (!found)
		text_replace(&path, text_format("%s:%s", path, directory));
	setenv("PATH", path, 1);
}

static bool use_cache(struct build *build, struct environment *environment, char **variables,
		      struct error *error)
{
	if (!shims_create(&build->shims, build->wrapper, error) ||
	    !store_variables(environment, variables, error))
		return false;
	if (*variables)
		environment_set(environment, VARIABLES_MARK, text_copy(*variables));
	set_bazel(environment, &build->shims);
	return cache_keys_add(environment, &build->config, &build->shims, error);
}

bool build_prepare(struct build *build, struct environment *environment, struct error *error)
{
	AUTO_FREE char *variables = NULL;

	recover_variables(environment);
	if (!config_load(&build->config, error))
		return false;
	build->wrapper = shims_find_wrapper(error);
	if (!build->wrapper)
		return false;
	if (strchr(build->wrapper, ':'))
		return FAIL(error, "%s has a colon, so no variable can list it; move fpcc",
			    build->wrapper);
	build->launcher = path_absolute(build->wrapper, "../" TOOL_NAME_LAUNCH);
	set_path(build->wrapper);
	pin_files(environment, &build->config);
	if (!use_cache(build, environment, &variables, error))
		warn(error, "a tool that a static program starts may run unwrapped");
	build->hook = build->wants_hook ? find_hook(build, error) : NULL;
	if (build->wants_hook && !build->hook)
		warn(error, "only the tools that are found on PATH are wrapped");
	set_preload(environment, build->hook);
	set_hook_state(environment, build, variables);
	set_cmake_launchers(environment, build->launcher);
	/* Or Cargo would remember what rustc -vV said without fpenv, or under other settings. */
	environment_set(environment, "CARGO_CACHE_RUSTC_INFO", text_copy("0"));
	return true;
}

void build_clear(struct build *build)
{
	config_clear(&build->config);
	free(build->wrapper);
	free(build->launcher);
	free(build->hook);
	shims_clear(&build->shims);
}
