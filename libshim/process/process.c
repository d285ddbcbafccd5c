#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static const int awaited_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
				       SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD };

/* The signal mask belongs to the process, and so does this record of it. */
static unsigned hold_depth;
static sigset_t inherited_mask;
static bool was_interrupted;

/* Item for item, from process_redirect(). */
static struct strlist redirected_names;
static struct strlist redirected_files;

struct child {
	const struct strlist *argv;
	const struct capture *capture; /* NULL if it runs in our place */
	char *const *environment;
	int output;
	int status;
};

static sigset_t awaited_set(void)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(awaited_signals); i++)
		sigaddset(&set, awaited_signals[i]);
	return set;
}

void process_hold_signals(void)
{
	const sigset_t set = awaited_set();

	if (hold_depth++ == 0)
		sigprocmask(SIG_BLOCK, &set, &inherited_mask);
}

void process_release_signals(void)
{
	if (--hold_depth == 0)
		sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

static bool fail_to_run(const struct strlist *argv, int cause, struct error *error)
{
	return FAIL(error, "cannot run %s: %s", argv->items[0], strerror(cause));
}

void process_redirect(const char *name, const char *file)
{
	strlist_add(&redirected_names, name);
	strlist_add(&redirected_files, file);
}

static void execute(const struct strlist *argv, char *const *environment)
{
	const char *file = argv->items[0];

	for (size_t i = 0; i < redirected_names.count; i++) {
		if (text_equal(argv->items[0], redirected_names.items[i]))
			file = redirected_files.items[i];
	}
	execvpe(file, argv->items, environment);
}

bool process_exec(const struct strlist *argv, struct error *error)
{
	execute(argv, environ);
	return fail_to_run(argv, errno, error);
}

static bool redirect(const struct capture *capture, int output)
{
	/* Copied out of the way first: if we were started without 0, 1 or 2, they may be those. */
	const int null = fcntl(open("/dev/null", O_RDWR | O_CLOEXEC), F_DUPFD_CLOEXEC, 3);
	const int input = fcntl(capture->input ? capture->input : null, F_DUPFD_CLOEXEC, 3);
	const int out = fcntl(output, F_DUPFD_CLOEXEC, 3);

	return dup2(input, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
	       dup2(capture->with_stderr ? out : null, STDERR_FILENO) >= 0;
}

/* It runs in our memory, and so must not change any. */
static _Noreturn void become(const struct child *child, const struct sigaction *on_child,
			     int failure_pipe)
{
	/* SIGKILL cannot be forwarded by hand. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigaction(SIGCHLD, on_child, NULL);
	sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
	if (!child->capture || redirect(child->capture, child->output))
		execute(child->argv, child->environment);

	const int cause = errno;
	file_write_all(failure_pipe, &cause, sizeof(cause));
	_exit(127);
}

/* After fork(), each page that we write would cost a fault. posix_spawn() cannot do the prctl(). */
static pid_t start(const struct child *child, const struct sigaction *on_child, int failure_pipe)
{
	/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
	const pid_t pid = vfork();

	if (pid == 0)
		become(child, on_child, failure_pipe);
	/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
	return pid;
}

static void await(struct child *child, pid_t pid)
{
	const sigset_t set = awaited_set();
	int received = 0;

	while (waitpid(pid, &child->status, WNOHANG) == 0) {
		const int number = sigwaitinfo(&set, NULL);

		if (number > 0 && number != SIGCHLD) {
			kill(pid, number);
			received = number;
			was_interrupted = true;
		}
	}
	/* The real tool decides what a signal means. A helper does not decide for us. */
	if (received && child->capture)
		raise(received);
}

bool process_was_interrupted(void)
{
	return was_interrupted;
}

static bool run_child(struct child *child, struct error *error)
{
	const struct sigaction by_default = { .sa_handler = SIG_DFL };
	struct sigaction on_child;
	int failure_pipe[2];
	int cause = 0;

	if (pipe2(failure_pipe, O_CLOEXEC) != 0)
		return fail_to_run(child->argv, errno, error);
	process_hold_signals();
	/* If our parent ignores SIGCHLD, the kernel would throw the exit status away. */
	sigaction(SIGCHLD, &by_default, &on_child);

	const pid_t pid = start(child, &on_child, failure_pipe[1]);
	if (pid < 0)
		cause = errno;
	close(failure_pipe[1]);
	if (pid > 0) {
		if (read(failure_pipe[0], &cause, sizeof(cause)) != sizeof(cause))
			cause = 0;
		await(child, pid);
	}
	close(failure_pipe[0]);
	sigaction(SIGCHLD, &on_child, NULL);
	process_release_signals();
	return cause == 0 || fail_to_run(child->argv, cause, error);
}

bool process_run(const struct strlist *argv, int *status, struct error *error)
{
	struct child child = { .argv = argv, .environment = environ };
	const bool started = run_child(&child, error);

	*status = child.status;
	return started;
}

int process_end_like(int status)
{
	/* Our core file would only overwrite the program's. */
	const struct rlimit no_core = { 0, 0 };
	sigset_t set;

	if (!WIFSIGNALED(status))
		return WEXITSTATUS(status);

	const int number = WTERMSIG(status);
	setrlimit(RLIMIT_CORE, &no_core);
	signal(number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(number);
	return 128 + number;
}

static const char *last_line(char *text)
{
	size_t length = strlen(text);

	while (length > 0 && text[length - 1] == '\n')
		text[--length] = '\0';

	const char *newline = strrchr(text, '\n');
	return newline ? newline + 1 : text;
}

static struct strlist environment_for(const struct capture *capture)
{
	struct strlist environment = { 0 };
	const char *own = capture->assignment ? capture->assignment : "LC_ALL=";

	strlist_add(&environment, "LC_ALL=C");
	if (capture->assignment)
		strlist_add(&environment, own);
	for (char *const *assignment = environ; *assignment; assignment++) {
		if (!text_starts_with(*assignment, "LC_ALL=") &&
		    strncmp(*assignment, own, strcspn(own, "=") + 1) != 0)
			strlist_add(&environment, *assignment);
	}
	return environment;
}

char *process_capture(const struct strlist *argv, struct capture capture, struct error *error)
{
	/* A file and not a pipe, so that neither side ever waits for the other. */
	AUTO_CLOSE const int output = file_in_memory(NULL, 0);
	AUTO(strlist_clear) struct strlist environment = environment_for(&capture);
	struct child child = { .argv = argv,
			       .capture = &capture,
			       .environment = environment.items,
			       .output = output };
	size_t size;

	if (output < 0 ? !fail_to_run(argv, errno, error) : !run_child(&child, error))
		return NULL;

	char *text = lseek(output, 0, SEEK_SET) == 0 ? file_read_all(output, &size) : NULL;
	if (text && (child.status == 0 || (capture.any_status && text[0])))
		return text;
	error_set(error, "%s failed%s%s", argv->items[0], text && text[0] ? ": " : "",
		  text ? last_line(text) : "");
	free(text);
	return NULL;
}
