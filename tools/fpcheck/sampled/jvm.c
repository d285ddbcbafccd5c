#include "sampled/jvm.h"

#include <stdlib.h>

#include "argv/response_file.h"
#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "sampled/proc.h"

/* The last mention of the option decides. */
struct evidence {
	pid_t pid;
	bool keeps_frames;
	bool is_incomplete;
};

static void note_option(struct evidence *evidence, const char *word)
{
	/* Also javac's -J-XX:..., and the bare form in a file of flags. */
	if (text_ends_with(word, "+PreserveFramePointer"))
		evidence->keeps_frames = true;
	else if (text_ends_with(word, "-PreserveFramePointer"))
		evidence->keeps_frames = false;
}

static void note_file(struct evidence *evidence, const char *name)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO_FREE char *path = text_format("/proc/%d/%s/%s", (int)evidence->pid,
					   name[0] == '/' ? "root" : "cwd", name);
	AUTO_FREE char *text = mapped_file_read_text(path);

	evidence->is_incomplete |= !text;
	strlist_split(&words, text ? text : "", " \t\r\n\"'");
	for (size_t i = 0; i < words.count; i++)
		note_option(evidence, words.items[i]);
}

static void note_words(struct evidence *evidence, const struct strlist *words)
{
	static const char *const file_options[] = { "@", "-XX:Flags=", "-XX:VMOptionsFile=" };

	for (size_t i = 0; i < words->count; i++) {
		note_option(evidence, words->items[i]);
		for (size_t k = 0; k < ARRAY_SIZE(file_options); k++) {
			const char *name = text_after(words->items[i], file_options[k]);

			if (name)
				note_file(evidence, name);
		}
	}
}

static void note_variable(struct evidence *evidence, const struct strlist *environment,
			  const char *prefix)
{
	AUTO(strlist_clear) struct strlist words = { 0 };

	for (size_t i = 0; i < environment->count; i++) {
		const char *value = text_after(environment->items[i], prefix);

		if (value)
			response_split(value, RESPONSE_GNU, &words);
	}
	note_words(evidence, &words);
}

bool jvm_lacks_frame_pointers(pid_t pid)
{
	AUTO(strlist_clear) struct strlist environment = { 0 };
	AUTO(strlist_clear) struct strlist arguments = { 0 };
	AUTO_FREE char *link = text_format("/proc/%d/exe", (int)pid);
	AUTO_FREE char *program = path_read_link(link);
	struct evidence evidence = { .pid = pid };

	/* The arguments come second: if they are still there, so was the environment. */
	if (!program || !text_starts_with(path_base(program), "java") ||
	    !proc_read_list(pid, "environ", &environment) ||
	    !proc_read_list(pid, "cmdline", &arguments) || arguments.count == 0)
		return false;
	note_variable(&evidence, &environment, "JAVA_TOOL_OPTIONS=");
	note_variable(&evidence, &environment, "JDK_JAVA_OPTIONS=");
	note_words(&evidence, &arguments);
	note_variable(&evidence, &environment, "_JAVA_OPTIONS=");
	return !evidence.keeps_frames && !evidence.is_incomplete;
}
