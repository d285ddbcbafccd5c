/*
 * fprustc. rustc deletes its objects after linking, so the output is verified from inside its
 * link step: a link to this program, under the real linker's name, stands in for that linker.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "argv/rustc_command.h"
#include "argv/target.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "link_probe.h"
#include "link_step.h"
#include "messages.h"
#include "process/search_path.h"
#include "process/self.h"
#include "tools/rustc_query.h"
#include "tools/tools.h"
#include "wrapper.h"

/* rustc tells a linker's kind from its name, so the name must stay. */
static char *make_stand_in(struct wrapper *wrapper, const char *linker, struct error *error)
{
	const char *self = self_real_path();
	AUTO_FREE char *stand_in = scratch_path(&wrapper->scratch, path_base(linker), error);

	if (!stand_in)
		return NULL;
	if (symlink(self, stand_in) != 0) {
		error_set(error, "cannot create %s: %s", stand_in, strerror(errno));
		return NULL;
	}
	setenv(RUST_STAND_IN_VARIABLE, stand_in, 1);
	setenv(RUST_LINKER_VARIABLE, linker, 1);
	return text_copy(stand_in);
}

static void put_first_on_path(const char *program)
{
	AUTO_FREE char *directory = path_directory(program);
	AUTO_FREE char *longer = text_format("%s:%s", directory, search_path_text());

	setenv("PATH", longer, 1);
}

/* rustc would hide a warning, and bury an error under the linker's command line. */
static void relay_report(const struct wrapper *wrapper, const char *stand_in)
{
	AUTO_FREE char *path = wrapper_report_path(stand_in);
	size_t size = 0;
	AUTO_FREE char *report = file_read_path(path, &size);

	if (report)
		file_write_all(STDERR_FILENO, report, size);
	else if (wrapper->status == 0)
		wrapper_log_unjudged(wrapper, STATUS_UNVERIFIED,
				     "rustc did not run the expected linker", NULL);
}

static bool run(struct wrapper *wrapper, struct error *error)
{
	AUTO(rewrite_clear) struct rewrite rewrite = { 0 };
	AUTO(strlist_clear) struct strlist sources = { 0 };
	AUTO_FREE char *stand_in = NULL;
	struct rustc_command command;

	rustc_command_parse(&command, &wrapper->expanded.words);
	if (command.is_query)
		return rustc_answer_query(wrapper, error);
	if (command.output)
		wrapper_note_output(wrapper, command.output);
	wrapper_note_input(wrapper, command.source);

	/* Without --target, rustc builds for the machine that it runs on. */
	const struct target target = target_for(command.target ? command.target : FPCC_HOST, 0);
	const bool verifies =
		target.is_linux && !command.is_build_helper && wrapper_verifies(wrapper);
	if (!verifies)
		setenv(LINK_CLAIM_VARIABLE, LINK_ANY_OUTPUT, 1);
	if (!target.is_linux)
		return wrapper_pass_through(wrapper, error);

	if (verifies && command.links && config_flag(&wrapper->config, SETTING_SFRAME))
		return FAIL(error, "sframe = yes, but rustc cannot emit SFrame; set sframe = no");

	struct rustc_edits edits = {
		.frame_pointer = target.frame_pointer,
		.keep_symbols = config_flag(&wrapper->config, SETTING_KEEP_SYMBOLS),
	};
	rustc_rewrite(&command, edits, &rewrite);
	strlist_add(&sources, command.source);
	wrapper_log_rewrite(wrapper, &sources, &rewrite, NULL);
	if (!command.links || !(verifies || edits.keep_symbols))
		return wrapper_hand_over(wrapper, &rewrite, error);

	stand_in = make_stand_in(
		wrapper, command.linker ? command.linker : rustc_default_linker(&command), error);
	if (!stand_in)
		return false;
	if (command.linker) {
		edits.linker = stand_in;
		rewrite_clear(&rewrite);
		rustc_rewrite(&command, edits, &rewrite);
	} else {
		put_first_on_path(stand_in);
	}
	if (!wrapper_run(wrapper, &rewrite, error))
		return false;
	if (verifies)
		relay_report(wrapper, stand_in);
	return true;
}

const struct tool rustc_tool = {
	.role = ROLE_OTHER_COMPILER,
	.names = TOOL_NAMES({ .name = "fprustc", .family = FAMILY_FPCC }, { .name = "rustc" },
			    { .name = "clippy-driver", .has_no_shim = true }),
	.own_name = "fprustc",
	.setting = SETTING_RUSTC,
	.is_injected = true,
	.run = run,
	.syntax = RESPONSE_LINES,
	.always_expands = true,
	.launchers = TEXTS("*sccache"),
	.source_suffix = ".rs", /* Cargo passes on a workspace wrapper and a rustc of any name */
};
