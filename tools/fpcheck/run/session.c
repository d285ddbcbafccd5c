#include "run/session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/drain.h"
#include "sampled/clock.h"

/* Samples are cheaper in batches, but a program must be read before a build removes it. */
#define LONGEST_PAUSE (500 * MILLISECOND)
/* Sooner at first, to see how a short-lived runtime was started. */
#define FIRST_PAUSE (20 * MILLISECOND)
/* From SIGTERM to SIGKILL. */
#define TIME_TO_SHUT_DOWN (5 * SECOND)
#define NEVER INT64_MAX

enum {
	EXIT_NOT_STARTED = 127
};

static const int caught_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };

static volatile sig_atomic_t is_interrupted;
static volatile sig_atomic_t signal_to_pass_on;

struct signals {
	sigset_t mask;
	struct sigaction actions[ARRAY_SIZE(caught_signals)];
};

static void note_signal(int number, siginfo_t *details, void *context)
{
	(void)context;
	if (number == SIGCHLD)
		return;
	is_interrupted = true;
	/* What the terminal sends has reached the command as well. */
	if (details->si_code != SI_KERNEL)
		signal_to_pass_on = number;
}

/* They arrive only inside sampler_wait(), so none is missed between a test and the wait. */
static struct signals catch_signals(void)
{
	const struct sigaction action = { .sa_sigaction = note_signal, .sa_flags = SA_SIGINFO };
	struct signals earlier;
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(caught_signals); i++)
		sigaddset(&blocked, caught_signals[i]);
	sigprocmask(SIG_BLOCK, &blocked, &earlier.mask);
	for (size_t i = 0; i < ARRAY_SIZE(caught_signals); i++) {
		sigaction(caught_signals[i], NULL, &earlier.actions[i]);
		if (caught_signals[i] == SIGCHLD || earlier.actions[i].sa_handler != SIG_IGN)
			sigaction(caught_signals[i], &action, NULL);
	}
	return earlier;
}

static void restore_signals(const struct signals *earlier)
{
	for (size_t i = 0; i < ARRAY_SIZE(caught_signals); i++)
		sigaction(caught_signals[i], &earlier->actions[i], NULL);
	sigprocmask(SIG_SETMASK, &earlier->mask, NULL);
}

/* There is a descriptor for each thread on each processor. */
static void allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

/* It waits for a byte that says the events are open, and answers only if it cannot start. */
_Noreturn static void become_command(char *const *argv, int channel)
{
	char go = 0;

	if (TEMP_FAILURE_RETRY(read(channel, &go, 1)) == 1) {
		execvp(argv[0], argv);

		const int cause = errno;
		send(channel, &cause, sizeof(cause), MSG_NOSIGNAL);
	}
	_exit(EXIT_NOT_STARTED);
}

static bool start_command(struct session *session, pid_t child, int channel, const char *name,
			  struct error *error)
{
	int cause = 0;

	allow_many_descriptors();
	session->sampler.starts_at_exec = !coverage_is_wide(&session->coverage);
	if (!(coverage_is_wide(&session->coverage)
		      ? coverage_attach(&session->coverage, &session->sampler, &session->profile,
					error)
		      : sampler_attach(&session->sampler, child, error)))
		return false;
	if (send(channel, "", 1, MSG_NOSIGNAL) != 1 ||
	    TEMP_FAILURE_RETRY(read(channel, &cause, sizeof(cause))) < 0)
		cause = errno;
	return cause == 0 || FAIL(error, "cannot run %s: %s", name, strerror(cause));
}

static int64_t deadline_of(const struct session *session)
{
	return session->seconds > 0
		       ? clock_now(CLOCK_MONOTONIC) + (int64_t)(session->seconds * (double)SECOND)
		       : NEVER;
}

static void drain(struct session *session)
{
	session->records.profile = &session->profile;
	drain_rings(&session->sampler, &session->records);
}

/* Waits for `pause` at most. Returns false, and at once, if the deadline has passed. */
static bool collect(struct session *session, int64_t pause, int64_t deadline, const sigset_t *mask)
{
	const int64_t left = deadline - clock_now(CLOCK_MONOTONIC);

	if (left <= 0)
		return false;
	sampler_wait(&session->sampler, left < pause ? left : pause, mask);
	drain(session);
	return true;
}

static void finish(struct session *session)
{
	sampler_stop(&session->sampler);
	drain(session);
	session->profile.lost = MAX(session->profile.lost, sampler_losses(&session->sampler));
	profile_finish(&session->profile);
}

static void signal_descendants(int number)
{
	const struct ids family = proc_family((struct ids){ &(pid_t){ getpid() }, 1, 1 });

	for (size_t i = 1; i < family.count; i++)
		kill(family.items[i], number);
	free(family.items);
}

/* With its descendants, because a shell that started the server would leave it running. */
static void end_command(struct session *session)
{
	sampler_stop(&session->sampler);
	session->ending_signal = session->ending_signal ? SIGKILL : SIGTERM;
	signal_descendants(session->ending_signal);
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Returns whether any is left. `child` is 0 once it has ended, and only its status counts. */
static bool reap(struct session *session, pid_t *child)
{
	const pid_t wanted = session->seconds > 0 ? -1 : *child;
	struct rusage usage;
	int status = 0;
	pid_t ended = 0;

	while ((ended = wait4(wanted, &status, WNOHANG, &usage)) > 0) {
		session->cpu_time.user += seconds_of(usage.ru_utime);
		session->cpu_time.kernel += seconds_of(usage.ru_stime);
		if (ended == *child) {
			session->command_status = status;
			*child = 0;
		}
	}
	return ended == 0;
}

static void watch_command(struct session *session, pid_t child, const sigset_t *mask)
{
	int64_t deadline = deadline_of(session);

	for (int64_t pause = FIRST_PAUSE; reap(session, &child);
	     pause = 2 * pause < LONGEST_PAUSE ? 2 * pause : LONGEST_PAUSE) {
		if (!collect(session, pause, deadline, mask)) {
			end_command(session);
			deadline = clock_now(CLOCK_MONOTONIC) + TIME_TO_SHUT_DOWN;
		}
		if (signal_to_pass_on && child)
			kill(child, signal_to_pass_on);
		else if (is_interrupted && !child && !session->ending_signal)
			deadline = 0;
		signal_to_pass_on = 0;
	}
}

bool session_run(struct session *session, char *const *argv, struct error *error)
{
	int channel[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
		return FAIL(error, "cannot run %s: %s", argv[0], strerror(errno));

	AUTO(restore_signals) const struct signals earlier = catch_signals();
	/* A server that goes into the background then becomes our child, and is ended too. */
	prctl(PR_SET_CHILD_SUBREAPER, session->seconds > 0);

	const pid_t child = fork();
	if (child == 0) {
		restore_signals(&earlier);
		close(channel[0]);
		become_command(argv, channel[1]);
	}
	close(channel[1]);

	const bool started = child > 0 ? start_command(session, child, channel[0], argv[0], error)
				       : FAIL(error, "cannot run %s: %s", argv[0], strerror(errno));
	close(channel[0]);
	if (child > 0)
		watch_command(session, child, &earlier.mask);
	if (started && coverage_is_wide(&session->coverage))
		coverage_measure(&session->coverage, &session->cpu_time);
	finish(session);
	session->was_interrupted = is_interrupted;
	return started;
}

bool session_attach(struct session *session, struct error *error)
{
	AUTO(restore_signals) const struct signals earlier = catch_signals();
	struct coverage *coverage = &session->coverage;

	allow_many_descriptors();

	const bool attached =
		coverage_attach(coverage, &session->sampler, &session->profile, error);
	const int64_t deadline = deadline_of(session);
	while (attached && !is_interrupted && coverage_is_running(coverage) &&
	       collect(session, LONGEST_PAUSE, deadline, &earlier.mask)) {
		if (session->sampler.leaves_out_kernel)
			coverage_measure(coverage, &session->cpu_time);
	}
	finish(session);
	return attached;
}

double session_left_out_share(const struct session *session)
{
	const struct cpu_time time = session->cpu_time;

	if (!session->sampler.leaves_out_kernel)
		return profile_kernel_only_share(&session->profile);
	return time.kernel > 0 && time.user >= 0 ? 100 * time.kernel / (time.user + time.kernel)
						 : 0;
}

void session_clear(struct session *session)
{
	sampler_close(&session->sampler);
	records_clear(&session->records);
	coverage_clear(&session->coverage);
	profile_clear(&session->profile);
}
