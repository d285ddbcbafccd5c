#include "report/escape.h"

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct character {
	uint32_t code;
	size_t length;
	bool valid;
};

static struct character next_character(const char *text)
{
	static const uint32_t smallest_of_length[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;
	const struct character lone_byte = { bytes[0], 1, bytes[0] < 0x80 };

	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return lone_byte;

	const size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t code = bytes[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return lone_byte;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	if (code < smallest_of_length[length] || code > 0x10ffff || (code >> 11) == 0x1b)
		return lone_byte;
	return (struct character){ code, length, true };
}

static bool controls_a_terminal(uint32_t code)
{
	static const struct {
		uint32_t first, last;
	} ranges[] = { { 0, 0x1f }, { 0x7f, 0x9f }, { 0x2028, 0x202e }, { 0x2066, 0x2069 } };

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		if (code >= ranges[i].first && code <= ranges[i].last)
			return true;
	}
	return false;
}

/* Writes the start that no form escapes in one call, since each takes a lock. Returns the rest. */
static const char *write_plain(FILE *out, const char *text)
{
	const char *end = text;

	while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
		end++;
	fwrite(text, 1, (size_t)(end - text), out);
	return end;
}

void escape_text(FILE *out, const char *text)
{
	while (*(text = write_plain(out, text))) {
		const struct character character = next_character(text);

		if (character.valid && !controls_a_terminal(character.code)) {
			fwrite(text, 1, character.length, out);
		} else {
			for (size_t i = 0; i < character.length; i++)
				fprintf(out, "\\x%02x", (uint8_t)text[i]);
		}
		text += character.length;
	}
}

void escape_json(FILE *out, const char *text)
{
	if (!text) {
		fputs("null", out);
		return;
	}
	putc('"', out);
	while (*(text = write_plain(out, text))) {
		const struct character character = next_character(text);

		if (!character.valid)
			fputs("\\ufffd", out);
		else if (controls_a_terminal(character.code))
			fprintf(out, "\\u%04x", character.code);
		else if (character.code == '"' || character.code == '\\')
			fprintf(out, "\\%c", *text);
		else
			fwrite(text, 1, character.length, out);
		text += character.length;
	}
	putc('"', out);
}
