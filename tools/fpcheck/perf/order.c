#include "perf/order.h"

#include <stdlib.h>

#include "base/sorted.h"

enum {
	/* For a recording that does not mark its rounds, or has huge ones. */
	MOST_WAITING_BYTES = 256 << 20,
};

static bool hand_on(struct order *order, size_t count, struct error *error)
{
	struct waiting_record *items = order->waiting.items;
	bool is_whole = true;

	for (size_t i = 0; i < count; i++) {
		is_whole = is_whole &&
			   records_take(order->records, items[i].event, items[i].record, error);
		order->bytes -= items[i].record.size + sizeof(*items);
		free(bytes_for_libelf(items[i].record));
	}
	order->waiting.count -= count;
	if (count)
		memmove(items, items + count, order->waiting.count * sizeof(*items));
	return is_whole;
}

bool order_add(struct order *order, const struct perf_event_attr *event, struct bytes record,
	       struct error *error)
{
	const uint64_t time = record_time(event, record);

	record.data = memcpy(memory_resize(NULL, record.size, 1), record.data, record.size);
	ARRAY_PUSH(&order->waiting, (struct waiting_record){ time, event, record });
	order->bytes += record.size + sizeof(*order->waiting.items);
	order->newest = time > order->newest ? time : order->newest;
	if (order->bytes <= MOST_WAITING_BYTES)
		return true;
	SORT_BY_ADDRESS(&order->waiting);
	return hand_on(order, order->waiting.count / 2, error);
}

bool order_end_round(struct order *order, struct error *error)
{
	const uint64_t settled = order->newest_of_last_round;

	order->newest_of_last_round = order->newest;
	SORT_BY_ADDRESS(&order->waiting);
	return hand_on(order,
		       settled == UINT64_MAX ? order->waiting.count
					     : COUNT_BELOW(&order->waiting, settled + 1),
		       error);
}

bool order_finish(struct order *order, struct error *error)
{
	SORT_BY_ADDRESS(&order->waiting);

	const bool is_whole = hand_on(order, order->waiting.count, error);
	free(order->waiting.items);
	return is_whole;
}
