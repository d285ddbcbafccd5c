#include "sampled/proc_maps.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#include "base/path.h"
#include "base/text.h"
#include "sampled/proc.h"

struct line {
	struct mapping mapping;
	bool is_code;
};

/* start-end permissions offset major:minor inode path */
static bool parse(char *text, struct line *line)
{
	struct mapping *mapping = &line->mapping;

	mapping->address = strtoull(text, &text, 16);
	if (*text != '-')
		return false;
	mapping->end = strtoull(text + 1, &text, 16);
	if (strnlen(text, sizeof(" rwxp")) < sizeof(" rwxp"))
		return false;
	line->is_code = text[3] == 'x';
	mapping->offset = strtoull(text + strlen(" rwxp"), &text, 16);

	const unsigned major = (unsigned)strtoul(text, &text, 16);
	mapping->device = makedev(major, (unsigned)strtoul(text + (*text == ':'), &text, 16));
	mapping->inode = strtoull(text, &text, 10);
	mapping->path = text + strspn(text, " ");
	return true;
}

/*
 * The loader reserves a file's whole span, so other memory between two parts of one file has been
 * put there by the process: a copy of that code, usually on huge pages.
 */
static void find_copies(struct line *lines, size_t count)
{
	for (size_t i = 1, first = 0; i + 1 < count; i++) {
		const struct mapping *before = &lines[i - 1].mapping;
		const struct mapping *after = &lines[i + 1].mapping;
		struct mapping *own = &lines[i].mapping;

		if (lines[i].is_code && before->inode && own->inode != before->inode &&
		    after->inode == before->inode && after->offset != 0 &&
		    before->end == own->address && lines[first].mapping.inode == before->inode) {
			own->offset = own->address - lines[first].mapping.address;
			own->device = before->device;
			own->inode = before->inode;
			own->path = before->path;
			own->is_copy = true;
		} else if (own->inode != before->inode && own->offset == 0) {
			first = i;
		}
	}
}

bool proc_maps_read(struct proc_maps *maps, pid_t pid)
{
	const pid_t thread = proc_living_thread(pid);
	AUTO_FREE char *link = text_format("/proc/%d/root", thread);
	AUTO_FREE char *root = path_read_link(link);
	ARRAY_OF(struct line) lines = { 0 };

	maps->text = proc_read("%d/maps", thread);
	for (char *rest = maps->text, *text; (text = strsep(&rest, "\n"));) {
		struct line line = { .mapping = { .pid = (uint32_t)pid, .made_at = INT64_MAX } };

		if (!parse(text, &line))
			continue;
		/* The paths of a process in a chroot are given as we see them. */
		if (root && root[1] && path_is_within(line.mapping.path, root))
			line.mapping.path += strlen(root);
		ARRAY_PUSH(&lines, line);
	}
	find_copies(lines.items, lines.count);
	for (size_t i = 0; i < lines.count; i++) {
		if (lines.items[i].is_code)
			ARRAY_PUSH(&maps->mappings, lines.items[i].mapping);
	}
	free(lines.items);
	return maps->text != NULL;
}

void proc_maps_clear(struct proc_maps *maps)
{
	free(maps->mappings.items);
	free(maps->text);
}
