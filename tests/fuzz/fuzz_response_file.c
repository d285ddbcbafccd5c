/* Whatever a response file says must survive being written out and read again. */
#include <stdlib.h>

#include "argv/response_file.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *text = text_copy_bytes((const char *)data, size);

	for (enum response_syntax syntax = RESPONSE_GNU; syntax <= RESPONSE_LINES; syntax++) {
		AUTO(strlist_clear) struct strlist words = { 0 };
		AUTO(strlist_clear) struct strlist again = { 0 };

		response_split(text, syntax, &words);

		AUTO_FREE char *joined = response_join(&words, syntax);
		if (!joined)
			continue;
		response_split(joined, syntax, &again);
		if (again.count != words.count)
			abort();
		for (size_t i = 0; i < words.count; i++) {
			if (!text_equal(words.items[i], again.items[i]))
				abort();
		}
	}
	return 0;
}
