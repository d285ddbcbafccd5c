/* fpcheck run: samples a program as a profiler would, and says where its stacks break. */
#include <stdlib.h>
#include <sys/wait.h>

#include "output/messages.h"
#include "output/output.h"
#include "output/replacement.h"
#include "run/host_registers.h"
#include "summary/labels.h"
#include "summary/summary.h"

enum {
	STACK_ALIGNMENT = 8,
	/* A record has 16 bits for its size. */
	MOST_STACK_BYTES = 60000,
};

enum product {
	PRODUCT_REPORT,
	PRODUCT_FOLDED,
	PRODUCT_FLAME_GRAPH,
	PRODUCT_COUNT,
};

struct request {
	double least_complete;
	double most_skipped;
	long frequency;
	long stack_bytes;
	long pid;
	double seconds;
	enum format format;
	bool is_user_only;
	bool shows_lines;
	const char *paths[PRODUCT_COUNT];
	char *const *command;
};

struct products {
	struct replacement files[PRODUCT_COUNT];
};

static bool has_too_few_complete(const struct request *request, const struct profile *profile)
{
	return profile_share(profile, profile->complete) < request->least_complete;
}

static bool has_too_many_skipped(const struct request *request, const struct profile *profile)
{
	return profile_share(profile, profile->skipped) > request->most_skipped;
}

static bool open_products(struct products *products, const struct request *request,
			  struct error *error)
{
	for (enum product product = 0; product < PRODUCT_COUNT; product++) {
		if (request->paths[product] &&
		    !replacement_open(&products->files[product], request->paths[product], error))
			return false;
	}
	return true;
}

static bool write_products(struct products *products, const struct request *request,
			   const struct session *session, struct error *error)
{
	void (*const writers[PRODUCT_COUNT])(FILE *, const struct summary *) = {
		request->format == FORMAT_JSON ? summary_write_json : summary_write_text,
		summary_write_folded,
		summary_write_flame_graph,
	};
	AUTO(strlist_clear)
	struct strlist labels = session->profile.keeps_stacks
					? labels_of_sites(&session->profile.tasks.modules, NULL)
					: (struct strlist){ 0 };
	AUTO_FREE char *root =
		request->pid ? text_format("/proc/%ld/root", request->pid) : text_copy("/");
	const struct summary summary = { session, labels, root, request->shows_lines,
					 has_too_few_complete(request, &session->profile) ||
						 has_too_many_skipped(request, &session->profile) };
	bool are_written = true;

	if (!request->paths[PRODUCT_REPORT])
		writers[PRODUCT_REPORT](stdout, &summary);
	/* The others may go to the same place, as /dev/stdout. */
	fflush(stdout);
	for (enum product product = 0; product < PRODUCT_COUNT; product++) {
		if (!request->paths[product])
			continue;
		writers[product](products->files[product].stream, &summary);
		are_written &= replacement_commit(&products->files[product], error);
	}
	return are_written;
}

static void discard_products(struct products *products)
{
	for (enum product product = 0; product < PRODUCT_COUNT; product++)
		replacement_discard(&products->files[product]);
}

/* A server may answer SIGTERM with any status, but a crash is still one. */
static bool has_command_failed(const struct session *session)
{
	const int status = session->command_status;

	if (session->was_interrupted)
		return false;
	if (!session->ending_signal)
		return status != 0;
	return WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM &&
	       WTERMSIG(status) != session->ending_signal;
}

static enum exit_status judge(const struct request *request, const struct session *session)
{
	const struct profile *profile = &session->profile;
	const int status = session->command_status;

	/* A program that stopped early may not have reached the code that matters. */
	if (has_command_failed(session))
		return WIFSIGNALED(status) ? complain("%s was ended by signal %d",
						      request->command[0], WTERMSIG(status))
					   : complain("%s exited with status %d",
						      request->command[0], WEXITSTATUS(status));
	if (session->ending_signal == SIGKILL)
		fputs("fpcheck: the command went on after SIGTERM, and was killed\n", stderr);
	if (profile->samples == 0)
		return complain("no samples were taken; the program must compute for longer, or "
				"--frequency be higher");

	const bool too_few = has_too_few_complete(request, profile);
	const bool too_many = has_too_many_skipped(request, profile);
	if (too_few)
		fprintf(stderr, "fpcheck: fewer than %g%% of the stacks are complete\n",
			request->least_complete);
	if (too_many)
		fprintf(stderr, "fpcheck: more than %g%% of the stacks skip a caller\n",
			request->most_skipped);
	return too_few || too_many ? EXIT_VIOLATIONS : EXIT_CLEAN;
}

static enum exit_status sample(const struct request *request)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(discard_products) struct products products = { 0 };
	AUTO(session_clear)
	struct session session = {
		.sampler.frequency = (uint64_t)request->frequency,
		.sampler.stack_bytes = (uint32_t)(request->stack_bytes & -STACK_ALIGNMENT),
		.sampler.leaves_out_kernel = request->is_user_only,
		.profile.deepest_stack = sampler_deepest_stack(),
		.profile.keeps_stacks =
			request->paths[PRODUCT_FOLDED] || request->paths[PRODUCT_FLAME_GRAPH],
		.profile.tasks.modules = { .since = time(NULL), .arch = host_arch() },
		.seconds = request->seconds,
	};

	/* The files come first, so that a long run is not wasted on a bad path. */
	if (!open_products(&products, request, &error) ||
	    !(request->command[0] ? session_run(&session, request->command, &error)
				  : session_attach(&session, (pid_t)request->pid, &error)) ||
	    (session.profile.samples != 0 && !write_products(&products, request, &session, &error)))
		return complain("%s", error.message);
	return judge(request, &session);
}

static int run_main(void *options, char *const *command)
{
	struct request *request = options;

	request->command = command;
	if ((request->pid > 0) == (command[0] != NULL))
		return (int)complain("run takes either a command or --pid; see fpcheck run --help");
	return (int)sample(request);
}

static const struct command_option options[] = {
	{ "min-complete", "PERCENT", "Exit with 1 if fewer stacks than this are complete.",
	  STORED_IN(struct request, least_complete), .least = 0, .most = 100 },
	{ "max-skipped", "PERCENT", "Exit with 1 if more stacks than this skip a caller.",
	  "It counts what a profiler that follows frame pointers would see, before any mending.",
	  STORED_IN(struct request, most_skipped), .least = 0, .most = 100, .initial = "100" },
	{ "frequency", "HZ", "Take this many samples for each second of CPU time.",
	  STORED_IN(struct request, frequency), .least = 1, .most = 1e6, .initial = "99" },
	{ "pid", "PID", "Sample a running process, until it ends or you press Ctrl-C.",
	  STORED_IN(struct request, pid), .least = 1, .most = INT32_MAX },
	{ "duration", "SECONDS", "Stop after this time, and end the command with SIGTERM.",
	  "A command that goes on for five more seconds is killed. A process that was named with "
	  "--pid is left running.",
	  STORED_IN(struct request, seconds), .least = 0.001, .most = 1e6 },
	{ "user-only", NULL, "Take no samples while the program is in the kernel.",
	  "Without CAP_PERFMON, this is what kernel.perf_event_paranoid=2 allows in any case.",
	  STORED_IN(struct request, is_user_only) },
	{ "stack-bytes", "BYTES", "Copy this much of the stack at each sample, to mend it with.",
	  "With 0 nothing is mended, and the stacks are those that other profilers see.",
	  STORED_IN(struct request, stack_bytes), .least = 0, .most = MOST_STACK_BYTES,
	  .initial = "8192" },
	{ "folded", "FILE", "Write the mended stacks to FILE, for flame-graph tools.",
	  STORED_IN(struct request, paths[PRODUCT_FOLDED]) },
	{ "flamegraph", "FILE", "Draw the mended stacks as an SVG picture in FILE.",
	  STORED_IN(struct request, paths[PRODUCT_FLAME_GRAPH]) },
	{ "lines", NULL, "Show the source line of each function in the report, from debug info.",
	  STORED_IN(struct request, shows_lines) },
	{ "format", "FORMAT", "Choose the form of the report.", STORED_IN(struct request, format),
	  .choices = TEXTS("text", "json"), .initial = "text" },
	{ "output", "FILE", "Write the report to FILE, not to stdout.",
	  STORED_IN(struct request, paths[PRODUCT_REPORT]) },
	{ 0 },
};

const struct subcommand run_command = {
	.name = "run",
	.summary = "Sample a program, and show where its stacks break.",
	.usage = TEXTS("run [OPTION]... [--] COMMAND...", "run [OPTION]... --pid=PID"),
	.description = "Samples a program with its threads and children, as a profiler would. It "
		       "shows how many stacks are complete, where the others break, and how many "
		       "skip a caller. It puts the skipped callers back.",
	.examples = TEXTS("fpcheck run --min-complete=99 ./server --self-test",
			  "fpcheck run --duration=30 --flamegraph=server.svg ./server"),
	.exit_status = "0 if the stacks pass, 1 if too few are complete or too many skip a caller, "
		       "and 2 if the command "
		       "failed or no sample was taken.",
	.options = options,
	.runs_operands = true,
	.request_size = sizeof(struct request),
	.run = run_main,
};
