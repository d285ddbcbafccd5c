/* fpcheck run: samples a program as a profiler would, and says where its stacks break. */
#include <stdlib.h>
#include <sys/wait.h>

#include "output/messages.h"
#include "perf/registers.h"
#include "run/session.h"
#include "sampled/clock.h"
#include "summary/outcome.h"

enum {
	STACK_ALIGNMENT = 8,
	/* A record has 16 bits for its size. */
	MOST_STACK_BYTES = 60000,
};

struct request {
	struct outcome outcome;
	long frequency;
	long stack_bytes;
	struct strlist pids;
	const char *cgroup;
	bool is_system_wide;
	double seconds;
	bool is_user_only;
	char *const *command;
};

static const char *left_out_cause(const struct session *session)
{
	if (session->sampler.is_kernel_forbidden)
		return "the kernel used it, and to sample that takes CAP_PERFMON or "
		       "kernel.perf_event_paranoid=1";
	if (session->sampler.leaves_out_kernel)
		return "the kernel used it";
	return coverage_is_wide(&session->coverage) ? "the kernel was working for no user stack"
						    : "the kernel was starting or ending a process";
}

static bool write_products(struct request *request, const struct session *session,
			   int64_t started_at, struct error *error)
{
	const struct source source = {
		.event = sampler_event_name(&session->sampler),
		.frequency = session->sampler.frequency,
		.started_at = started_at,
		.duration = clock_now(CLOCK_REALTIME) - started_at,
		.is_clock = session->sampler.uses_clock,
		.is_user_only = session->sampler.leaves_out_kernel,
		.left_out_share = session_left_out_share(session),
		.left_out_cause = left_out_cause(session),
		.of_short_stacks = "could not be mended; raise --stack-bytes",
		.for_deeper_walks = "; raise kernel.perf_event_max_stack",
		.for_fewer_losses = "lower --frequency or --stack-bytes",
	};

	return outcome_write(&request->outcome, &session->profile, &source, error);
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
	return outcome_judge(&request->outcome, profile);
}

static enum exit_status sample(struct request *request)
{
	const int64_t started_at = clock_now(CLOCK_REALTIME);
	AUTO(error_clear) struct error error = { 0 };
	AUTO(session_clear)
	struct session session = {
		.sampler.frequency = (uint64_t)request->frequency,
		.sampler.stack_bytes = (uint32_t)(request->stack_bytes & -STACK_ALIGNMENT),
		.sampler.leaves_out_kernel = request->is_user_only,
		.profile.deepest_stack = sampler_deepest_stack(),
		.profile.tasks.points.modules = { .since = time(NULL),
						  .arch = registers_host_arch() },
		.coverage = { .cgroup = request->cgroup,
			      .is_system_wide = request->is_system_wide },
		.seconds = request->seconds,
	};

	if (!proc_parse_pids(&request->pids, &session.coverage.pids, &error) ||
	    !outcome_open(&request->outcome, &session.profile, &error))
		return complain("%s", error.message);
	request->outcome.always_ranks =
		coverage_is_wide(&session.coverage) || session.coverage.pids.count > 1;
	session.sampler.wants_kernel_frames = session.profile.keeps_kernel_frames;
	if (!(request->command[0] ? session_run(&session, request->command, &error)
				  : session_attach(&session, &error)) ||
	    (session.profile.samples != 0 &&
	     !write_products(request, &session, started_at, &error)))
		return complain("%s", error.message);
	return judge(request, &session);
}

static int run_main(void *options, char *const *command)
{
	struct request *request = options;
	const int choices =
		(request->pids.count != 0) + (request->cgroup != NULL) + request->is_system_wide;

	request->command = command;
	if (choices > 1)
		return (int)complain("--pid, --cgroup and --system-wide exclude each other");
	if (command[0] ? request->pids.count != 0 : choices == 0)
		return (int)complain("run takes either a command or --pid, unless it has --cgroup "
				     "or --system-wide; see fpcheck run --help");

	const enum exit_status status = sample(request);
	outcome_clear(&request->outcome);
	return (int)status;
}

static const struct command_option options[] = {
	{ "frequency", "HZ", "Take this many samples for each second of CPU time.",
	  STORED_IN(struct request, frequency), .least = 1, .most = 1e6, .initial = "99" },
	{ "pid", "PID", "Sample a running process, until it ends or you press Ctrl-C.",
	  "It may be given several times.", STORED_IN(struct request, pids) },
	{ "cgroup", "PATH", "Sample all processes in a cgroup, such as a service or a container.",
	  "PATH is its directory, or its name as in /proc/PID/cgroup.",
	  STORED_IN(struct request, cgroup), .only_once = true },
	{ "system-wide", NULL, "Sample all processes, and rank what to rebuild.",
	  "With this or --cgroup, a command only says how long to sample.",
	  STORED_IN(struct request, is_system_wide) },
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
	OUTCOME_OPTIONS(struct request),
	{ 0 },
};

const struct subcommand run_command = {
	.name = "run",
	.summary = "Sample a program, and show where its stacks break.",
	.usage = TEXTS("run [OPTION]... [--] COMMAND...", "run [OPTION]... --pid=PID",
		       "run [OPTION]... --cgroup=PATH", "run [OPTION]... --system-wide"),
	.description = "Samples a program with its threads and children, as a profiler would. It "
		       "shows how many stacks are complete, where the others break, and how many "
		       "skip a caller. It puts the skipped callers back.",
	.examples = TEXTS("fpcheck run --min-complete=99 ./server --self-test",
			  "fpcheck run --duration=30 --flamegraph=server.svg ./server",
			  "fpcheck run --system-wide --duration=60"),
	.exit_status = "0 if the stacks pass, 1 if too few are complete or too many skip a caller, "
		       "and 2 if the command failed or no sample was taken.",
	.options = options,
	.runs_operands = true,
	.request_size = sizeof(struct request),
	.run = run_main,
};
