#include "scan/exhaustion.h"

#include <setjmp.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "commands.h"
#include "report/escape.h"

static _Thread_local jmp_buf *way_out;
static _Thread_local const char *guarded_name;

bool exhaustion_is_possible(void)
{
	struct rlimit space;
	struct rlimit data;

	return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
	       (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

static void give_up(void)
{
	if (way_out)
		longjmp(*way_out, 1); /* NOLINT(cert-err52-cpp): C has no exceptions */
	fflush(stdout);
	fputs("fpcheck: error: ", stderr);
	if (guarded_name) {
		escape_text(stderr, guarded_name);
		fputs(": ", stderr);
	}
	fputs(OUT_OF_MEMORY "\n", stderr);
	_exit(EXIT_NOT_CHECKED);
}

void exhaustion_prepare(void)
{
	memory_on_exhaustion(give_up);
}

void exhaustion_guard(void (*work)(void *context), void *context, const char *name,
		      bool starts_threads, struct error *error)
{
	jmp_buf here;

	guarded_name = name;
	way_out = starts_threads ? NULL : &here;
	if (setjmp(here) == 0) { /* NOLINT(cert-err52-cpp) */
		work(context);
	} else {
		way_out = NULL;
		error_set(error, OUT_OF_MEMORY);
	}
	way_out = NULL;
	guarded_name = NULL;
}
