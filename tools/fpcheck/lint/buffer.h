/* A string that grows. Empty when zeroed. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct buffer {
	char *items;
	size_t count;
	size_t capacity;
};

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *text);

/* Hands the text to the caller, and leaves the buffer empty. */
NEVER_NULL char *buffer_take(struct buffer *buffer);
void buffer_clear(struct buffer *buffer);
