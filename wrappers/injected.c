/* The wrapper as a copy that `fpenv --install` has put in a tool's place. */
#include <errno.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "run/injected.h"
#include "run/self.h"
#include "wrapper.h"

/* Names under which the file of clang, lld or mold is another program, with other options. */
static const char *const *const other_programs =
	TEXTS("*clang-cl*", "*clang-cpp*", "*clang-dxc*", "*wasm-ld*", "ld64*", "lld*", "rust-lld",
	      "mold*");

static enum tool_kind kind_of(const char *called, const char *file)
{
	const enum tool_kind kind = tool_name_parse(called).kind;

	if (text_matches_any(path_base(called), other_programs))
		return TOOL_LAUNCHER;
	return kind != TOOL_UNKNOWN ? kind : tool_name_parse(file).kind;
}

bool wrapper_open_injected(struct wrapper *wrapper, char *const *argv, const char *real,
			   struct error *error)
{
	const char *self = self_real_path();

	wrapper->kind = kind_of(argv[0], self);
	if (wrapper->kind == TOOL_UNKNOWN)
		wrapper->kind = TOOL_LAUNCHER;
	if (!config_load(&wrapper->config, error))
		return false;
	wrapper->failure_code = EXIT_NO_TOOL;
	if (access(real, X_OK) != 0)
		return FAIL(error, INJECTED_MARK ", and cannot run %s: %s", real, strerror(errno));
	tool_describe(self_invoked_path(), &wrapper->tool);
	for (char *const *word = argv + 1; *word; word++)
		strlist_add(&wrapper->typed, *word);

	/* A launcher runs this very copy again, which must then go on to the tool. */
	const char *launcher = wrapper_configured_launcher(wrapper, wrapper->kind);
	if (launcher && !tool_is_last_in_chain(self)) {
		if (!wrapper_add_launcher(wrapper, launcher, error))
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
