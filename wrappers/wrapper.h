/* One run of the wrapper. Functions that fail return false, and main() prints the error. */
#pragma once

#include "argv/response_file.h"
#include "argv/rewrite.h"
#include "config/config.h"
#include "process/process.h"
#include "process/scratch.h"
#include "tool.h"

/* Set by fprustc: the link that rustc will run as its linker, and the linker that it stands for. */
#define RUST_STAND_IN_VARIABLE "FPCC_RUST_STAND_IN"
#define RUST_LINKER_VARIABLE "FPCC_RUST_LINKER"

enum {
	EXIT_REFUSED = 1,
	EXIT_TROUBLE = 2,
	EXIT_NO_TOOL = 127,
};

struct wrapper {
	struct config config;
	const struct tool *kind;
	struct real_tool tool;
	struct strlist launch; /* any launchers, then the tool */
	const char *verb;      /* the last of `launch` if that is not the tool, as in `zig cc` */
	struct strlist typed;  /* the tool's arguments as they were given */
	struct expansion expanded;
	struct scratch scratch;
	const char *const *sframe_options; /* with which its assembler emits a table, or NULL */
	char *report_path; /* where rustc's link step leaves its report for fprustc, or NULL */
	char *output;      /* absolute, or NULL if the command does not name one */
	bool is_probe;
	bool knows_ancestors; /* they were searched for a `configure` script */
	int status;           /* how to end, as from waitpid() */
	int failure_code;     /* the exit code that goes with an error */
};

void wrapper_close(struct wrapper *wrapper);

/* Fills `expanded` from `typed`, reading any response files. */
bool wrapper_expand(struct wrapper *wrapper, struct error *error);

/* The file beside rustc's stand-in linker through which the report travels. Caller frees. */
char *wrapper_report_path(const char *stand_in);

/* Runs the tool, and sets `status`. */
bool wrapper_run(struct wrapper *wrapper, const struct rewrite *rewrite, struct error *error);

/* The same when nothing is left to do afterwards: it does not return if it can exec. */
bool wrapper_hand_over(struct wrapper *wrapper, const struct rewrite *rewrite, struct error *error);
bool wrapper_pass_through(struct wrapper *wrapper, struct error *error);
