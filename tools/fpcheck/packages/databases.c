#include "packages/databases.h"

#include "base/path.h"
#include "base/text.h"
#include "packages/pacman.h"
#include "packages/rpm.h"
#include "scan/bounds.h"

#define DPKG_DIRECTORY "/var/lib/dpkg"
#define DPKG_SUMS_SUFFIX ".md5sums"
#define APK_DATABASE "/lib/apk/db/installed"

bool database_is_part(const char *path)
{
	if (strstr(path, DPKG_DIRECTORY "/"))
		return text_ends_with(path, DPKG_SUMS_SUFFIX) ||
		       text_ends_with(path, "/diversions");
	return text_ends_with(path, APK_DATABASE) || pacman_is_part(path) || rpm_is_part(path);
}

static void split_lines(struct bytes bytes, struct strlist *lines)
{
	if (bytes.size == 0)
		return;

	AUTO_FREE char *text = text_copy_bytes((const char *)bytes.data, bytes.size);
	strlist_split(lines, text, "\n");
}

static void read_lines(struct listing *listing, const char *path, struct strlist *lines)
{
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };

	split_lines(listing_read(listing, path, &mapped), lines);
}

/* A system may list a million files, and advice asks about a few. */
static bool may_list_wanted(const struct listing *listing, struct bytes sums)
{
	for (size_t i = 0; listing->wanted && sums.size && i < listing->wanted->count; i++) {
		AUTO_FREE char *ending = text_format("%s\n", listing->wanted->items[i]);

		if (sums.data[sums.size - 1] != '\n' ||
		    memmem(sums.data, sums.size, ending, strlen(ending)))
			return true;
	}
	return !listing->wanted;
}

/* Each line is "CHECKSUM  PATH". `diverted` leads from a path to its diversion's three lines. */
static void read_dpkg_package(struct listing *listing, const char *path, const struct map *diverted)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };
	AUTO(mapped_file_close) struct mapped_file mapped = { 0 };
	const struct bytes sums = listing_read(listing, path, &mapped);
	const char *name = path_base(path);
	/* NAME.md5sums, or NAME:ARCH.md5sums */
	const size_t length = strlen(name) - strlen(DPKG_SUMS_SUFFIX);
	AUTO_FREE char *package =
		text_copy_bytes(name, strchr(name, ':') ? strcspn(name, ":") : length);

	listing->has_database = true;
	listing_begin_package(listing, package);
	if (may_list_wanted(listing, sums))
		split_lines(sums, &lines);
	for (size_t i = 0; i < lines.count; i++) {
		char *rest = lines.items[i];
		const char *checksum = strsep(&rest, " ");

		if (!rest || !rest[0])
			continue;

		AUTO_FREE char *file = path_absolute("/", rest + 1);
		char *const *diversion = map_get(diverted, file);
		const bool is_moved = diversion && !text_equal(diversion[2], package);
		listed_file_set_hex(listing_add(listing, is_moved ? diversion[1] : file), checksum);
	}
}

static void read_dpkg(struct listing *listing)
{
	/* Distroless images use the second. */
	static const char *const directories[] = { DPKG_DIRECTORY "/info",
						   DPKG_DIRECTORY "/status.d" };
	AUTO(strlist_clear) struct strlist diversions = { 0 };
	AUTO(map_clear) struct map diverted = { 0 };

	/* The old path, the new one, and the package whose own file stays. */
	read_lines(listing, DPKG_DIRECTORY "/diversions", &diversions);
	for (size_t i = 0; i + 2 < diversions.count; i += 3) {
		map_set(&diverted, diversions.items[i], &diversions.items[i]);
		/* Its package lists it under the old name. */
		if (listing->wanted &&
		    strlist_contains(listing->wanted, path_base(diversions.items[i + 1])))
			listing->wanted = NULL;
	}
	for (size_t i = 0; i < ARRAY_SIZE(directories); i++) {
		AUTO(strlist_clear) struct strlist names = { 0 };

		tree_list(listing->root, directories[i], &names);
		for (size_t j = 0; j < names.count; j++) {
			AUTO_FREE char *path = path_join(directories[i], names.items[j]);

			if (text_ends_with(path, DPKG_SUMS_SUFFIX))
				read_dpkg_package(listing, path, &diverted);
		}
	}
}

/* P: names a package, F: a directory, R: a file in it, and Z: has that file's checksum. */
static void read_apk(struct listing *listing)
{
	AUTO(strlist_clear) struct strlist lines = { 0 };
	const char *directory = "";
	struct listed_file *file = NULL;

	read_lines(listing, APK_DATABASE, &lines);
	if (lines.count == 0)
		read_lines(listing, "/usr" APK_DATABASE, &lines);
	listing->has_database |= lines.count != 0;
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i];

		if (text_starts_with(line, "P:")) {
			listing_begin_package(listing, line + 2);
			directory = "";
		} else if (text_starts_with(line, "F:")) {
			directory = line + 2;
		} else if (text_starts_with(line, "R:") && strlen(directory) < LONGEST_NAME) {
			AUTO_FREE char *path = text_format("/%s/%s", directory, line + 2);

			file = listing_add(listing, path);
		} else if (text_matches_any(line, TEXTS("Z:Q[12]*"))) {
			listed_file_set_base64(file, line + 4);
		} else if (text_matches_any(line, TEXTS("Z:X[12]*"))) {
			listed_file_set_hex(file, line + 4);
		}
	}
}

void databases_read(struct listing *listing)
{
	read_dpkg(listing);
	read_apk(listing);
	pacman_read_database(listing);
	rpm_read_database(listing);
}
