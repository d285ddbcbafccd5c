/* fpld: no linker flag can add frames, so it only keeps symbols and verifies. */
#include "argv/ld_command.h"
#include "sframe.h"
#include "wrapper.h"

bool ld_main(struct wrapper *wrapper, struct error *error)
{
	AUTO(ld_command_clear) struct ld_command command = { 0 };
	AUTO(rewrite_clear) struct rewrite rewrite = { 0 };
	const struct strlist *words = &wrapper->expanded.words;
	const bool keeps_symbols = config_flag(&wrapper->config, SETTING_KEEP_SYMBOLS);

	ld_command_parse(&command, words);
	if (command.is_query || command.inputs.count == 0)
		return wrapper_pass_through(wrapper, error);

	const char *output = command.output ? command.output : "a.out";
	wrapper_note_output(wrapper, output);
	for (size_t i = 0; i < command.inputs.count; i++)
		wrapper_note_input(wrapper, command.inputs.items[i].name);
	if (!sframe_check_linker(wrapper, words, error))
		return false;
	ld_rewrite(words, keeps_symbols ? LD_EDIT_KEEP_SYMBOLS : LD_EDIT_NOTHING, &rewrite);
	wrapper_log_rewrite(wrapper, &(struct strlist){ 0 }, &rewrite, NULL);
	if (command.is_relocatable)
		return wrapper_hand_over(wrapper, &rewrite, error);
	return wrapper_link(wrapper, &rewrite, output, NULL, error);
}
