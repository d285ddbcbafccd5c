/* A perf.data, from its bytes to every output. */
#include "perf/file.h"
#include "recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(error_clear) struct error error = { 0 };
	/* The running kernel's names would take most of the time. */
	AUTO(binaries_clear) struct binaries binaries = { .provenance.is_other_kernel = true };
	AUTO(profile_clear) struct profile profile = recording_profile(&binaries, size);
	struct perf_file file = { .profile = &profile, .provenance = &binaries.provenance };
	const struct bytes bytes = { data, size };

	if (!perf_file_has_magic(bytes))
		return 0;

	FILE *input = memory_checked(fmemopen(bytes_for_libelf(bytes), size, "r"));
	perf_file_read(&file, input, &error);
	recording_finish(&profile, NULL);
	free(file.event);
	fclose(input);
	return 0;
}
