#include "stacks/sample.h"

#include "decode/decoders.h"
#include "unwind/location.h"

enum {
	/* A frame register that is further above the stack pointer holds something else. */
	LARGEST_STACK = 8 << 20
};

void sample_walk_stack(struct sample *sample, uint64_t instruction, enum arch arch,
		       struct addresses *room)
{
	const struct decoder *decoder = decoder_for(arch);
	const uint64_t bottom =
		sample->registers[decoder->stack_register] - (uint64_t)decoder->record_offset;
	uint64_t record = sample->registers[decoder->frame_register] - bottom;

	room->count = 0;
	ARRAY_PUSH(room, instruction);
	for (uint64_t lowest = 0; record >= lowest && record < LARGEST_STACK;) {
		sample->is_cut = !bytes_hold(sample->stack, record, 2 * (size_t)WORD_SIZE);
		if (sample->is_cut)
			break;
		ARRAY_PUSH(room, sample_unsigned(load_u64(sample->stack.data + record + WORD_SIZE),
						 arch));
		lowest = record + WORD_SIZE;
		record = load_u64(sample->stack.data + record) - bottom;
	}
	sample->chain = (struct chain){ room->items, room->count };
}
