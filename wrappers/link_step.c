#include "link_step.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "link_check.h"
#include "link_guard.h"
#include "link_pipes.h"
#include "link_probe.h"
#include "messages.h"
#include "report/link_report.h"
#include "report/terminal.h"

#define FOREIGN_CAUSE "its target is not Linux user space"

/* For the signal handler. */
static volatile sig_atomic_t crash_status;
static volatile sig_atomic_t is_silent;

/* A probe must answer as it would without fpcc. */
static bool enforces(const struct wrapper *wrapper)
{
	return config_mode(&wrapper->config) == MODE_ENFORCE && !wrapper->is_probe;
}

static void on_crash(int number)
{
	static const char message[] =
		"fpcc: error: the check after the link crashed; the output was kept, but is not "
		"verified. FPCC_MODE=inject skips the check\n";

	(void)number;
	if (!is_silent)
		file_write_all(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(crash_status);
}

static bool check_catching_crashes(struct wrapper *wrapper, const struct link *link,
				   struct link_check *check, struct error *error)
{
	static const int crashes[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT };
	const struct sigaction action = { .sa_handler = on_crash };
	struct sigaction earlier[ARRAY_SIZE(crashes)];

	crash_status = enforces(wrapper) ? EXIT_TROUBLE : EXIT_SUCCESS;
	is_silent = wrapper->is_probe;
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i], &action, &earlier[i]);

	const bool ok = link_check_run(check, link, &wrapper->config, error);
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i], &earlier[i], NULL);
	return ok;
}

/* Returns a note that says what became of the output, which the caller frees. */
static char *refuse(struct wrapper *wrapper, const char *output, bool is_wrong)
{
	/* The file that was made, also if the linker wrote it through a symbolic link. */
	AUTO_FREE char *file = path_resolve(output);

	wrapper->status = W_EXITCODE(EXIT_REFUSED, 0);
	if (unlink(file) != 0)
		return text_format("%s could not be removed: %s", output, strerror(errno));
	return text_format("%s was removed%s", output,
			   is_wrong || config_flag(&wrapper->config, SETTING_LOCKED)
				   ? ""
				   : "; FPCC_MODE=warn keeps it");
}

static void list_sources(const struct link *link, struct strlist *sources)
{
	if (link->source)
		strlist_add(sources, link->source->value);
	for (size_t i = 0; link->driver && i < link->driver->arguments.count; i++) {
		if (link->driver->arguments.items[i].role == CC_SOURCE)
			strlist_add(sources, link->driver->arguments.items[i].value);
	}
}

static void carry_out(struct wrapper *wrapper, const struct link *link,
		      const struct link_check *check, FILE *out)
{
	AUTO(strlist_clear) struct strlist last_notes = { 0 };
	AUTO(strlist_clear) struct strlist sources = { 0 };
	const struct link_report report = {
		.output = link->output,
		.file = check->search.file,
		.problems = &check->problems,
		.assessment = &check->assessment,
		.config = &wrapper->config,
		.sources = &sources,
		.last_notes = &last_notes,
		.is_stripped = verified_file_is_stripped(&check->output),
		.is_coloured = terminal_wants_colour(stderr, link->words),
	};

	list_sources(link, &sources);
	if (link->advice)
		strlist_add(&last_notes, link->advice);
	if (check->assessment.status == STATUS_FAIL)
		strlist_take(&last_notes,
			     refuse(wrapper, link->output, check->assessment.has_wrong_code));
	link_report_write(out, &report);
}

static void give_up(struct wrapper *wrapper, const char *output, const char *cause, FILE *out)
{
	AUTO_FREE char *message = text_format("cannot verify %s: %s", output, cause);

	wrapper_say(out, enforces(wrapper) ? "error" : "warning", message);
	if (enforces(wrapper)) {
		fputs("  note: the file was kept, and dated 1970 so that it is linked again\n",
		      out);
		wrapper->status = W_EXITCODE(EXIT_TROUBLE, 0);
	}
}

/* In one write, so that parallel jobs do not cut into it. */
static void deliver(const struct wrapper *wrapper, const char *report, size_t size)
{
	AUTO_CLOSE const int file =
		wrapper->report_path
			? open(wrapper->report_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
			       S_IRUSR | S_IWUSR)
			: -1;

	/* A reader that has gone must not change how the command ends. */
	const sighandler_t earlier = signal(SIGPIPE, SIG_IGN);
	file_write_all(file >= 0 ? file : STDERR_FILENO, report, size);
	signal(SIGPIPE, earlier);
}

static void write_log(struct wrapper *wrapper, const struct link_check *check, const char *failure)
{
	const struct image *image = check->output.image.arch_name ? &check->output.image : NULL;

	if (failure)
		wrapper_log_unjudged(wrapper, STATUS_ERROR, failure, image);
	else if (check->is_foreign)
		wrapper_log_unjudged(wrapper, STATUS_UNVERIFIED, FOREIGN_CAUSE, image);
	else
		wrapper_log_link(wrapper, &check->assessment, image);
}

/* Returns whether the output may count as finished. */
static bool verify(struct wrapper *wrapper, const struct link *link, struct link_check *check)
{
	AUTO(error_clear) struct error error = { 0 };
	AUTO_FREE char *report = NULL;
	size_t size = 0;
	const bool is_checked = check_catching_crashes(wrapper, link, check, &error);
	const bool has_passed = is_checked && check->assessment.status != STATUS_FAIL;

	/* Most objects pass, and for those neither the ancestors nor the log matter. */
	if (link->source && has_passed)
		return true;
	wrapper_note_ancestors(wrapper);

	FILE *out = memory_checked(open_memstream(&report, &size));
	if (!wrapper->is_probe && !is_checked)
		give_up(wrapper, link->output, error.message, out);
	else if (!wrapper->is_probe && check->assessment.severity != SEVERITY_IGNORE)
		carry_out(wrapper, link, check, out);
	fclose(out);
	write_log(wrapper, check, is_checked ? NULL : error.message);
	deliver(wrapper, report, size);
	return has_passed || wrapper->is_probe;
}

void wrapper_verify(struct wrapper *wrapper, const struct link *link)
{
	AUTO(link_check_clear) struct link_check check = { 0 };
	struct link_guard guard = { 0 };

	if (enforces(wrapper))
		link_guard_hold(&guard, link->output);
	link_guard_release(&guard, verify(wrapper, link, &check), false);
}

/* Zeroed if the file is so new that writing it again might not change its time. */
static struct stat status_before_link(const char *output)
{
	enum {
		COARSEST_TICK_SECONDS = 2,
	};
	struct timespec now;
	struct stat status;

	if (stat(output, &status) != 0 || clock_gettime(CLOCK_REALTIME_COARSE, &now) != 0)
		return (struct stat){ 0 };

	const struct timespec then = status.st_ctim;
	const time_t age = now.tv_sec - then.tv_sec;
	const bool is_this_tick = then.tv_nsec ? age == 0 && then.tv_nsec >= now.tv_nsec
					       : age >= 0 && age < COARSEST_TICK_SECONDS;
	return is_this_tick ? (struct stat){ 0 } : status;
}

/* Why there is nothing of this link's to judge, or NULL. */
static const char *why_not_made(const char *output, const struct stat *before)
{
	struct stat now;

	if (stat(output, &now) != 0)
		return errno == ENOENT ? "the link made no such file" : NULL;
	if (!S_ISREG(now.st_mode))
		return "it is not a regular file";
	if (now.st_ino == before->st_ino && now.st_ctim.tv_sec == before->st_ctim.tv_sec &&
	    now.st_ctim.tv_nsec == before->st_ctim.tv_nsec)
		return "the link did not write it";
	return NULL;
}

/* Cargo runs clippy-driver in rustc's place, and all that it links is build scripts and macros. */
static bool is_under_clippy(void)
{
	const char *driver = getenv("RUSTC_WORKSPACE_WRAPPER");

	return driver && getenv("CARGO_CRATE_NAME") &&
	       text_equal(path_base(driver), "clippy-driver");
}

bool wrapper_verifies(const struct wrapper *wrapper)
{
	const char *claimed = getenv(LINK_CLAIM_VARIABLE);

	if (claimed && (text_equal(claimed, LINK_ANY_OUTPUT) ||
			(wrapper->output && text_equal(claimed, wrapper->output))))
		return false;
	/* Only a log would show what the check of a probe found. */
	if (wrapper->is_probe && !config_text(&wrapper->config, SETTING_LOG)[0])
		return false;
	return config_mode(&wrapper->config) <= MODE_WARN && !is_under_clippy();
}

static bool run_and_verify(struct wrapper *wrapper, const struct rewrite *rewrite,
			   struct link *link, struct error *error)
{
	AUTO(strlist_clear) struct strlist tool = { 0 };
	AUTO(rewrite_clear) struct rewrite prepared = { 0 };
	/* Never cleared: the wrapper ends next, and the kernel frees it much faster than we can. */
	static struct link_check check;
	const struct stat before = status_before_link(link->output);
	struct link_guard guard = { 0 };

	strlist_add(&tool, wrapper->tool.path);
	if (wrapper->verb)
		strlist_add(&tool, wrapper->verb);
	link->method =
		wrapper->kind->link_method ? wrapper->kind->link_method : &link_method_linker;
	link->tool = (struct command){ &tool, RESPONSE_GNU, &wrapper->scratch };
	link->words = &rewrite->words;
	link->program = &wrapper->tool;
	link_pipes_copy(link->words, link->driver);
	if (!link->has_foreign_target && link->method->prepare &&
	    link->method->prepare(link, &prepared))
		rewrite = &prepared;
	if (enforces(wrapper))
		link_guard_watch(&guard, link->output);

	const bool has_run = wrapper_run(wrapper, rewrite, error);
	const char *cause = why_not_made(link->output, &before);
	bool has_passed = false;
	/* Also after a failure: a driver that was killed may leave a whole file behind. */
	if (!cause && enforces(wrapper))
		link_guard_hold(&guard, link->output);
	if (has_run && wrapper->status == 0 && cause)
		wrapper_log_unjudged(wrapper, STATUS_UNVERIFIED,
				     link->has_foreign_target ? FOREIGN_CAUSE : cause, NULL);
	else if (has_run && wrapper->status == 0)
		has_passed = verify(wrapper, link, &check);
	link_guard_release(&guard, has_passed,
			   WIFSIGNALED(wrapper->status) || process_was_interrupted());
	free(link->map_path);
	return has_run;
}

static bool run_link(struct wrapper *wrapper, const struct rewrite *rewrite, struct link link,
		     struct error *error)
{
	if (link.output && wrapper_verifies(wrapper))
		wrapper_note_ancestors(wrapper);

	/* A wrapper further down may lack what shows this to be a probe, or for another system. */
	const bool verifies = wrapper_verifies(wrapper);
	if (link.has_foreign_target)
		setenv(LINK_CLAIM_VARIABLE, LINK_ANY_OUTPUT, 1);
	else if (verifies || wrapper->is_probe)
		setenv(LINK_CLAIM_VARIABLE, wrapper->output, 1);
	return verifies && link.output ? run_and_verify(wrapper, rewrite, &link, error)
				       : wrapper_hand_over(wrapper, rewrite, error);
}

bool wrapper_link(struct wrapper *wrapper, const struct rewrite *rewrite, const char *output,
		  const struct cc_command *driver, struct error *error)
{
	return run_link(wrapper, rewrite, (struct link){ .output = output, .driver = driver },
			error);
}

bool wrapper_pass_foreign(struct wrapper *wrapper, const char *output,
			  const struct cc_command *driver, struct error *error)
{
	const struct rewrite unchanged = { .words = wrapper->expanded.words };

	return run_link(
		wrapper, &unchanged,
		(struct link){ .output = output, .driver = driver, .has_foreign_target = true },
		error);
}
