/* The notes of a link's report: what to rebuild, and what to suspect. */
#pragma once

#include "policy/assess.h"

/* Some of an assessment's rulings. Its owner frees `items`. */
struct ruling_list {
	const struct ruling **items;
	size_t count;
	size_t capacity;
};

/* Where an exemption would count. */
const char *advice_exemption_file(const struct config *config);

/* The sentence that leads to the suggested exemption. The caller frees it. */
NEVER_NULL char *advice_way_out(const struct ruling_list *rulings, const struct config *config);

void advice_add_notes(struct strlist *notes, const struct ruling_list *rulings,
		      const struct config *config);
