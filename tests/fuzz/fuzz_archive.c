/* Archives, packages and images. Read where they lie, they give what they give as a stream. */
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "scan/sniff.h"
#include "scan/survey.h"

/* libarchive reserves as much as a header asks for, and copes with a refusal. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
const char *__asan_default_options(void)
{
	return "allocator_may_return_null=1:max_allocation_size_mb=256";
}

/* On one processor no thread is started, which makes runs quick and repeatable. */
__attribute__((constructor)) static void keep_to_one_processor(void)
{
	cpu_set_t processors;

	CPU_ZERO(&processors);
	CPU_SET(sched_getcpu(), &processors);
	sched_setaffinity(0, sizeof(processors), &processors);
}

/* A line for each binary, or NULL if anything is an error. */
static char *summarise(char *path)
{
	static char root[] = "/";
	const struct config config = { .directory = root };
	const struct checker checker = { .config = &config, .identifies = true };
	struct audit audit = { .checker = &checker, .names_subjects = true };
	AUTO(strlist_clear) struct strlist lines = { 0 };
	bool has_error = false;

	survey_run(&audit, &path, 1);
	for (size_t i = 0; i < audit.rows.count; i++) {
		const struct row *row = audit.rows.items[i];

		has_error |= row->error != NULL;
		for (size_t j = 0; row->content && j < row->content->records.count; j++) {
			const struct checked_file *file = &row->content->records.items[j]->file;

			has_error |= file->status == STATUS_ERROR;
			strlist_take(&lines, text_format("%s %s %s", row->path + strlen(path),
							 status_name(file->status),
							 file->sha256 ? file->sha256 : ""));
		}
	}
	for (size_t i = 0; i < audit.subjects.count; i++)
		strlist_add(&lines, audit.subjects.items[i].digest);
	audit_clear(&audit);
	return has_error ? NULL : strlist_join(&lines, "\n");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_CLOSE const int file = file_in_memory(data, size);
	AUTO_FREE char *path = text_format("/proc/self/fd/%d", file);
	char standard_input[] = "-";

	if (!kind_holds_files(sniff((struct bytes){ data, size }, "").kind) ||
	    dup2(file, STDIN_FILENO) < 0)
		return 0;

	AUTO_FREE char *in_place = summarise(path);
	AUTO_FREE char *streamed = summarise(standard_input);
	if (in_place && streamed && !text_equal(in_place, streamed))
		abort();
	return 0;
}
