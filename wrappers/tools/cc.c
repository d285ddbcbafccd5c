/* fpcc and fpc++. */
#include "base/path.h"
#include "base/text.h"
#include "cc_exempt.h"
#include "cc_step.h"
#include "link_probe.h"
#include "link_step.h"
#include "process/compiler_facts.h"
#include "sframe.h"
#include "tools/tools.h"

static bool survey_inputs(struct wrapper *wrapper, const struct cc_command *command,
			  bool *has_exempt_source, struct error *error)
{
	if (command->output || command->stage == CC_STAGE_LINK)
		wrapper_note_output(wrapper, cc_linked_output(command));
	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (argument->role == CC_OBJECT || cc_argument_is_translated(argument))
			wrapper_note_input(wrapper, argument->value);
		if (!cc_argument_is_translated(argument))
			continue;

		AUTO_FREE char *source = path_absolute(wrapper->config.directory, argument->value);
		if (!config_load_near_source(&wrapper->config, source, error))
			return false;
		*has_exempt_source |= cc_exemption_of(wrapper, argument) != NULL;
	}
	return true;
}

static bool run(struct wrapper *wrapper, struct error *error)
{
	AUTO(cc_command_clear) struct cc_command command = { 0 };
	struct target target = { 0 };
	bool has_exempt_source = false;

	cc_command_parse(&command, &wrapper->expanded.words);
	if (command.stage == CC_STAGE_QUERY)
		return wrapper_pass_through(wrapper, error);

	const bool links = command.stage == CC_STAGE_LINK;
	/* A kernel has a linker script and no start files. Anything else may define what it likes.
	 */
	const bool is_kernel =
		command.is_kernel && (!links || (command.has_no_start_files && command.has_script));
	if (!survey_inputs(wrapper, &command, &has_exempt_source, error) ||
	    (!is_kernel && !compiler_target(&wrapper->tool, &command, &target, error)))
		return false;
	if (!target.is_linux)
		return wrapper_pass_foreign(wrapper, links ? cc_linked_output(&command) : NULL,
					    &command, error);
	if (!sframe_check_compiler(wrapper, &command, error))
		return false;
	if (has_exempt_source && !wrapper->is_probe)
		return cc_run_with_exempt_sources(wrapper, &command, target, error);
	return cc_finish(wrapper, &command, target, error);
}

static const char *const other_programs[] = { "cl",    "*clang-cl*", "*clang-dxc*",
					      "*cpp*", "*flang*",    NULL };

const struct tool cc_tool = {
	.role = ROLE_C_COMPILER,
	.names = TOOL_NAMES({ .name = "fpcc", .family = FAMILY_FPCC },
			    { .name = TOOL_NAME_LAUNCH, .family = FAMILY_FPCC }, { .name = "cc" },
			    { .name = "c89" }, { .name = "c99" }, { .name = "f77" },
			    { .name = "f95" }, { .name = "gcc", .family = FAMILY_GCC },
			    { .name = "xgcc", .family = FAMILY_GCC, .has_no_shim = true },
			    { .name = "gfortran", .family = FAMILY_GCC },
			    { .name = "gdc", .family = FAMILY_GCC },
			    { .name = "gnatgcc", .family = FAMILY_GCC },
			    { .name = "gm2", .family = FAMILY_GCC },
			    { .name = "gcobol", .family = FAMILY_GCC },
			    { .name = "clang", .family = FAMILY_CLANG }),
	.other_programs = other_programs,
	.own_name = "fpcc",
	.setting = SETTING_CC,
	.if_missing = "install a C compiler or unset CC; in a Go build, CC=fpcc turns cgo on",
	.is_injected = true,
	.run = run,
	.always_expands = true,
	.launchers = TEXTS("*"),
};

const struct tool cxx_tool = {
	.role = ROLE_C_COMPILER,
	.names = TOOL_NAMES({ .name = "fpc++", .family = FAMILY_FPCC }, { .name = "c++" },
			    { .name = "g++", .family = FAMILY_GCC },
			    { .name = "xg++", .family = FAMILY_GCC, .has_no_shim = true },
			    { .name = "clang++", .family = FAMILY_CLANG }),
	.other_programs = other_programs,
	.own_name = "fpc++",
	.setting = SETTING_CXX,
	.is_injected = true,
	.run = run,
	.always_expands = true,
	.launchers = TEXTS("*"),
};
