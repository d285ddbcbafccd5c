/* Judges every function of an image. It knows bytes and addresses, and nothing of policy. */
#pragma once

#include "discover/program.h"
#include "verify/verdict.h"

struct verification {
	size_t counts[VERDICT_COUNT];
	ARRAY_OF(struct finding) findings; /* by address */
	struct eh_frame unwind;            /* empty unless it was asked for */
};

/* In which functions with a frame to look for wrong code. */
enum harm_search {
	HARM_SEARCH_NONE,
	HARM_SEARCH_VIOLATIONS,
	HARM_SEARCH_ALL, /* slow, but nothing beside the time that it took to compile them */
};

struct verify_options {
	enum harm_search harm_search;
	bool list_all; /* else only violations and unknowns are listed */
	bool keeps_unwind;
	unsigned threads; /* at most; 0 lets the file's size and the processors decide */
};

/* The image's `arch` must not be ARCH_OTHER. Fails only if the file is damaged. */
bool verify_image(const struct image *image, struct verify_options options,
		  struct verification *result, struct error *error);

void verification_clear(struct verification *result);

/* All that was worked out on the way, for those who explain a verdict. */
struct verifier {
	struct program program;
	struct judgement *judgements;        /* one for each function */
	ARRAY_OF(struct side_entry) entries; /* sorted */
};

bool verifier_run(struct verifier *verifier, const struct image *image, unsigned threads,
		  struct error *error);
void verifier_clear(struct verifier *verifier);

struct side_entries verifier_entries_into(const struct verifier *verifier,
					  const struct function *function);
struct finding finding_of(const struct function *function, struct judgement judgement);
