#include "verify/load.h"

#include <stdlib.h>

#include "decode/decoders.h"
#include "discover/gaps.h"

bool program_load(struct program *program, const struct image *image, struct error *error)
{
	*program = (struct program){ .image = image, .decoder = decoder_for(image->arch) };
	if (!code_map_read(&program->code, image, error))
		return false;
	memory_expect(program->code.total_size);
	if (!eh_frame_read(&program->unwind, image, error) ||
	    !relocations_read(&program->relocations, image, error) ||
	    !function_list_read(&program->list, image, &program->code, &program->unwind,
				EXPORTS_LISTED, error))
		return false;
	gaps_fill(program);
	return true;
}

void program_clear(struct program *program)
{
	free(program->code.ranges.items);
	eh_frame_clear(&program->unwind);
	relocations_clear(&program->relocations);
	function_list_clear(&program->list);
	*program = (struct program){ 0 };
}
