/* fpcc and fpc++. */
#include "cc.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "run/compiler_facts.h"
#include "sframe.h"

void cc_prepare(const struct wrapper *wrapper, const struct cc_command *command,
		struct target target, const struct exemption *exemption, struct rewrite *rewrite)
{
	AUTO(strlist_clear) struct strlist sources = { 0 };
	const bool keeps_symbols = config_flag(&wrapper->config, SETTING_KEEP_SYMBOLS);
	const bool is_zig = wrapper->kind == TOOL_ZIG;
	const enum ld_edit keeping = is_zig ? LD_EDIT_NO_STRIPPING : LD_EDIT_KEEP_SYMBOLS;
	/* At -Os, zig strips unless it is given -g. */
	const bool asks_for_symbols = keeps_symbols && is_zig && command->stage == CC_STAGE_LINK;
	const struct cc_edits edits = {
		.target = exemption ? (struct target){ 0 } : target,
		.linker = keeps_symbols ? keeping : LD_EDIT_NOTHING,
		/* Or its code would be inlined into functions that are not exempt. */
		.no_lto = exemption != NULL,
		.extra = asks_for_symbols ? TEXTS("-g") : sframe_options(wrapper, command),
	};

	cc_rewrite(command, edits, rewrite);
	for (size_t i = 0; i < command->arguments.count; i++) {
		if (cc_argument_is_translated(&command->arguments.items[i]))
			strlist_add(&sources, command->arguments.items[i].value);
	}
	wrapper_log_rewrite(wrapper, &sources, rewrite, exemption ? exemption->name : NULL);
}

static const char *linked_output(const struct cc_command *command)
{
	return command->output ? command->output : "a.out";
}

bool cc_finish(struct wrapper *wrapper, const struct cc_command *command, struct target target,
	       struct error *error)
{
	AUTO(rewrite_clear) struct rewrite rewrite = { 0 };
	AUTO(cc_command_clear) struct cc_command rewritten = { 0 };

	cc_prepare(wrapper, command, target, NULL, &rewrite);
	if (command->stage != CC_STAGE_LINK)
		return wrapper_hand_over(wrapper, &rewrite, error);
	cc_command_parse(&rewritten, &rewrite.words);
	return wrapper_link(wrapper, &rewrite, linked_output(command), &rewritten, error);
}

const struct exemption *cc_exemption_of(const struct wrapper *wrapper,
					const struct cc_argument *argument)
{
	if (!cc_argument_is_translated(argument) || wrapper->config.exemptions.count == 0)
		return NULL;

	AUTO_FREE char *source = path_absolute(wrapper->config.directory, argument->value);
	return exemptions_find_source(&wrapper->config.exemptions, source);
}

static bool survey_inputs(struct wrapper *wrapper, const struct cc_command *command,
			  bool *has_exempt_source, struct error *error)
{
	if (command->output || command->stage == CC_STAGE_LINK)
		wrapper_note_output(wrapper, linked_output(command));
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

bool cc_main(struct wrapper *wrapper, struct error *error)
{
	AUTO(cc_command_clear) struct cc_command command = { 0 };
	struct target target = { 0 };
	bool has_exempt_source = false;

	cc_command_parse(&command, &wrapper->expanded.words);
	if (command.stage == CC_STAGE_QUERY)
		return wrapper_pass_through(wrapper, error);
	if (!survey_inputs(wrapper, &command, &has_exempt_source, error) ||
	    (!command.is_kernel && !compiler_target(&wrapper->tool, &command, &target, error)))
		return false;
	if (!target.is_linux)
		return wrapper_pass_foreign(wrapper, command.stage == CC_STAGE_LINK, error);
	if (!sframe_check_compiler(wrapper, &command, error))
		return false;
	if (has_exempt_source && !wrapper->is_probe)
		return cc_run_with_exempt_sources(wrapper, &command, target, error);
	return cc_finish(wrapper, &command, target, error);
}
