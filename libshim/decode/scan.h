/* Lists the events in a stretch of a program's code, a part at a time. */
#pragma once

#include "decode/events.h"
#include "verify/program.h"

void scan_start(struct scan *scan, const struct program *program, uint64_t address,
		struct bytes code);

/* Reads about `amount` more bytes. Returns false if there were none left. */
bool scan_more(struct scan *scan, const struct program *program, uint32_t amount);

/* Makes `part` a finished scan of some whole instructions of `whole`, from its `first_event` on. */
void scan_cut(struct scan *part, const struct scan *whole, size_t first_event, uint32_t start,
	      uint32_t size);

void scan_clear(struct scan *scan);
