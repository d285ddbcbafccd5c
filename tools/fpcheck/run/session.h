/* Samples a new command, or what is running, until it ends or the time is up. */
#pragma once

#include "perf/records.h"
#include "run/coverage.h"

/* Starts zeroed, but for what the first four ask for. */
struct session {
	struct sampler sampler;
	struct profile profile;
	struct coverage coverage;
	double seconds; /* 0 for no limit */
	struct records records;
	int command_status;       /* as from waitpid() */
	int ending_signal;        /* the last that the command was sent when time was up, or 0 */
	bool was_interrupted;     /* by SIGINT or SIGTERM */
	struct cpu_time cpu_time; /* measured only if the kernel is left out */
};

/* With a wide coverage, the command only says how long to sample. */
bool session_run(struct session *session, char *const *argv, struct error *error);
bool session_attach(struct session *session, struct error *error);

/* The percentage of the CPU time that was spent in the kernel and is in no stack. */
double session_left_out_share(const struct session *session);

void session_clear(struct session *session);
