/* What is known of the images that stages are commonly built FROM. */
#pragma once

#include "lint/script.h"

/* Any other image is opaque: it may have the flags or fpcc set up. */
struct stage_facts base_image_facts(const char *reference);
