/*
 * Holds the scans and the filter to the plain ways on real files, and several threads to one.
 *
 * usage: compare_short_cuts FILE...
 */
#include "base/mapped_file.h"
#include "short_cuts.h"
#include "verify/verify.h"

static bool compare(const char *path, struct tally *tally, struct error *error)
{
	AUTO(mapped_file_close) struct mapped_file file = { 0 };
	AUTO(image_close) struct image image = { 0 };
	AUTO(verifier_clear) struct verifier one = { 0 };
	AUTO(verifier_clear) struct verifier several = { 0 };

	if (!mapped_file_open(&file, path, error) || !image_open(&image, file.bytes, error))
		return false;
	if (image.arch == ARCH_OTHER)
		return true;
	if (!verifier_run(&one, &image, 1, error) || !verifier_run(&several, &image, 3, error))
		return false;
	for (size_t i = 0; i < one.program.list.functions.count; i++) {
		const struct function *function = &one.program.list.functions.items[i];
		const struct judgement a = one.judgements[i];
		const struct judgement b = several.judgements[i];

		short_cuts_agree(&one.program, function, path, tally);
		if (a.verdict == b.verdict && a.reason == b.reason && a.at == b.at)
			continue;
		printf("%s: %#" PRIx64 ": the verdict depends on the threads\n", path,
		       function->address);
		tally->differences++;
	}
	return true;
}

int main(int argc, char **argv)
{
	AUTO(error_clear) struct error error = { 0 };
	struct tally tally = { 0 };

	for (int i = 1; i < argc; i++) {
		if (!compare(argv[i], &tally, &error)) {
			fprintf(stderr, "%s: %s\n", argv[i], error.message);
			return 2;
		}
	}
	return tally_print(tally);
}
