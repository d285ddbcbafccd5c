#include "summary/notes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "report/escape.h"

enum {
	MOST_IN_TEXT = 10
};

static void note_jvm(struct notes *notes, uint32_t pid)
{
	ARRAY_PUSH(notes,
		   (struct note){ "jvm-without-frame-pointers", pid,
				  text_format("process %" PRIu32 " is a JVM without "
					      "-XX:+PreserveFramePointer; start it with that "
					      "option, or under fpenv --runtime",
					      pid) });
}

static void note_map(struct notes *notes, uint32_t pid, bool is_jvm, const char *cause)
{
	AUTO_FREE char *for_jvm = text_format("; a JVM writes its map when it exits, or on "
					      "'jcmd %" PRIu32 " Compiler.perfmap'",
					      pid);

	ARRAY_PUSH(notes, (struct note){ "no-perf-map", pid,
					 text_format("the JIT code of process %" PRIu32 " has no "
						     "names (%s); fpenv --runtime asks for them%s",
						     pid, cause, is_jvm ? for_jvm : "") });
}

struct notes notes_find(const struct profile *profile)
{
	struct notes notes = { 0 };

	for (size_t i = 0; i < profile->jvms_without_frames.count; i++)
		note_jvm(&notes, profile->jvms_without_frames.items[i]);
	for (size_t i = 0; i < profile_modules(profile)->all.count; i++) {
		const struct module *module = profile_modules(profile)->all.items[i];
		const uint32_t pid = module->mapping.pid;

		if (module->jit.trouble.message)
			note_map(&notes, pid, tasks_is_jvm(&profile->tasks, pid),
				 module->jit.trouble.message);
	}
	return notes;
}

void notes_write_text(FILE *out, const struct notes *notes)
{
	for (size_t i = 0; i < notes->count && i < MOST_IN_TEXT; i++) {
		fputs("note: ", out);
		escape_text(out, notes->items[i].message);
		putc('\n', out);
	}
	if (notes->count > MOST_IN_TEXT)
		fprintf(out, "note: and %zu more like these\n", notes->count - MOST_IN_TEXT);
}

void notes_write_json(struct json_writer *json, const struct notes *notes)
{
	json_begin_array(json, "notes");
	for (size_t i = 0; i < notes->count; i++) {
		json_new_line(json);
		json_begin_object(json, NULL);
		json_put_text(json, "kind", notes->items[i].kind);
		json_put_count(json, "pid", notes->items[i].pid);
		json_put_text(json, "message", notes->items[i].message);
		json_end_object(json);
	}
	json_end_array(json);
}

void notes_clear(struct notes *notes)
{
	for (size_t i = 0; i < notes->count; i++)
		free(notes->items[i].message);
	free(notes->items);
}
