#include "verify/verify.h"

#include <stdlib.h>

#include "verify/analysis.h"

bool verify_image(const struct image *image, struct verify_options options,
		  struct verification *result, struct error *error)
{
	AUTO(analysis_clear) struct analysis analysis = { 0 };

	*result = (struct verification){ 0 };
	if (!analysis_run(&analysis, image, options.threads, error))
		return false;

	for (size_t i = 0; i < analysis.program.list.functions.count; i++) {
		const enum verdict verdict = analysis.judgements[i].verdict;

		result->counts[verdict]++;
		if (options.list_all || verdict == VERDICT_VIOLATION || verdict == VERDICT_UNKNOWN)
			ARRAY_PUSH(&result->findings, analysis_finding(&analysis, i));
	}
	return true;
}

void verification_clear(struct verification *result)
{
	free(result->findings.items);
	*result = (struct verification){ 0 };
}
