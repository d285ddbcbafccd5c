/* Compares the verifier's short cuts with the slow ways, and prints each difference. */
#pragma once

#include <inttypes.h>
#include <stdio.h>

#include "decode/scan.h"
#include "verify/analysis.h"

static inline bool same_event(const struct event *a, const struct event *b)
{
	return a->offset == b->offset && a->kind == b->kind && a->length == b->length &&
	       (!(a->kind & EVENTS_DIRECT) || a->target == b->target);
}

static inline bool starts_whole_instruction(const struct scan *scan, uint32_t offset)
{
	return (*scan_place(scan, offset) & PLACE_START) &&
	       !(offset != 0 && (*scan_place(scan, offset - 1) & PLACE_PREFIX));
}

static inline bool scans_agree_by(const struct program *program, const struct function *function,
				  uint32_t amount)
{
	struct decoder plain = *program->decoder;
	struct program by_decoding = *program;
	const struct program *programs[] = { program, &by_decoding };
	struct scan scans[2] = { 0 };

	plain.scan = events_scan_by_decoding;
	by_decoding.decoder = &plain;
	for (unsigned i = 0; i < 2; i++) {
		scan_start(&scans[i], programs[i]->decoder, &program->relocations,
			   function->address, program_code_of(program, function));
		while (scan_more(&scans[i], amount))
			continue;
	}

	bool agree = scans[0].events.count == scans[1].events.count;
	for (size_t i = 0; agree && i < scans[0].events.count; i++)
		agree = same_event(&scans[0].events.items[i], &scans[1].events.items[i]);
	for (uint32_t offset = 0; agree && offset < function->size; offset++)
		agree = starts_whole_instruction(&scans[0], offset) ==
			starts_whole_instruction(&scans[1], offset);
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

/* Returns how many functions differ, and adds their number to `total`. */
static inline size_t short_cuts_compare(const struct image *image, const char *name, size_t *total)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(analysis_clear) struct analysis quick = { 0 };
	AUTO(walk_clear) struct walk walk = { .thorough = true };
	size_t differences = 0;

	if (!analysis_run(&quick, image, 2, &error))
		return 0;
	for (size_t i = 0; i < quick.program.list.functions.count; i++) {
		const struct function *function = &quick.program.list.functions.items[i];
		const struct judgement a = quick.judgements[i];
		const struct side_entries entries = analysis_entries_into(&quick, function);
		/* The limit on rounds is no short cut, and one function alone does not show it. */
		const struct judgement b =
			entries.count && a.reason == REASON_TOO_MANY_STATES
				? a
				: judge_function(&walk, &quick.program, function, entries);
		const bool scanned_alike = scans_agree(&quick.program, function);

		if (scanned_alike && a.verdict == b.verdict && a.reason == b.reason && a.at == b.at)
			continue;
		differences++;
		printf("%s: %#" PRIx64 " of %" PRIu32 " bytes: %s, and slowly %s at %#" PRIx64
		       "%s\n",
		       name, function->address, function->size, verdict_name(a.verdict),
		       verdict_name(b.verdict), function->address + b.at,
		       scanned_alike ? "" : "; the scans differ");
	}
	*total += quick.program.list.functions.count;
	return differences;
}
