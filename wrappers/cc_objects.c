#include "cc_objects.h"

#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "link_probe.h"
#include "link_step.h"

char *cc_implied_object(const struct cc_command *command, const char *source)
{
	const char *name = path_base(source);
	const char *dot = strrchr(name, '.');

	return text_format("%.*s.%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
			   strlist_contains(command->words, "-emit-llvm") ? "bc" : "o");
}

/*
 * gcc itself refuses assembly that declares a change of the frame register. It can still put a
 * frame around assembly that leaves the function, where it gives one to every leaf.
 */
bool cc_objects_need_check(const struct wrapper *wrapper, const struct cc_command *command,
			   struct target target)
{
	return command->stage == CC_STAGE_OBJECT && command->source_count != 0 &&
	       target.frame_constraints &&
	       !(wrapper->tool.family == FAMILY_GCC && target.gcc_spares_leaves) &&
	       config_mode(&wrapper->config) <= MODE_WARN && !wrapper->is_probe;
}

void cc_objects_check(struct wrapper *wrapper, const struct cc_command *command,
		      struct target target)
{
	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (argument->role != CC_SOURCE)
			continue;

		AUTO_FREE char *implied = cc_implied_object(command, argument->value);
		const struct link compile = { .method = &link_method_object,
					      .output = command->output ? command->output : implied,
					      .compiles = true,
					      .source = argument,
					      .frame_constraints = target.frame_constraints };
		struct stat status;

		if (stat(compile.output, &status) == 0 && S_ISREG(status.st_mode)) {
			wrapper_note_output(wrapper, compile.output);
			wrapper_verify(wrapper, &compile);
		}
	}
}
