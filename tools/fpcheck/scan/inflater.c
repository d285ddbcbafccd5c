#include "scan/inflater.h"

#include <stdlib.h>
#include <sys/param.h>

#include "scan/deflate.h"

enum {
	LARGEST_READ = 1 << 30,
	FIRST_MAGIC_BYTE = 0x1f,
};

struct inflater {
	struct deflate *deflate;
	inflater_source *source;
	void *context;
	struct bytes input;
	bool is_gzip;
	bool is_between_members;
};

struct inflater *inflater_open(bool is_gzip, inflater_source *source, void *context)
{
	struct inflater *inflater = memory_new(1, sizeof(*inflater));

	*inflater = (struct inflater){ .deflate = deflate_open(is_gzip),
				       .source = source,
				       .context = context,
				       .is_gzip = is_gzip };
	return inflater;
}

/* Anything else, such as padding, ends the stream. */
static bool has_next_member(const struct inflater *inflater)
{
	return inflater->is_gzip && inflater->input.size &&
	       inflater->input.data[0] == FIRST_MAGIC_BYTE;
}

ssize_t inflater_read(struct inflater *inflater, void *buffer, size_t size, struct error *error)
{
	size_t got = 0;

	while (got == 0) {
		if (inflater->input.size == 0 &&
		    !inflater->source(inflater->context, &inflater->input))
			return -1;
		if (inflater->is_between_members && !has_next_member(inflater))
			break;
		if (inflater->is_between_members)
			deflate_restart(inflater->deflate);

		const bool had_input = inflater->input.size != 0;
		got = MIN(size, LARGEST_READ);

		const enum deflate_status status =
			deflate_decode(inflater->deflate, &inflater->input, buffer, &got);
		if (status == DEFLATE_DAMAGED ||
		    (status == DEFLATE_GOES_ON && !got && !had_input)) {
			error_set(error, "the %s data is %s",
				  inflater->is_gzip ? "gzip" : "deflate",
				  status == DEFLATE_DAMAGED ? "damaged" : "truncated");
			return -1;
		}
		inflater->is_between_members = status == DEFLATE_ENDED;
	}
	return (ssize_t)got;
}

void inflater_close(struct inflater *inflater)
{
	if (inflater)
		deflate_close(inflater->deflate);
	free(inflater);
}
