#include "cc_exempt.h"

#include <sys/wait.h>

#include "cc_objects.h"
#include "cc_step.h"
#include "origin/exempt_mark.h"

/* `object` is where to put it for a link, or NULL to do as the command says. */
static bool translate_alone(struct wrapper *wrapper, const struct cc_command *whole,
			    const struct cc_argument *source, const char *object,
			    struct target target, struct error *error)
{
	const struct exemption *exemption = cc_exemption_of(wrapper, source);
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(cc_command_clear) struct cc_command command = { 0 };
	AUTO(rewrite_clear) struct rewrite rewrite = { 0 };
	AUTO_FREE char *implied = cc_implied_object(whole, source->value);

	/* The link's options are still on the line. */
	if (object && wrapper->tool.family == FAMILY_CLANG)
		strlist_add(&words, "-Qunused-arguments");
	cc_isolate_source(whole, source, object, &words);
	cc_command_parse(&command, &words);
	cc_prepare(wrapper, &command, target, exemption, &rewrite);
	if (!wrapper_run(wrapper, &rewrite, error))
		return false;
	if (wrapper->status != 0 || command.stage != CC_STAGE_OBJECT)
		return true;
	if (exemption)
		return exempt_mark_add(command.output ? command.output : implied, exemption->name,
				       source->value, &wrapper->config, error);
	if (cc_objects_need_check(wrapper, &command, target))
		cc_objects_check(wrapper, &command, target);
	return true;
}

/* Like the compiler, it goes on after a source with errors. */
static bool translate_each(struct wrapper *wrapper, const struct cc_command *command,
			   struct target target, struct error *error)
{
	int status = 0;

	for (size_t i = 0; i < command->arguments.count && !WIFSIGNALED(status); i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (!cc_argument_is_translated(argument) && argument->role != CC_HEADER)
			continue;
		if (!translate_alone(wrapper, command, argument, NULL, target, error))
			return false;
		if (wrapper->status != 0)
			status = wrapper->status;
	}
	wrapper->status = status;
	return true;
}

static void add_input(struct strlist *words, const char **in_force, const char *language,
		      const char *path)
{
	if (language != *in_force) {
		strlist_add(words, "-x");
		strlist_add(words, language ? language : "none");
		*in_force = language;
	}
	strlist_add(words, path);
}

static bool link_with_objects(struct wrapper *wrapper, const struct cc_command *command,
			      struct target target, struct error *error)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(cc_command_clear) struct cc_command link = { 0 };
	const char *language = NULL;

	for (size_t i = 0; i < command->arguments.count && wrapper->status == 0; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (cc_exemption_of(wrapper, argument)) {
			AUTO_FREE char *name = cc_implied_object(command, argument->value);
			AUTO_FREE char *object = scratch_path(&wrapper->scratch, name, error);

			if (!object ||
			    !translate_alone(wrapper, command, argument, object, target, error))
				return false;
			add_input(&words, &language, NULL, object);
		} else if (cc_argument_is_input(argument)) {
			add_input(&words, &language, argument->language, argument->value);
		} else if (argument->role != CC_LANGUAGE) {
			cc_copy_argument(command, argument, &words);
		}
	}
	cc_command_parse(&link, &words);
	return wrapper->status != 0 || cc_finish(wrapper, &link, target, error);
}

bool cc_run_with_exempt_sources(struct wrapper *wrapper, const struct cc_command *command,
				struct target target, struct error *error)
{
	if (command->stage >= CC_STAGE_PARTIAL_LINK)
		return link_with_objects(wrapper, command, target, error);
	/* One -o for several sources is the compiler's to refuse. */
	if (command->output && command->source_count + command->assembly_count > 1)
		return cc_finish(wrapper, command, target, error);
	return translate_each(wrapper, command, target, error);
}
