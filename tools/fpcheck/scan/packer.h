/* Programs whose real code is compressed inside them, and unpacked when they start. */
#pragma once

#include "elf/image.h"

struct packing {
	const char *cause; /* why the file is unverified; NULL if it is not packed */
	bool has_launcher; /* of compiled code, which can still be judged */
};

struct packing packer_recognise(const struct image *image);
