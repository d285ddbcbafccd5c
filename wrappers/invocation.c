/* Works out which tool is meant: as a named program, as a shim or as a launcher. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "run/cache.h"
#include "run/injected.h"
#include "run/self.h"
#include "wrapper.h"

/* Only these kinds have a name of our own, and so can lack a tool. */
static const enum setting tool_settings[TOOL_LAUNCHER + 1] = {
	[TOOL_CC] = SETTING_CC,
	[TOOL_CXX] = SETTING_CXX,
	[TOOL_LD] = SETTING_LD,
	[TOOL_RUSTC] = SETTING_RUSTC,
};

struct request {
	enum tool_kind kind;
	struct strlist launchers;
	char *tool; /* NULL until it is known */
	bool as_shim;
};

static void request_clear(struct request *request)
{
	strlist_clear(&request->launchers);
	free(request->tool);
}

/* Takes any launchers and then a tool from the start of `words`, and returns the rest. */
static char *const *take_programs(struct request *request, char *const *words)
{
	for (; *words && !request->tool && !strchr("-@", (*words)[0]); words++) {
		const struct tool_name name = tool_name_parse(*words);

		if (name.kind == TOOL_UNKNOWN)
			break;
		if (name.kind == TOOL_LAUNCHER) {
			strlist_add(&request->launchers, *words);
			continue;
		}
		request->kind = name.kind;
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
	const enum tool_kind next = *words ? tool_name_parse(*words).kind : TOOL_UNKNOWN;
	const bool implies_cc =
		*words && next == TOOL_UNKNOWN && !strstr(launcher, "ccache") &&
		!text_matches_any(*words, own_options) &&
		((*words)[0] == '-' || cc_input_classify(*words, NULL) != CC_OBJECT);

	if (next == TOOL_UNKNOWN && !implies_cc) {
		request->kind = TOOL_LAUNCHER;
		request->tool = text_copy(launcher);
		return words;
	}
	request->kind = TOOL_CC;
	request->as_shim = false;
	strlist_add(&request->launchers, launcher);
	return implies_cc ? words : take_programs(request, words);
}

/* Like $CC, a setting may be several words, as in "ccache gcc -m32". */
static void take_setting(struct wrapper *wrapper, struct request *request)
{
	const enum setting setting = tool_settings[request->kind];
	const char *text = config_text(&wrapper->config, setting);
	AUTO(strlist_clear) struct strlist words = { 0 };
	size_t next = 0;

	if (strchr(text, '/') && access(text, X_OK) == 0)
		strlist_add(&words, text);
	else
		response_split(text, RESPONSE_GNU, &words);
	for (; next + 1 < words.count && tool_name_parse(words.items[next]).kind == TOOL_LAUNCHER;
	     next++)
		strlist_add(&request->launchers, words.items[next]);
	request->tool =
		text_copy(words.count ? words.items[next] : setting_specs[setting].fallback);
	strlist_extend(&wrapper->typed, &words, next + 1);
	if (tool_name_parse(request->tool).kind == TOOL_ZIG)
		request->kind = TOOL_ZIG;
}

const char *wrapper_configured_launcher(const struct wrapper *wrapper, enum tool_kind kind)
{
	const char *launcher = config_text(&wrapper->config, SETTING_LAUNCHER);

	/* Of the launchers, only sccache knows rustc, and none knows a linker. */
	if (kind == TOOL_RUSTC)
		return text_ends_with(launcher, "sccache") ? launcher : NULL;
	return launcher[0] && (kind == TOOL_CC || kind == TOOL_CXX) ? launcher : NULL;
}

bool wrapper_add_launcher(struct wrapper *wrapper, const char *name, struct error *error)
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

static bool find_programs(struct wrapper *wrapper, struct request *request, struct error *error)
{
	const char *configured = wrapper_configured_launcher(wrapper, request->kind);
	const struct real_tool *tool = &wrapper->tool;

	if (!tool_search(request->tool, request->as_shim, &wrapper->tool, error))
		return false;
	if (request->launchers.count == 0 && configured)
		strlist_add(&request->launchers, configured);
	if (request->launchers.count == 0 && tool->launcher)
		strlist_add(&request->launchers, tool->launcher);
	for (size_t i = 0; i < request->launchers.count; i++) {
		if (!wrapper_add_launcher(wrapper, request->launchers.items[i], error))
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

bool wrapper_open(struct wrapper *wrapper, char *const *argv, struct error *error)
{
	AUTO(request_clear) struct request request = { 0 };
	const char *stand_in = getenv(RUST_STAND_IN_VARIABLE);
	const char *rust_linker = getenv(RUST_LINKER_VARIABLE);
	const bool is_stand_in =
		stand_in && rust_linker && text_equal(stand_in, self_invoked_path());
	const char *called = is_stand_in ? rust_linker : path_base(argv[0]);
	const struct tool_name name = tool_name_parse(called);
	const bool is_known = name.kind != TOOL_UNKNOWN;
	const char *self = self_real_path();
	AUTO_FREE char *displaced = is_stand_in ? NULL : injected_real_file(self);
	char *const *rest = argv + 1;

	if (displaced)
		return wrapper_open_injected(wrapper, argv, displaced, error);
	if (!is_known && !is_stand_in)
		return FAIL(
			error,
			"'%s' is not the name of a tool that fpcc wraps; run it as fpcc, and set "
			"FPCC_CC to any other compiler",
			called);
	if (!config_load(&wrapper->config, error))
		return false;
	request.kind = is_known ? name.kind : TOOL_CC;
	request.as_shim = name.family != FAMILY_FPCC;
	if (request.kind == TOOL_LAUNCHER)
		rest = take_after_launcher(&request, called, rest);
	else if (request.as_shim)
		request.tool = text_copy(called);
	else if (text_equal(called, TOOL_NAME_LAUNCH))
		rest = take_any_compiler(&request, rest);
	else
		rest = take_programs(&request, rest);
	if (!request.tool)
		take_setting(wrapper, &request);
	for (; *rest; rest++)
		strlist_add(&wrapper->typed, *rest);
	wrapper->kind = request.kind;
	wrapper->report_path = is_stand_in ? wrapper_report_path(stand_in) : NULL;
	if (find_programs(wrapper, &request, error))
		return true;
	wrapper->failure_code = EXIT_NO_TOOL;
	return false;
}

enum response_syntax wrapper_syntax(const struct wrapper *wrapper)
{
	return wrapper->kind == TOOL_RUSTC ? RESPONSE_LINES : RESPONSE_GNU;
}

bool wrapper_expand(struct wrapper *wrapper, struct error *error)
{
	expansion_clear(&wrapper->expanded);
	wrapper->expanded = (struct expansion){ 0 };
	return response_expand(&wrapper->typed, wrapper_syntax(wrapper), PIPES_READ,
			       &wrapper->expanded, error);
}

char *wrapper_report_path(const char *stand_in)
{
	return text_format("%s.report", stand_in);
}

void wrapper_close(struct wrapper *wrapper)
{
	config_clear(&wrapper->config);
	real_tool_clear(&wrapper->tool);
	strlist_clear(&wrapper->launch);
	strlist_clear(&wrapper->typed);
	expansion_clear(&wrapper->expanded);
	free(wrapper->report_path);
	free(wrapper->output);
	scratch_clear(&wrapper->scratch);
}
