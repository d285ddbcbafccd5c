/* The code that one process has made for itself. Its names are looked up when sampling is over. */
#pragma once

#include "sampled/perf_map.h"
#include "sampled/site.h"

/* Starts zeroed. Until it is named, there is a site for each address. */
struct jit {
	struct perf_map map;
	ARRAY_OF(struct perf_map_query) queries;
	struct error trouble; /* why the map could not be read */
};

void jit_add_site(struct jit *jit, uint64_t address, struct site *site);

/* Names one site for each function, and one stands for the nameless. The rest are merged there. */
void jit_name_sites(struct jit *jit);
void jit_clear(struct jit *jit);
