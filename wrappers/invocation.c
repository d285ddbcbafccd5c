#include "invocation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "argv/cc_options.h"
#include "base/path.h"
#include "base/text.h"
#include "hook/program.h"
#include "hook/start.h"
#include "process/cache.h"
#include "process/compiler_facts.h"
#include "process/injected.h"
#include "process/process.h"
#include "process/search_path.h"
#include "process/self.h"
#include "process/shim_directory.h"
#include "tool_name.h"
#include "tool_search.h"

struct request {
	const struct tool *kind;
	struct strlist launchers;
	char *tool; /* NULL until it is known */
	bool as_shim;
};

static void request_clear(struct request *request)
{
	strlist_clear(&request->launchers);
	free(request->tool);
}

/* The tool itself gets the environment as the sandbox has made it. */
static bool load_config(struct config *config, struct error *error)
{
	AUTO(strlist_clear) struct strlist names = { 0 };
	AUTO(strlist_clear) struct strlist values = { 0 };

	shim_directory_lost_variables(&names, &values);
	for (size_t i = 0; i < names.count; i++)
		setenv(names.items[i], values.items[i], 1);

	const bool ok = config_load(config, error);
	for (size_t i = 0; i < names.count; i++)
		unsetenv(names.items[i]);
	return ok;
}

static bool is_other_program(const struct tool *kind, const char *word)
{
	const bool may_be = kind->source_suffix && word && !strchr("-@+", word[0]) &&
			    !text_ends_with(word, kind->source_suffix);
	AUTO_FREE char *file = may_be ? search_path_find(word) : NULL;

	return file != NULL;
}

/* Takes any launchers and then a tool from the start of `words`, and returns the rest. */
static char *const *take_programs(struct request *request, char *const *words)
{
	for (; *words && !request->tool && !strchr("-@", (*words)[0]); words++) {
		const struct tool_name name = tool_name_parse(*words);
		const bool is_known = name.tool->role != ROLE_UNKNOWN;

		if (!is_known && !is_other_program(request->kind, words[0]))
			break;
		if (name.tool->role == ROLE_LAUNCHER ||
		    (!is_known && is_other_program(request->kind, words[1]))) {
			strlist_add(&request->launchers, *words);
			continue;
		}
		if (is_known)
			request->kind = name.tool;
		if (name.family != FAMILY_FPCC)
			request->tool = text_copy(*words);
	}
	/* `ccache icx -c x.c` names a compiler that we do not know; `distcc x.c` names none. */
	if (*words && !request->tool && request->launchers.count && !strchr("-@", (*words)[0]) &&
	    !strchr(path_base(*words), '.'))
		request->tool = text_copy(*words++);
	return words;
}

/* The word after any launchers is the tool, even if we do not know its name. */
static char *const *take_any_compiler(struct request *request, char *const *words)
{
	words = take_programs(request, words);
	if (*words && !request->tool && !strchr("-@", (*words)[0]))
		request->tool = text_copy(*words++);
	return words;
}

/*
 * As a launcher's shim, we step in front of it: `distcc gcc` becomes `fpcc distcc gcc`. Its own
 * commands, and compilers that we do not know, are left to it.
 */
static char *const *take_after_launcher(struct request *request, const char *launcher,
					char *const *words)
{
	const char *const *own_options =
		TEXTS("--help", "--version", "--show-*", "--scan-*", "--build-native", "-j");
	const enum tool_role next = *words ? tool_role_of(*words) : ROLE_UNKNOWN;
	const bool is_named =
		*words && hook_lists_compiler(getenv(HOOK_VARIABLE), span_of(path_base(*words)));
	const bool implies_cc =
		*words && next == ROLE_UNKNOWN && !is_named &&
		!strstr(path_base(launcher), "ccache") && !text_matches_any(*words, own_options) &&
		((*words)[0] == '-' || cc_input_classify(*words, NULL) != CC_OBJECT);

	if (next == ROLE_UNKNOWN && !implies_cc && !is_named) {
		request->tool = text_copy(launcher);
		return words;
	}
	request->kind = &cc_tool;
	request->as_shim = false;
	strlist_add(&request->launchers, launcher);
	return implies_cc ? words : take_any_compiler(request, words);
}

/* As in `FPCC_CC=icx fpcc icx`, which is how the shim for go passes on any compiler. */
static bool starts_with_setting(const struct wrapper *wrapper, const struct tool *kind,
				char *const *words)
{
	AUTO(strlist_clear) struct strlist setting = { 0 };

	response_split(config_text(&wrapper->config, kind->setting), RESPONSE_GNU, &setting);
	return *words && setting.count && text_equal(*words, setting.items[0]);
}

/* Like $CC, a setting may be several words, as in "ccache gcc -m32". */
static void take_setting(struct wrapper *wrapper, struct request *request)
{
	const enum setting setting = request->kind->setting;
	const char *text = config_text(&wrapper->config, setting);
	AUTO(strlist_clear) struct strlist words = { 0 };
	size_t next = 0;

	if (strchr(text, '/') && access(text, X_OK) == 0)
		strlist_add(&words, text);
	else
		response_split(text, RESPONSE_GNU, &words);
	for (; next + 1 < words.count && tool_role_of(words.items[next]) == ROLE_LAUNCHER; next++)
		strlist_add(&request->launchers, words.items[next]);
	request->tool =
		text_copy(words.count ? words.items[next] : setting_specs[setting].fallback);
	strlist_extend(&wrapper->typed, &words, next + 1);
	/* As in FPCC_CC="zig cc". */
	if (tool_role_of(request->tool) == ROLE_OTHER_COMPILER)
		request->kind = tool_name_parse(request->tool).tool;
}

static const char *configured_launcher(const struct wrapper *wrapper)
{
	const char *launcher = config_text(&wrapper->config, SETTING_LAUNCHER);
	const char *const *fitting = wrapper->kind->launchers;

	return launcher[0] && fitting && text_matches_any(launcher, fitting) ? launcher : NULL;
}

static bool add_launcher(struct wrapper *wrapper, const char *name, struct error *error)
{
	AUTO(real_tool_clear) struct real_tool launcher = { 0 };

	if (!tool_search(name, false, &launcher, error))
		return false;
	strlist_add(&wrapper->launch, launcher.path);
	return true;
}

/* A cache below us sees the final command, so it can share its entries with any other build. */
static void withdraw_cache_keys(void)
{
	static const char *const variables[] = { "CCACHE_EXTRAFILES", "SCCACHE_EXTRAFILES" };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *files = getenv(variables[i]);
		AUTO_FREE char *theirs = files ? cache_keys_without_ours(files) : NULL;

		if (theirs && theirs[0])
			setenv(variables[i], theirs, 1);
		else if (theirs && files[0])
			unsetenv(variables[i]);
	}
}

/* make passes on the name that it was called by as $(MAKE), and nests to any depth. */
static void launch_under_name(struct wrapper *wrapper, const char *name)
{
	process_redirect(name, wrapper->tool.path);
	strlist_add(&wrapper->launch, name);
}

static bool find_programs(struct wrapper *wrapper, struct request *request, struct error *error)
{
	const char *configured = configured_launcher(wrapper);
	const struct real_tool *tool = &wrapper->tool;

	if (!tool_search(request->tool, request->as_shim, &wrapper->tool, error))
		return false;
	if (request->kind->role == ROLE_BUILD_SYSTEM) {
		launch_under_name(wrapper, request->tool);
		return true;
	}
	if (request->launchers.count == 0 && configured)
		strlist_add(&request->launchers, configured);
	if (request->launchers.count == 0 && tool->launcher)
		strlist_add(&request->launchers, tool->launcher);
	for (size_t i = 0; i < request->launchers.count; i++) {
		if (!add_launcher(wrapper, request->launchers.items[i], error))
			return false;
	}

	if (request->launchers.count)
		withdraw_cache_keys();

	/* distcc sends the name to other hosts, where our path may mean nothing. */
	const bool by_name = wrapper->launch.count && tool->is_first_on_path;
	strlist_add(&wrapper->launch, by_name ? request->tool : tool->path);
	tool_join_chain(tool);
	return true;
}

/* `rest` are the tool's arguments. */
static bool open_request(struct wrapper *wrapper, struct request *request, char *const *rest,
			 struct error *error)
{
	const char *advice = request->tool ? NULL : request->kind->if_missing;

	if (!request->tool)
		take_setting(wrapper, request);
	for (; *rest; rest++)
		strlist_add(&wrapper->typed, *rest);
	wrapper->kind = request->kind;
	if (find_programs(wrapper, request, error))
		return true;
	wrapper->failure_code = EXIT_NO_TOOL;
	if (advice && !wrapper->tool.path && !wrapper->config.values[request->kind->setting].text)
		error_set(error, "%s; %s", error->message, advice);
	return false;
}

/* For a copy of the wrapper that `fpenv --install` has put in the place of the tool `real`. */
static bool open_injected(struct wrapper *wrapper, char *const *argv, const char *real,
			  struct error *error)
{
	const char *self = self_real_path();

	wrapper->kind = tool_called_as(self, argv[0]);
	if (!load_config(&wrapper->config, error))
		return false;
	wrapper->failure_code = EXIT_NO_TOOL;
	if (access(real, X_OK) != 0)
		return FAIL(error, INJECTED_MARK ", and cannot run %s: %s", real, strerror(errno));
	tool_describe(self_invoked_path(), &wrapper->tool);
	for (char *const *word = argv + 1; *word; word++)
		strlist_add(&wrapper->typed, *word);

	/* A launcher runs this very copy again, which must then go on to the tool. */
	const char *launcher = configured_launcher(wrapper);
	if (launcher && !tool_is_last_in_chain(self)) {
		if (!add_launcher(wrapper, launcher, error))
			return false;
		strlist_add(&wrapper->launch, wrapper->tool.path);
		tool_join_chain(&wrapper->tool);
	} else {
		strlist_add(&wrapper->launch, argv[0]);
	}
	wrapper->failure_code = EXIT_TROUBLE;
	process_redirect(argv[0], real);
	process_redirect(wrapper->tool.path, real);
	return true;
}

/* Some programs only share a compiler's name, as one does that the build itself is writing. */
static bool answers_as_compiler(const struct real_tool *tool)
{
	AUTO(error_clear) struct error ignored = { 0 };
	struct target target;

	return tool->triplet || compiler_target(tool, &(struct cc_command){ 0 }, &target, &ignored);
}

/* For when the hook has started us in the place of the program `caught`, with its arguments. */
static bool open_caught(struct wrapper *wrapper, char *const *argv, const char *caught,
			struct error *error)
{
	AUTO(request_clear) struct request request = { 0 };
	AUTO_FREE char *file = path_resolve(caught);
	AUTO_FREE char *on_path = search_path_find(argv[0]);
	/* distcc sends a bare name to other hosts. */
	const char *name = on_path && text_equal(on_path, caught) ? argv[0] : caught;
	const bool is_known = tool_role_of(caught) != ROLE_UNKNOWN;
	char *const *rest = argv + 1;

	if (!load_config(&wrapper->config, error))
		return false;
	request.kind = is_known || tool_role_of(file) != ROLE_UNKNOWN
			       ? tool_called_as(is_known ? caught : file, argv[0])
			       : &cc_tool;
	if (request.kind->role == ROLE_LAUNCHER)
		rest = take_after_launcher(&request, name, rest);
	else
		request.tool = text_copy(name);
	if (!open_request(wrapper, &request, rest, error))
		return false;
	if (wrapper->launch.count == 1 && text_equal(wrapper->tool.path, caught)) {
		text_replace(&wrapper->launch.items[0], text_copy(argv[0]));
		process_redirect(argv[0], caught);
	}
	if (wrapper->kind->role == ROLE_C_COMPILER && !answers_as_compiler(&wrapper->tool))
		wrapper->kind = &unknown_tool;
	return true;
}

static bool open_by_name(struct wrapper *wrapper, char *const *argv, struct error *error)
{
	AUTO(request_clear) struct request request = { 0 };
	const char *stand_in = getenv(RUST_STAND_IN_VARIABLE);
	const char *rust_linker = getenv(RUST_LINKER_VARIABLE);
	const bool is_stand_in =
		stand_in && rust_linker && text_equal(stand_in, self_invoked_path());
	const char *called = is_stand_in ? rust_linker : path_base(argv[0]);
	const struct tool_name name = tool_name_parse(called);
	const bool is_known = name.tool->role != ROLE_UNKNOWN;
	const char *self = self_real_path();
	AUTO_FREE char *displaced = is_stand_in ? NULL : injected_real_file(self);
	AUTO_FREE char *directory = path_directory(self_invoked_path());
	AUTO_FREE char *original =
		name.family == FAMILY_FPCC ? NULL : shim_directory_original(self_invoked_path());
	char *const *rest = argv + 1;

	if (displaced)
		return open_injected(wrapper, argv, displaced, error);
	/* fpenv gives another name only to the shim of a C compiler. */
	if (!is_known && !is_stand_in && !original && !shim_directory_is(directory, SHIMS_PREFIX))
		return FAIL(
			error,
			"'%s' is not the name of a tool that fpcc wraps; run it as fpcc, and set "
			"FPCC_CC to any other compiler",
			called);
	if (!load_config(&wrapper->config, error))
		return false;
	request.kind = is_known ? name.tool : &cc_tool;
	request.as_shim = name.family != FAMILY_FPCC;
	if (request.kind->role == ROLE_LAUNCHER)
		rest = take_after_launcher(&request, original ? original : called, rest);
	else if (request.as_shim)
		request.tool = text_copy(original ? original : called);
	else if (text_equal(called, TOOL_NAME_LAUNCH) ||
		 starts_with_setting(wrapper, request.kind, rest))
		rest = take_any_compiler(&request, rest);
	else
		rest = take_programs(&request, rest);
	wrapper->report_path = is_stand_in ? wrapper_report_path(stand_in) : NULL;
	return open_request(wrapper, &request, rest, error);
}

/* Or the real tool would be caught again. */
static void leave_hook(void)
{
	AUTO_FREE char *preload = text_copy(text_of_variable(PRELOAD_VARIABLE));

	if (!hook_remove_from_preload(preload))
		return;
	if (preload[0])
		setenv(PRELOAD_VARIABLE, preload, 1);
	else
		unsetenv(PRELOAD_VARIABLE);
}

bool wrapper_open(struct wrapper *wrapper, char *const *argv, struct error *error)
{
	AUTO_FREE char *caught = text_copy(text_of_variable(CAUGHT_VARIABLE));

	unsetenv(CAUGHT_VARIABLE);
	if (caught[0])
		leave_hook();
	if (!(caught[0] ? open_caught(wrapper, argv, caught, error)
			: open_by_name(wrapper, argv, error)))
		return false;
	if (wrapper->kind->role != ROLE_BUILD_SYSTEM)
		leave_hook();

	/* These go on to start compilers, and a server among them must not keep the hook. */
	if (getenv(HOOK_VARIABLE) &&
	    (wrapper->kind->is_build_tool || wrapper->kind->role == ROLE_LAUNCHER)) {
		AUTO_FREE char *path = shim_directory_path_with(getenv(HOOK_VARIABLE));

		setenv("PATH", path, 1);
	}
	return true;
}
