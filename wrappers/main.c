/* fpcc, fpc++, fpld, fprustc and every shim: one executable that goes by its name. */
#include <sys/wait.h>
#include <unistd.h>

#include "invocation.h"
#include "messages.h"

static void run_out_of_memory(void)
{
	wrapper_say(stderr, "error", "out of memory");
	_exit(EXIT_TROUBLE);
}

static bool wrap(struct wrapper *wrapper, char *const *argv, struct error *error)
{
	if (!wrapper_open(wrapper, argv, error))
		return false;
	if (config_mode(&wrapper->config) == MODE_OFF)
		return wrapper_pass_through(wrapper, error);
	if (!wrapper->kind->always_expands)
		strlist_extend(&wrapper->expanded.words, &wrapper->typed, 0);
	else if (!wrapper_expand(wrapper, error))
		return false;
	return wrapper->kind->run(wrapper, error);
}

int main(int argc, char **argv)
{
	struct wrapper wrapper = { .failure_code = EXIT_TROUBLE };
	AUTO(error_clear) struct error error = { 0 };

	memory_on_exhaustion(run_out_of_memory);
	if (argc == 0)
		return EXIT_TROUBLE;

	const bool ok = wrap(&wrapper, argv, &error);
	const int status = ok ? wrapper.status : W_EXITCODE(wrapper.failure_code, 0);
	if (!ok)
		wrapper_say(stderr, "error", error.message);
	wrapper_close(&wrapper);
	return process_end_like(status);
}
