#include "cc_step.h"

#include "base/path.h"
#include "base/text.h"
#include "cc_objects.h"
#include "link_step.h"
#include "messages.h"
#include "sframe.h"

void cc_prepare(struct wrapper *wrapper, const struct cc_command *command, struct target target,
		const struct exemption *exemption, struct rewrite *rewrite)
{
	AUTO(strlist_clear) struct strlist sources = { 0 };
	const bool keeps_symbols = config_flag(&wrapper->config, SETTING_KEEP_SYMBOLS);
	const bool is_blunt = wrapper->kind->strips_all_or_nothing;
	const enum ld_edit keeping = is_blunt ? LD_EDIT_NO_STRIPPING : LD_EDIT_KEEP_SYMBOLS;
	const bool asks_for_symbols = keeps_symbols && is_blunt && command->stage == CC_STAGE_LINK;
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

static bool compile_and_check(struct wrapper *wrapper, const struct cc_command *command,
			      struct target target, const struct rewrite *rewrite,
			      struct error *error)
{
	/* A signal must not end us between the compiler and the check. */
	process_hold_signals();

	const bool has_run = wrapper_run(wrapper, rewrite, error);
	if (has_run && wrapper->status == 0)
		cc_objects_check(wrapper, command, target);
	process_release_signals();
	return has_run;
}

bool cc_finish(struct wrapper *wrapper, const struct cc_command *command, struct target target,
	       struct error *error)
{
	AUTO(rewrite_clear) struct rewrite rewrite = { 0 };
	AUTO(cc_command_clear) struct cc_command rewritten = { 0 };

	cc_prepare(wrapper, command, target, NULL, &rewrite);
	if (cc_objects_need_check(wrapper, command, target))
		return compile_and_check(wrapper, command, target, &rewrite, error);
	if (command->stage != CC_STAGE_LINK)
		return wrapper_hand_over(wrapper, &rewrite, error);
	cc_command_parse(&rewritten, &rewrite.words);
	return wrapper_link(wrapper, &rewrite, cc_linked_output(command), &rewritten, error);
}

const struct exemption *cc_exemption_of(const struct wrapper *wrapper,
					const struct cc_argument *argument)
{
	if (!cc_argument_is_translated(argument) || wrapper->config.exemptions.count == 0)
		return NULL;

	AUTO_FREE char *source = path_absolute(wrapper->config.directory, argument->value);
	return exemptions_find_source(&wrapper->config.exemptions, source);
}
