/* fpcheck mend: puts the skipped callers back into another profiler's recording. */
#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "mend/input.h"
#include "mend/offers.h"
#include "output/messages.h"
#include "perf/file.h"
#include "pprof/original.h"
#include "sampled/clock.h"
#include "summary/outcome.h"

struct request {
	struct outcome outcome;
	struct strlist binaries;
	const char *root;
	const char *event;
};

struct job {
	struct request *request;
	struct input input;
	struct binaries binaries;
	struct profile profile;
	struct perf_file perf;
	struct original pprof;
	struct source source;
	char *remark;
};

static bool check_paths(const struct job *job, struct error *error)
{
	const struct stat *input = &job->input.status;
	const char *root = job->request->root;
	struct stat status;

	for (enum product product = 0; product < PRODUCT_COUNT; product++) {
		const char *path = job->request->outcome.paths[product];

		if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
		    status.st_dev == input->st_dev && status.st_ino == input->st_ino)
			return FAIL(error, "cannot write %s: it is the input", path);
	}
	if (root && stat(root, &status) != 0)
		return FAIL(error, "--root %s: %s", root, strerror(errno));
	return !root || S_ISDIR(status.st_mode) ||
	       FAIL(error, "--root %s: %s", root, strerror(ENOTDIR));
}

static void do_nothing(int number)
{
	(void)number;
}

static void read_perf(struct job *job, struct error *damage)
{
	struct perf_file *perf = &job->perf;

	/* Ctrl-C ends the perf that writes to the pipe, and what that has recorded is wanted. */
	if (S_ISFIFO(job->input.status.st_mode))
		sigaction(SIGINT,
			  &(struct sigaction){ .sa_handler = do_nothing,
					       .sa_flags = (int)SA_RESETHAND | SA_RESTART },
			  NULL);

	FILE *file = input_as_file(&job->input, !perf_file_is_piped(job->input.head), damage);
	*perf = (struct perf_file){ &job->profile, &job->binaries.provenance,
				    .wanted_event = job->request->event };
	if (file)
		perf_file_read(perf, file, damage);
	if (perf->other_samples)
		job->remark = text_format("%zu samples of other events are left out; see --event",
					  perf->other_samples);
	job->source = (struct source){
		.event = perf->event,
		.frequency = perf->frequency,
		.is_clock = perf->is_clock,
		.is_user_only = perf->excludes_kernel,
		.left_out_share = profile_kernel_only_share(&job->profile),
		.left_out_cause = "the kernel was working for no user stack",
		.of_short_stacks =
			perf->has_stack_bytes
				? "could not be mended; record more of the stack"
				: "could not be mended without 'perf record --call-graph dwarf'",
		.for_deeper_walks = perf->has_stack_bytes ? ", or where the copy of the stack ends"
							  : "; raise kernel.perf_event_max_stack",
		.for_fewer_losses = "give perf a larger buffer with -m",
		.remark = job->remark,
	};
}

static void read_pprof(struct job *job, struct error *damage)
{
	/* The first five words of gperftools' own format are 0, 3, 0, the period and 0. */
	static const uint64_t older_start[] = { 0, 3 };
	struct bytes bytes = { 0 };
	AUTO_FREE uint8_t *data = stream_read_all(job->input.plain, LARGEST_PPROF, &bytes.size);

	bytes.data = data;
	if (bytes_hold(bytes, 0, sizeof(older_start)) &&
	    memcmp(data, older_start, sizeof(older_start)) == 0)
		error_set(
			damage,
			"it is in gperftools' own format; convert it with 'go tool pprof -proto'");
	else if (data)
		original_read(&job->pprof, bytes, job->request->event, &job->profile,
			      &job->binaries.provenance, damage);
	job->source = (struct source){
		.event = job->pprof.counted,
		.of_short_stacks = "could not be mended, since pprof has no copy of the stack",
		.for_deeper_walks = "",
		.remark = job->pprof.is_unwound ? "These stacks were not walked by frame pointers "
						  "alone, and lack no caller"
						: NULL,
		.original = &job->pprof,
	};
}

static enum exit_status mend(struct job *job, const char *path)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO(error_clear) struct error damage = { 0 };
	struct outcome *outcome = &job->request->outcome;
	const struct stat *status = &job->input.status;

	if (!input_open(&job->input, path, &damage))
		return complain("%s: %s", path, damage.message);
	if (!check_paths(job, &error) || !outcome_open(outcome, &job->profile, &error) ||
	    !offers_gather(&job->binaries, &job->request->binaries, &error))
		return complain("%s", error.message);
	job->binaries.provenance = (struct provenance){
		.ended_at =
			S_ISREG(status->st_mode) ? clock_nanoseconds(status->st_mtim) : INT64_MAX,
		.owner = status->st_uid,
	};
	(perf_file_has_magic(job->input.head) ? read_perf : read_pprof)(job, &damage);
	profile_finish(&job->profile);
	if (job->input.plain->error.message)
		error_set(&damage, "%s", job->input.plain->error.message);
	if (job->profile.samples != 0 &&
	    !outcome_write(outcome, &job->profile, &job->source, &error))
		return complain("%s", error.message);
	if (damage.message)
		return complain("%s: %s", path, damage.message);
	return job->profile.samples ? outcome_judge(outcome, &job->profile)
				    : complain("%s: it has no samples", path);
}

static int mend_main(void *options, char *const *paths)
{
	struct request *request = options;
	struct job job = {
		.request = request,
		.binaries = { .root = request->root, .lock = PTHREAD_MUTEX_INITIALIZER },
		.profile = { .deepest_stack = PERF_MAX_STACK_DEPTH,
			     .tasks.points.modules.binaries = &job.binaries,
			     .mender.infers = true },
	};

	if (!paths[0] || paths[1])
		return (int)complain("mend takes one file; see fpcheck mend --help");
	request->outcome.always_ranks = true;

	const enum exit_status status = mend(&job, paths[0]);
	outcome_clear(&request->outcome);
	original_clear(&job.pprof);
	profile_clear(&job.profile);
	binaries_clear(&job.binaries);
	input_close(&job.input);
	free(job.perf.event);
	free(job.remark);
	return (int)status;
}

static const struct command_option options[] = {
	{ "binaries", "FILE", "Look for the recording's programs and libraries in FILE too.",
	  "FILE is a binary, a directory, an archive, a package or a container image.",
	  STORED_IN(struct request, binaries) },
	{ "root", "DIR", "Look for them, and for their packages, at their paths below DIR.",
	  STORED_IN(struct request, root) },
	{ "event", "NAME", "Count the samples of this event, where there are several.",
	  "For a pprof profile, NAME is one of its sample types.",
	  STORED_IN(struct request, event) },
	OUTCOME_OPTIONS(struct request),
	{ 0 },
};

const struct subcommand mend_command = {
	.name = "mend",
	.summary = "Put skipped callers back into a perf.data or a pprof profile.",
	.usage = TEXTS("mend [OPTION]... FILE"),
	.description =
		"Reads another profiler's recording, and gives the report and the outputs of run. "
		"A skipped caller is put back if the recording has the stack's bytes, or if the "
		"code shows that only one function can have been there. Otherwise a frame "
		"named [caller] takes its place. The FILE - is stdin.",
	.examples = TEXTS("fpcheck mend --flamegraph=server.svg perf.data",
			  "fpcheck mend --binaries=image.tar --pprof=mended.pb.gz cpu.pb.gz"),
	.exit_status =
		"0 if the stacks pass, 1 if too few are complete or too many skip a caller, and 2 "
		"if the recording is damaged or has no samples.",
	.options = options,
	.request_size = sizeof(struct request),
	.run = mend_main,
};
