#include "packages/advice.h"

#include "base/text.h"
#include "report/escape.h"

void advice_for_packages(FILE *out, const struct strlist *packages)
{
	const bool is_one = packages->count == 1;

	if (packages->count == 0)
		return;

	AUTO_FREE char *names = strlist_join(packages, ", ");
	fprintf(out, "\nStacks break in the distribution's package%s ", is_one ? "" : "s");
	escape_text(out, names);
	fprintf(out,
		".\nThere are two ways out:\n"
		"  - Rebuild %s with frames. For Debian, scripts/rebuild-base in fpcc's source\n"
		"    does that and makes a base image; see docs/base.md.\n"
		"  - Start from a base that is built with frames: Ubuntu 24.04 or later, or\n"
		"    Fedora 38 or later. Hand-written assembly and a few packages lack them there "
		"too.\n",
		is_one ? "it" : "them");
}
