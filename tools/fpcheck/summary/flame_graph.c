/* An SVG with no script and no link, so that it shows the same in a browser and in a README. */
#include "summary/summary.h"

#include <stdlib.h>

#include "base/text.h"
#include "summary/flame_boxes.h"

/* In pixels. */
enum {
	PICTURE_WIDTH = 1000,
	MARGIN = 10,
	HEADER_HEIGHT = 56,
	ROW_HEIGHT = 16,
	BASELINE = 11,
	PADDING = 3,
	KEY_SIZE = 12,
	KEY_TOP = 32,
};

#define CHARACTER_WIDTH 6.7
#define NARROWEST_BOX 0.5
#define ELLIPSIS "\xe2\x80\xa6"

enum {
	SHORTEST_LABEL = 3,
	SHADE_COUNT = 3,
};

/* Blue, yellow and red stay apart for most who are colour-blind, and differ in lightness too. */
static const char style[] =
	"text{font:11px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#111;white-space:pre}"
	".title{font-size:13px;font-weight:bold}"
	"g:hover>rect:first-of-type{stroke:#000}"
	".complete0{fill:#a9cdee}.complete1{fill:#bbd8f2}.complete2{fill:#cde2f5}"
	".broken0{fill:#ee6a5c}.broken1{fill:#f17d6f}.broken2{fill:#f39083}"
	".mended{fill:#ffcf3f}.skips{fill:#b98ae0}";

static const struct {
	const char *class;
	const char *text;
} keys[] = {
	{ "complete0", "complete stack" },
	{ "broken0", "broken stack" },
	{ "mended", "mended: a caller that was put back" },
	{ "skips", "its caller is missing" },
};

struct picture {
	FILE *out;
	const struct profile *profile;
	double scale; /* pixels for each sample */
	size_t height;
};

/* The length in bytes of the first `count` characters of valid UTF-8. */
static size_t length_of_first(const char *text, size_t count)
{
	size_t length = 0;

	while (text[length] && ((text[length] & 0xc0) == 0x80 || count-- > 0))
		length++;
	return length;
}

static void write_xml(FILE *out, const char *text, size_t length)
{
	/* XML has no way to write U+FFFE and U+FFFF. */
	static const char *const replacements[][2] = {
		{ "&", "&amp;" },
		{ "<", "&lt;" },
		{ ">", "&gt;" },
		{ "\xef\xbf\xbe", "\\xef\\xbf\\xbe" },
		{ "\xef\xbf\xbf", "\\xef\\xbf\\xbf" },
	};

	for (const char *end = text + length; text < end;) {
		size_t i = 0;

		while (i < ARRAY_SIZE(replacements) && !text_starts_with(text, replacements[i][0]))
			i++;
		if (i == ARRAY_SIZE(replacements)) {
			putc(*text++, out);
		} else {
			fputs(replacements[i][1], out);
			text += strlen(replacements[i][0]);
		}
	}
}

static double width_of(const struct picture *picture, size_t samples)
{
	return picture->scale * (double)samples;
}

static double left_of(const struct picture *picture, size_t start)
{
	return (double)MARGIN + width_of(picture, start);
}

static size_t top_of(const struct picture *picture, const struct flame_box *box)
{
	return picture->height - MARGIN - (box->depth + 1) * ROW_HEIGHT;
}

/* The part of the box that begins after `skipped` samples. */
static void write_part(const struct picture *picture, const struct flame_box *box,
		       const char *class, size_t skipped, size_t samples)
{
	const double width = width_of(picture, samples);

	/* Wide boxes leave a hairline between them. */
	if (samples)
		fprintf(picture->out,
			"<rect class=\"%s\" x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\"/>",
			class, left_of(picture, box->start + skipped), top_of(picture, box),
			width > 4 * NARROWEST_BOX ? width - NARROWEST_BOX : width, ROW_HEIGHT - 1);
}

static void write_label(const struct picture *picture, const struct flame_box *box,
			const char *label)
{
	const double room = (width_of(picture, box->samples) - 2 * PADDING) / CHARACTER_WIDTH;

	if (room < (double)SHORTEST_LABEL)
		return;

	const bool fits = label[length_of_first(label, (size_t)room)] == '\0';
	fprintf(picture->out, "<text x=\"%.1f\" y=\"%zu\">",
		left_of(picture, box->start) + (double)PADDING, top_of(picture, box) + BASELINE);
	write_xml(picture->out, label, length_of_first(label, (size_t)room - !fits));
	fputs(fits ? "</text>" : ELLIPSIS "</text>", picture->out);
}

static void write_box(const struct picture *picture, const struct flame_box *box)
{
	FILE *out = picture->out;
	AUTO_FREE char *label = labels_printable(box->label);
	AUTO_FREE char *class = text_format("%s%u", box->is_broken ? "broken" : "complete",
					    (unsigned)(text_hash(label) % SHADE_COUNT));
	/* A broken stack lacks callers anyway. */
	const size_t lacks_caller = box->is_broken ? 0 : box->lacks_caller;

	fputs("<g><title>", out);
	write_xml(out, label, strlen(label));
	fprintf(out, ": %zu sample%s, %.1f%%", box->samples, box->samples == 1 ? "" : "s",
		profile_share(picture->profile, box->samples));
	if (box->mended)
		fprintf(out, "; put back in %zu", box->mended);
	if (lacks_caller)
		fprintf(out, "; its caller is missing in %zu", lacks_caller);
	fputs("</title>", out);
	write_part(picture, box, class, 0, box->samples);
	write_part(picture, box, "mended", 0, box->is_broken ? 0 : box->mended);
	write_part(picture, box, "skips", box->samples - lacks_caller, lacks_caller);
	write_label(picture, box, label);
	fputs("</g>\n", out);
}

static void write_header(const struct picture *picture)
{
	const struct profile *profile = picture->profile;
	double x = MARGIN;

	fprintf(picture->out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
		"viewBox=\"0 0 %d %zu\">\n<style>%s</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		"<text class=\"title\" x=\"%d\" y=\"%d\">%zu samples. By frame pointers alone, "
		"%.1f%% "
		"are complete and %.1f%% skip a caller. %.1f%% were mended.</text>\n",
		PICTURE_WIDTH, picture->height, PICTURE_WIDTH, picture->height, style, MARGIN,
		MARGIN + BASELINE, profile->samples, profile_share(profile, profile->complete),
		profile_share(profile, profile->skipped),
		profile_share(profile, profile->gaps[GAP_NONE]));
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		fprintf(picture->out,
			"<rect class=\"%s\" x=\"%.0f\" y=\"%d\" width=\"%d\" height=\"%d\"/>"
			"<text x=\"%.0f\" y=\"%d\">%s</text>\n",
			keys[i].class, x, KEY_TOP, KEY_SIZE, KEY_SIZE, x + (double)ROW_HEIGHT,
			KEY_TOP + BASELINE - 1, keys[i].text);
		x += 2 * ROW_HEIGHT + CHARACTER_WIDTH * (double)strlen(keys[i].text);
	}
}

static bool is_visible(const struct picture *picture, const struct flame_box *box)
{
	return width_of(picture, box->samples) >= NARROWEST_BOX;
}

void summary_write_flame_graph(FILE *out, const struct summary *summary)
{
	const struct profile *profile = summary->profile;
	const struct flame_boxes boxes =
		flame_boxes_of(&profile->mended, &summary->labels,
			       (struct detail){ summary->shows_threads, true });
	struct picture picture = { out, profile,
				   (PICTURE_WIDTH - 2 * MARGIN) / (double)profile->samples, 0 };
	size_t rows = 0;

	for (size_t i = 0; i < boxes.count; i++) {
		if (is_visible(&picture, &boxes.items[i]) && boxes.items[i].depth >= rows)
			rows = boxes.items[i].depth + 1;
	}
	picture.height = HEADER_HEIGHT + rows * ROW_HEIGHT + MARGIN;
	write_header(&picture);
	for (size_t i = 0; i < boxes.count; i++) {
		if (is_visible(&picture, &boxes.items[i]))
			write_box(&picture, &boxes.items[i]);
	}
	fputs("</svg>\n", out);
	free(boxes.items);
}
