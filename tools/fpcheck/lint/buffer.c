#include "lint/buffer.h"

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length)
{
	ARRAY_RESERVE(buffer, buffer->count + length + 1);
	memcpy(buffer->items + buffer->count, bytes, length);
	buffer->count += length;
	buffer->items[buffer->count] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
	buffer_add_bytes(buffer, text, strlen(text));
}

char *buffer_take(struct buffer *buffer)
{
	char *text = buffer->items ? buffer->items : memory_new(1, 1);

	*buffer = (struct buffer){ 0 };
	return text;
}

void buffer_clear(struct buffer *buffer)
{
	free(buffer_take(buffer));
}
