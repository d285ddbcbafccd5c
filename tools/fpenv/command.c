#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/program.h"
#include "hook/start.h"

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NO_COMMAND = 127,
};

int command_fail(const char *name)
{
	const int cause = errno;
	AUTO_FREE char *message = text_format("cannot run '%s': %s", name, strerror(cause));

	program_complain(message);
	return cause == ENOENT ? EXIT_NO_COMMAND : EXIT_CANNOT_RUN;
}

static int call_exec(const struct start *start)
{
	return execvpe(start->file, start->argv, start->environment);
}

int command_exec(char *const *words)
{
	hook_start(&(struct start){ words[0], true, words, environ, call_exec, NULL }, NULL);
	return command_fail(words[0]);
}

/* Whoever is at the other end of a pipe must see when the command closes it. */
static void give_up_descriptors(void)
{
	const int null = open("/dev/null", O_RDWR);

	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
	syscall(SYS_close_range, STDERR_FILENO + 1, UINT_MAX, 0);
}

static bool is_stop(int number)
{
	return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static bool is_from_terminal(const siginfo_t *signal)
{
	const int number = signal->si_signo;

	return signal->si_code == SI_KERNEL &&
	       (number == SIGINT || number == SIGQUIT || number == SIGWINCH || is_stop(number));
}

/* The terminal signals our whole process group, but a command such as `timeout` leaves that. */
static void forward(const siginfo_t *signal, pid_t command)
{
	const pid_t group = getpgid(command);

	if (group == command && (is_from_terminal(signal) || signal->si_signo == SIGCONT))
		kill(-group, signal->si_signo);
	else if (!is_from_terminal(signal) && signal->si_pid != command)
		kill(command, signal->si_signo);
}

static void stop_with(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	sigprocmask(SIG_BLOCK, &set, NULL);
}

static bool has_terminal(pid_t command)
{
	AUTO_CLOSE const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	return tcgetpgrp(terminal) == getpgid(command);
}

/* Returns whether the command has news. As a container's first process, we also reap orphans. */
static bool reap(pid_t command, int *status)
{
	bool has_news = false;
	int news;

	for (pid_t child; (child = waitpid(-1, &news, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
		has_news |= child == command;
		*status = child == command ? news : *status;
	}
	return has_news;
}

/*
 * We stop with the command only if we were asked to, or if a shell has to take the terminal back.
 * Otherwise nobody would wake us.
 */
static int await(pid_t command, const sigset_t *signals)
{
	int asked_to_stop = 0;
	int status = 0;

	for (;;) {
		siginfo_t signal;
		const bool has_news = reap(command, &status);
		const bool is_stopped = WIFSTOPPED(status);

		if (has_news && !is_stopped && !WIFCONTINUED(status))
			return status;
		if (has_news && is_stopped && !asked_to_stop && has_terminal(command))
			asked_to_stop = SIGTSTP;
		if (is_stopped && asked_to_stop) {
			stop_with(asked_to_stop);
			asked_to_stop = 0;
		}
		if (sigwaitinfo(signals, &signal) < 0 || signal.si_signo == SIGCHLD)
			continue;
		if (is_stop(signal.si_signo) || signal.si_signo == SIGCONT)
			asked_to_stop = signal.si_signo == SIGCONT ? 0 : signal.si_signo;
		forward(&signal, command);
	}
}

int command_supervise(char *const *words)
{
	const struct sigaction by_default = { .sa_handler = SIG_DFL };
	struct sigaction on_child;
	sigset_t signals;
	sigset_t inherited;

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, &inherited);
	/* If our parent ignores SIGCHLD, the kernel would throw the exit status away. */
	sigaction(SIGCHLD, &by_default, &on_child);

	const pid_t command = fork();
	if (command < 0)
		return W_EXITCODE(command_fail(words[0]), 0);
	if (command == 0) {
		/* SIGKILL cannot be forwarded by hand. */
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		sigaction(SIGCHLD, &on_child, NULL);
		sigprocmask(SIG_SETMASK, &inherited, NULL);
		_exit(command_exec(words));
	}
	give_up_descriptors();

	const int status = await(command, &signals);
	/* What is still pending was meant for the command, which has given its answer. */
	while (sigtimedwait(&signals, NULL, &(struct timespec){ 0 }) > 0)
		continue;
	sigaddset(&inherited, SIGPIPE);
	sigprocmask(SIG_SETMASK, &inherited, NULL);
	return status;
}
