#include "mend/offers.h"

#include <stdlib.h>

#include "scan/gather.h"
#include "scan/stored.h"

static void offer(void *context, const struct check_input *input)
{
	binaries_offer(context, input->place, input->bytes, input->is_on_disk);
}

/* Damage deeper down matters only if it hides a file that is needed, and the report names those. */
static void offer_stored(const struct checker *checker, struct content *outermost)
{
	ARRAY_OF(struct content *) waiting = { 0 };

	for (ARRAY_PUSH(&waiting, outermost); waiting.count != 0;) {
		struct content *content = waiting.items[--waiting.count];

		stored_meet(checker, (struct demand){ content, .verdicts = true });
		for (size_t i = 0; i < content->entries.count; i++) {
			if (content->entries.items[i].content)
				ARRAY_PUSH(&waiting, content->entries.items[i].content);
		}
	}
	free(waiting.items);
}

bool offers_gather(struct binaries *binaries, const struct strlist *paths, struct error *error)
{
	const struct checker checker = { .divert = offer, .context = binaries };
	AUTO_FREE struct content **contents =
		gather_paths(&checker, (struct needs){ 0 }, paths->items, paths->count);

	for (size_t i = 0; i < paths->count; i++) {
		offer_stored(&checker, contents[i]);
		if (contents[i]->errors.count)
			error_set(error, "--binaries %s: %s", paths->items[i],
				  contents[i]->errors.items[0]);
		content_free(contents[i]);
	}
	if (binaries->trouble.message)
		error_set(error, "--binaries: %s", binaries->trouble.message);
	return !error->message;
}
