/* A pprof profile, from its bytes to every output. */
#include "pprof/original.h"
#include "recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(binaries_clear) struct binaries binaries = { 0 };
	AUTO(profile_clear) struct profile profile = recording_profile(&binaries, size);
	AUTO(original_clear) struct original original = { 0 };

	original_read(&original, (struct bytes){ data, size }, NULL, &profile, &binaries.provenance,
		      &error);
	recording_finish(&profile, &original);
	return 0;
}
