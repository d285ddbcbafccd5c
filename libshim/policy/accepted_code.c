#include "policy/accepted_code.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "policy/code_identity.h"
#include "process/cache.h"

#define ACCEPTED "accepted"
#define WARNED "warned"

static char *record_path(const char *kind, const struct image *image)
{
	AUTO_FREE char *cache = cache_directory();
	AUTO_FREE char *code = cache && image->elf ? code_identity(image) : NULL;

	return code ? text_format("%s/%s-%s", cache, kind, code) : NULL;
}

static bool has_violations(const struct assessment *assessment)
{
	for (size_t i = 0; i < assessment->rulings.count; i++) {
		const struct finding *finding = assessment->rulings.items[i].finding;

		if (finding && finding->verdict == VERDICT_VIOLATION)
			return true;
	}
	return false;
}

void accepted_code_record(const struct image *output, const struct assessment *assessment)
{
	const bool is_unverified = assessment->status == STATUS_UNVERIFIED;

	if (!is_unverified && !(assessment->status == STATUS_PASS && has_violations(assessment)))
		return;

	AUTO_FREE char *path =
		record_path(assessment->is_accepted || is_unverified ? ACCEPTED : WARNED, output);
	const int file = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
	if (file >= 0)
		close(file);
}

static bool has_record(const char *kind, const struct image *image)
{
	AUTO_FREE char *path = record_path(kind, image);

	return path && access(path, F_OK) == 0;
}

bool accepted_code_has(const struct image *image, enum mode mode)
{
	return has_record(ACCEPTED, image) || (mode == MODE_WARN && has_record(WARNED, image));
}
