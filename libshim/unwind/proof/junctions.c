#include "unwind/proof/junctions.h"

#include "unwind/proof/checks.h"

/* Beyond this an entry is undecided, which bounds the memory. */
#define MOST_JUNCTIONS (1U << 18)
#define QUEUED_LAST (UINT32_C(1) << 31)

void junction_enqueue(struct prover *prover, struct junction *junction, uint32_t offset)
{
	size_t i = prover->queue.count;

	if (junction->is_queued)
		return;
	junction->is_queued = true;
	/* Once all jumps back are known, each is followed only as far as the next one's target. */
	if (prover->marks.items[offset] & MARK_LENGTH)
		offset |= QUEUED_LAST;
	ARRAY_PUSH(&prover->queue, offset);
	for (uint32_t *heap = prover->queue.items; i > 0 && heap[(i - 1) / 2] > offset;) {
		heap[i] = heap[(i - 1) / 2];
		i = (i - 1) / 2;
		heap[i] = offset;
	}
}

uint32_t junction_dequeue(struct prover *prover)
{
	uint32_t *heap = prover->queue.items;
	const uint32_t lowest = heap[0];
	const size_t count = --prover->queue.count;
	size_t i = 0;

	for (size_t child = 1; child < count; i = child, child = 2 * i + 1) {
		child += child + 1 < count && heap[child + 1] < heap[child];
		if (heap[child] >= heap[count])
			break;
		heap[i] = heap[child];
	}
	heap[i] = heap[count];
	return lowest & ~QUEUED_LAST;
}

void junction_add(struct prover *prover, const struct path *path, uint32_t offset)
{
	if (prover->junctions.count == MOST_JUNCTIONS) {
		check_doubt(prover, DOUBT_TOO_LARGE, offset);
		return;
	}
	ARRAY_RESERVE(&prover->junctions, prover->junctions.count + 1);

	struct junction *junction = &prover->junctions.items[prover->junctions.count++];
	prover->junction_at.items[offset] = (uint32_t)prover->junctions.count - 1;
	prover->marks.items[offset] |= MARK_JUNCTION;
	junction->is_queued = false;
	copy_path(&junction->path, path);
	contents_forget_small_constants(&junction->path.contents);
	junction_enqueue(prover, junction, offset);
}
