/*
 * Holds the verifier's short cuts to the plain ways. A scan must list the events that decoding each
 * instruction gives, and what the filter passes must get the same verdict from the analysis.
 */
#pragma once

#include <inttypes.h>
#include <stdio.h>

#include "verify/analysis.h"
#include "verify/filter.h"

struct tally {
	size_t functions;
	size_t framed; /* by the filter */
	size_t leaves; /* likewise */
	size_t violations;
	size_t differences;
};

static inline bool same_event(const struct event *a, const struct event *b)
{
	return a->offset == b->offset && a->kind == b->kind && a->length == b->length &&
	       (!(a->kind & EVENTS_DIRECT) || a->target == b->target);
}

static inline bool scans_agree_by(const struct program *program, const struct function *function,
				  uint32_t amount)
{
	struct decoder plain = *program->decoder;
	const struct decoder *decoders[] = { program->decoder, &plain };
	struct scan scans[2] = { 0 };

	plain.scan = events_scan_by_decoding;
	for (unsigned i = 0; i < 2; i++) {
		scan_start(&scans[i], decoders[i], &program->relocations, function->address,
			   program_code_of(program, function));
		while (scan_more(&scans[i], amount))
			continue;
	}

	bool agree = scans[0].events.count == scans[1].events.count;
	for (size_t i = 0; agree && i < scans[0].events.count; i++)
		agree = same_event(&scans[0].events.items[i], &scans[1].events.items[i]);
	for (uint32_t offset = 0; agree && offset < function->size; offset++)
		agree = scan_starts_instruction(&scans[0], offset) ==
			scan_starts_instruction(&scans[1], offset);
	scan_clear(&scans[0]);
	scan_clear(&scans[1]);
	return agree;
}

/* In small steps, and in steps that a decoder must split. */
static inline bool scans_agree(const struct program *program, const struct function *function)
{
	return scans_agree_by(program, function, 100) &&
	       (function->size <= 100 || scans_agree_by(program, function, 10000));
}

/* Counts the function, and prints any difference. */
static inline bool short_cuts_agree(const struct program *program, const struct function *function,
				    const char *file, struct tally *tally)
{
	AUTO(walk_clear) struct walk walk = { 0 };
	const enum verdict filtered = filter_function(&walk, program, function);
	const struct judgement analysed =
		analyse_function(&walk, program, function, (struct side_entries){ 0 });
	const bool judged_alike = filtered == VERDICT_UNKNOWN ||
				  (filtered == analysed.verdict && walk.exits.count == 0);
	const bool scanned_alike = scans_agree(program, function);

	tally->functions++;
	tally->framed += filtered == VERDICT_FRAMED;
	tally->leaves += filtered == VERDICT_LEAF;
	tally->violations += analysed.verdict == VERDICT_VIOLATION;
	tally->differences += !judged_alike || !scanned_alike;
	if (!scanned_alike)
		printf("%s: %#" PRIx64 ": the scans differ\n", file, function->address);
	if (!judged_alike)
		printf("%s: %#" PRIx64
		       ": the filter says %s, and the analysis %s (%s) at +%#x with "
		       "%zu side entries\n",
		       file, function->address, verdict_name(filtered),
		       verdict_name(analysed.verdict),
		       reason_text(analysed.reason, program->image->arch), analysed.at,
		       walk.exits.count);
	return judged_alike && scanned_alike;
}

/* Returns the exit status. */
static inline int tally_print(struct tally tally)
{
	printf("%zu functions, %zu framed and %zu leaves by the filter, %zu violations, "
	       "%zu differences\n",
	       tally.functions, tally.framed, tally.leaves, tally.violations, tally.differences);
	return tally.functions == 0 || tally.differences != 0;
}
