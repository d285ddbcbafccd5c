#include "link_probe.h"

#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "policy/probe.h"
#include "process/process_facts.h"

void wrapper_note_output(struct wrapper *wrapper, const char *output)
{
	text_replace(&wrapper->output, path_absolute(wrapper->config.directory, output));
	wrapper->is_probe |= probe_recognise(wrapper->output, NULL);
}

void wrapper_note_input(struct wrapper *wrapper, const char *input)
{
	wrapper->is_probe |= probe_recognise(wrapper->output, input);
}

void wrapper_note_ancestors(struct wrapper *wrapper)
{
	struct process_facts facts = { .parent = getppid() };

	while (!wrapper->is_probe && !wrapper->knows_ancestors) {
		AUTO(strlist_clear) struct strlist command = { 0 };

		process_facts_command(facts.parent, PROBE_MOST_WORDS, &command);
		wrapper->is_probe = probe_runs_configure(&command);
		/* A script that runs fpenv is no build system's own, whatever it is called. */
		wrapper->knows_ancestors =
			(command.count && text_equal(path_base(command.items[0]), "fpenv")) ||
			!process_facts_read(facts.parent, &facts);
	}
}
