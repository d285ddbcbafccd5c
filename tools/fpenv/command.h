/* Starts the user's command, and stands in for it while it runs. */
#pragma once

/* Says why a program did not start, by errno, and returns the exit code for that. */
int command_fail(const char *name);

/* Becomes the command, under the hook's rules. Returns only on failure, with the exit code. */
int command_exec(char *const *words);

/*
 * Runs it as a child that gets our signals, and returns its status as waitpid() gives it. Of this
 * process's descriptors, only stderr is still open afterwards.
 */
int command_supervise(char *const *words);
