#include "build/build_environment.h"

#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "build/cache_keys.h"
#include "build/compiler_variable.h"
#include "build/links.h"
#include "process/search_path.h"
#include "process/shim_directory.h"
#include "tools/make.h"

static const char *const cmake_launchers[] = {
	"CMAKE_C_COMPILER_LAUNCHER",
	"CMAKE_CXX_COMPILER_LAUNCHER",
	"CMAKE_C_LINKER_LAUNCHER",
	"CMAKE_CXX_LINKER_LAUNCHER",
};

static void set_path(struct environment *environment, const char *shims, const char *variables)
{
	AUTO(strlist_clear) struct strlist before = { 0 };
	AUTO(strlist_clear) struct strlist after = { 0 };

	strlist_split(&before, search_path_text(), ":");
	strlist_add(&after, shims);
	if (variables)
		strlist_add(&after, variables);
	for (size_t i = 0; i < before.count; i++) {
		if (!shim_directory_is(before.items[i], SHIMS_PREFIX) &&
		    !shim_directory_is(before.items[i], VARIABLES_PREFIX))
			strlist_add(&after, before.items[i]);
	}
	environment_set(environment, "PATH", strlist_join(&after, ":"));
}

static bool set_compilers(struct environment *environment, const struct shims *shims,
			  struct error *error)
{
	for (char *const *assignment = environ; *assignment; assignment++) {
		AUTO_FREE char *name = text_copy_bytes(*assignment, strcspn(*assignment, "="));
		char *value = NULL;

		if (!compiler_variable_wrap(*assignment, shims, &value, error))
			return false;
		if (value)
			environment_set(environment, name, value);
	}
	return true;
}

/* Toolchain files tend to give a compiler's whole path. */
static void set_cmake_launchers(struct environment *environment, const struct shims *shims)
{
	for (size_t i = 0; i < ARRAY_SIZE(cmake_launchers); i++) {
		const char *theirs = text_of_variable(cmake_launchers[i]);

		if (!theirs[0] || tool_role_of(theirs) == ROLE_LAUNCHER)
			environment_set(environment, cmake_launchers[i],
					text_format("%s/" TOOL_NAME_LAUNCH "%s%s", shims->directory,
						    theirs[0] ? ";" : "", theirs));
	}
}

/*
 * RUSTC and not RUSTC_WRAPPER, which would replace a wrapper in the user's Cargo configuration. It
 * names a shim that is not on PATH, and so runs the first rustc there, even one that came later.
 */
static bool set_rust(struct environment *environment, const struct shims *shims,
		     struct error *error)
{
	const char *rustc = text_of_variable("RUSTC");
	const char *wrapper = text_of_variable("RUSTC_WRAPPER");
	AUTO_FREE char *directory = path_join(shims->directory, ".rust");
	const bool is_chosen = rustc[0] && !strstr(rustc, "/" SHIMS_PREFIX);

	if (!is_chosen && !shims_tool(shims, "rustc"))
		return true;
	if (is_chosen && tool_name_parse(rustc).family != FAMILY_FPCC)
		environment_set(environment, "FPCC_RUSTC", text_copy(rustc));

	/* clippy-driver takes its first argument for a compiler only if that is called rustc. */
	const bool is_named = is_chosen || text_equal(path_base(rustc), "fprustc");
	const char *name = is_named ? "fprustc" : "rustc";
	environment_set(environment, "RUSTC", path_join(directory, name));
	if (tool_role_of(wrapper) == ROLE_LAUNCHER && shims_tool(shims, path_base(wrapper)))
		environment_set(environment, "RUSTC_WRAPPER",
				path_join(shims->directory, path_base(wrapper)));
	/* Or Cargo would remember what rustc -vV said under other settings. */
	environment_set(environment, "CARGO_CACHE_RUSTC_INFO", text_copy("0"));
	return links_subdirectory(directory, error) &&
	       links_add(directory, name, shims->wrapper, error);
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

bool build_environment_make(struct environment *environment, struct shims *shims,
			    struct error *error)
{
	AUTO(config_clear) struct config config = { 0 };
	AUTO_FREE char *variables = NULL;

	recover_variables(environment);
	if (!config_load(&config, error))
		return false;
	shims_find(shims);
	if (!shims_create(shims, error) || !set_compilers(environment, shims, error) ||
	    !set_rust(environment, shims, error))
		return false;
	set_cmake_launchers(environment, shims);
	set_bazel(environment, shims);
	environment_set(environment, STAGE_WRAPPER_VARIABLE, make_stage_wrapper(TOOL_NAME_LAUNCH));
	pin_files(environment, &config);
	if (!store_variables(environment, &variables, error))
		return false;
	if (variables)
		environment_set(environment, VARIABLES_MARK, text_copy(variables));
	set_path(environment, shims->directory, variables);
	return cache_keys_add(environment, &config, shims, error);
}
