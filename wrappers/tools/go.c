/*
 * The shim for go. Go's compiler always keeps frames, so the work is to send cgo through fpcc and
 * to verify what Go's own linker made.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "argv/go_command.h"
#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "link_probe.h"
#include "link_step.h"
#include "messages.h"
#include "process/injected.h"
#include "process/search_path.h"
#include "process/self.h"
#include "tools/tools.h"
#include "wrapper.h"

#define NO_COMPILER_ADVICE "there is no C compiler to rebuild Go's own C code; set CGO_ENABLED=0"

enum go_variable {
	GO_CGO_ENABLED,
	GO_CC,
	GO_CXX,
	GO_OS,
	GO_ARCH,
	GO_FLAGS,
	GO_ROOT,
	GO_VARIABLE_COUNT,
};

static const char *const variable_names[GO_VARIABLE_COUNT] = {
	"CGO_ENABLED", "CC", "CXX", "GOOS", "GOARCH", "GOFLAGS", "GOROOT",
};

struct go_build {
	struct wrapper *wrapper;
	struct go_command command;
	struct strlist variables;
	bool has_no_compiler; /* so any C code came with Go, or from its cache */
	bool cc_sees_links;   /* those that go through an external linker */
};

static void go_build_clear(struct go_build *build)
{
	strlist_clear(&build->variables);
}

/* Any $CC turns cgo on, so one that is only a wrapper with no compiler behind it has to go. */
static void forget_missing_compiler(const struct config *config)
{
	AUTO(strlist_clear) struct strlist words = { 0 };

	if (!text_equal(path_base(text_of_variable("CC")), cc_tool.own_name))
		return;
	response_split(config_text(config, cc_tool.setting), RESPONSE_GNU, &words);

	AUTO_FREE char *compiler = words.count ? search_path_find(words.items[0]) : NULL;
	if (!compiler)
		unsetenv("CC");
}

/* Only Go knows its defaults, and what `go env -w` has stored. */
static bool ask_variables(struct go_build *build, struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };

	strlist_add(&argv, build->wrapper->tool.path);
	strlist_add(&argv, "env");
	if (build->command.directory)
		strlist_take(&argv, text_format("-C=%s", build->command.directory));
	strlist_add(&argv, "-json=false"); /* whatever GOFLAGS says */
	for (size_t i = 0; i < GO_VARIABLE_COUNT; i++)
		strlist_add(&argv, variable_names[i]);

	AUTO_FREE char *answer = process_capture(&argv, (struct capture){ 0 }, error);
	if (!answer)
		return false;
	strlist_split(&build->variables, answer, "\n");
	return build->variables.count == GO_VARIABLE_COUNT + 1 ||
	       FAIL(error, "`go env` did not print one line for each variable");
}

/*
 * Go's cache notices a new $CC, but no shim on PATH. The real compiler stays in the value for the
 * cache's sake, and is also the setting because some of Go's probes run the first word alone.
 */
static bool redirect_compiler(struct go_build *build, enum go_variable variable,
			      const struct tool *tool)
{
	const char *compiler = build->variables.items[variable];
	AUTO(strlist_clear) struct strlist words = { 0 };
	const char *self = self_real_path();
	AUTO_FREE char *displaced = injected_real_file(self);
	AUTO_FREE char *directory =
		displaced ? text_copy(INJECTED_PREFIX "/bin") : path_directory(self);
	AUTO_FREE char *wrapper = path_join(directory, tool->own_name);

	if (text_starts_with(compiler, TOOL_NAME_LAUNCH " "))
		compiler += strlen(TOOL_NAME_LAUNCH " ");
	response_split(compiler, RESPONSE_GNU, &words);

	const char *program = words.count ? words.items[0] : "";
	if (text_equal(path_base(program), tool->own_name))
		return true;

	/* With another $CC, Go would rebuild packages of its own that need a compiler. */
	AUTO_FREE char *found = search_path_find(program);
	if (variable == GO_CC)
		build->has_no_compiler = !found;
	if (!found || access(wrapper, X_OK) != 0)
		return false;

	const char *quote = strchr(wrapper, ' ') ? "\"" : "";
	AUTO_FREE char *value = text_format("%s%s%s %s", quote, wrapper, quote, compiler);
	setenv(setting_specs[tool->setting].variable, compiler, 1);
	setenv(variable_names[variable], value, 1);
	return true;
}

static char *in_build_directory(const struct go_build *build, const char *path)
{
	const char *directory = build->command.directory;

	return directory && path[0] != '/' ? path_join(directory, path) : text_copy(path);
}

static bool is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* A dry run after the build names every output, also one that was already up to date. */
static bool find_outputs(const struct go_build *build, const struct rewrite *rewrite,
			 struct strlist *outputs, struct error *error)
{
	AUTO(strlist_clear) struct strlist argv = { 0 };
	const char *named = build->command.output;
	AUTO_FREE char *path = named ? in_build_directory(build, named) : NULL;
	AUTO_FREE char *goflags = text_format("%s -json=false", build->variables.items[GO_FLAGS]);
	struct go_command rewritten;

	if (path && is_regular_file(path)) {
		strlist_add(outputs, named);
		return true;
	}
	strlist_add(&argv, build->wrapper->tool.path);
	go_command_parse(&rewritten, &rewrite->words);
	go_ask_for_steps(&rewritten, &argv);
	/* Only in the variable does a Go whose builds have no -json accept that flag. */
	setenv("GOFLAGS", goflags, 1);

	AUTO_FREE char *steps =
		process_capture(&argv, (struct capture){ .with_stderr = true }, error);
	if (steps)
		go_list_targets(steps, outputs);
	return steps || FAIL(error, "cannot learn which files go made: %s", error->message);
}

/* Go's own linker writes no .eh_frame, and every C toolchain does. */
static bool was_linked_externally(const char *path)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(image_close) struct image image = { 0 };

	return mapped_file_open(&file, path, &ignored) && image_has_magic(file.bytes) &&
	       image_open(&image, file.bytes, &ignored) && image_section_named(&image, ".eh_frame");
}

static const char *why_unverified(const struct go_build *build)
{
	if (!text_equal(build->variables.items[GO_OS], "linux"))
		return "its target is not Linux user space";
	if (!text_is_any(build->variables.items[GO_ARCH], TEXTS("amd64", "arm64")))
		return "Go keeps no frame pointers on its architecture";
	return NULL;
}

static void verify_output(const struct go_build *build, const char *target)
{
	AUTO_FREE char *path = in_build_directory(build, target);
	const bool is_external = was_linked_externally(path);
	const struct link link = {
		.output = path,
		.method = is_external || build->has_no_compiler ? &link_method_unseen
								: &link_method_go,
		.advice = build->has_no_compiler ? NO_COMPILER_ADVICE : NULL,
		.go_root = build->variables.items[GO_ROOT],
		.not_verified = why_unverified(build),
	};

	/* An archive is judged at its final link, and a header comes with it. */
	if (!is_regular_file(path) || text_matches_any(path, TEXTS("*.a", "*.h")) ||
	    (is_external && build->cc_sees_links))
		return;
	wrapper_note_output(build->wrapper, path);
	wrapper_verify(build->wrapper, &link);
}

static bool run(struct wrapper *wrapper, struct error *error)
{
	AUTO(go_build_clear) struct go_build build = { .wrapper = wrapper };
	AUTO(rewrite_clear) struct rewrite rewrite = { 0 };
	AUTO(strlist_clear) struct strlist outputs = { 0 };
	AUTO(error_clear) struct error refusal = { 0 };

	go_command_parse(&build.command, &wrapper->expanded.words);
	if (!build.command.compiles)
		return wrapper_pass_through(wrapper, error);
	forget_missing_compiler(&wrapper->config);
	if (!ask_variables(&build, &refusal)) {
		/* The build will fail for the same cause, and say it in Go's own words. */
		const struct rewrite unchanged = { .words = wrapper->expanded.words };

		return wrapper_run(wrapper, &unchanged, error) &&
		       (wrapper->status != 0 ||
			FAIL(error, "the build was not wrapped: %s", refusal.message));
	}

	char *const *variables = build.variables.items;
	if (text_equal(variables[GO_CGO_ENABLED], "1") && text_equal(variables[GO_OS], "linux")) {
		build.cc_sees_links = redirect_compiler(&build, GO_CC, &cc_tool) &&
				      !go_goes_around_cc(&build.command, variables[GO_FLAGS]);
		redirect_compiler(&build, GO_CXX, &cxx_tool);
	}
	if (config_flag(&wrapper->config, SETTING_KEEP_SYMBOLS))
		go_keep_symbols(&build.command, variables[GO_FLAGS], &rewrite);
	else
		strlist_extend(&rewrite.words, &wrapper->expanded.words, 0);
	wrapper_log_rewrite(wrapper, &(struct strlist){ 0 }, &rewrite, NULL);
	if (!build.command.leaves_programs || !wrapper_verifies(wrapper))
		return wrapper_hand_over(wrapper, &rewrite, error);
	if (!wrapper_run(wrapper, &rewrite, error) ||
	    (wrapper->status == 0 && !find_outputs(&build, &rewrite, &outputs, error)))
		return false;
	for (size_t i = 0; i < outputs.count; i++)
		verify_output(&build, outputs.items[i]);
	return true;
}

const struct tool go_tool = {
	.role = ROLE_OTHER_COMPILER,
	.names = TOOL_NAMES({ .name = "go" }),
	.takes_no_prefix = true, /* protoc-gen-go is no Go */
	.is_injected = true,
	.run = run,
	.is_build_tool = true,
};
