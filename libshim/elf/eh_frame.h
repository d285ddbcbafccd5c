/* The index of an image's unwind tables. Their rows are read on demand, by unwind_rows.h. */
#pragma once

#include <stdint.h>

#include "base/reader.h"
#include "elf/image.h"

struct cie {
	uint64_t offset;
	struct bytes instructions;
	uint64_t code_factor;
	int64_t data_factor;
	uint64_t return_column;
	uint8_t pointer_encoding;
	bool has_augmentation_data;
	bool has_landing_pads;
	bool signal_frame;
};

struct fde {
	uint64_t address;
	struct bytes instructions;
	uint32_t size;
	uint32_t cie; /* index */
};

struct eh_frame {
	ARRAY_OF(struct cie) cies;
	ARRAY_OF(struct fde) fdes; /* sorted */
	uint8_t *relocated;        /* an object's table, which the lists point into */
	bool is_by_zig;            /* by its own back end, and not through LLVM */
};

/* An image without unwind tables gives an empty index. */
bool eh_frame_read(struct eh_frame *table, const struct image *image, struct error *error);
void eh_frame_clear(struct eh_frame *table);

/* The FDE that covers `address`, or NULL. */
const struct fde *eh_frame_find(const struct eh_frame *table, uint64_t address);
