/*
 * What the wrapper needs of glibc and musl lacks. The names with underscores are not our choice,
 * and clang-tidy 14 overlooks va_start() in all but the first file that it is given.
 */
/* NOLINTBEGIN(bugprone-reserved-identifier,clang-analyzer-valist.Uninitialized) */
#include <alloca.h>
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The system's elfutils was compiled for glibc, and calls these. */
__attribute__((format(printf, 4, 5))) int __sprintf_chk(char *text, int level, size_t room,
							const char *format, ...);
__attribute__((format(printf, 3, 4))) void error(int status, int cause, const char *format, ...);

/* For the linker's --wrap. */
int __real_execvpe(const char *file, char *const *argv, char *const *environment);
int __wrap_execvpe(char *file, char *const *argv, char *const *environment);

int __sprintf_chk(char *text, int level, size_t room, const char *format, ...)
{
	va_list arguments;

	(void)level;
	va_start(arguments, format);
	const int length = vsnprintf(text, room < INT_MAX ? room : INT_MAX, format, arguments);
	va_end(arguments);
	if (length < 0 || (size_t)length >= room)
		abort();
	return length;
}

void error(int status, int cause, const char *format, ...)
{
	va_list arguments;

	errno = cause;
	va_start(arguments, format);
	if (cause)
		vwarn(format, arguments);
	else
		vwarnx(format, arguments);
	va_end(arguments);
	if (status)
		exit(status);
}

/* A file with no #! line is a shell script. After vfork(), only the stack may be used. */
int __wrap_execvpe(char *file, char *const *argv, char *const *environment)
{
	static char shell[] = "/bin/sh";
	size_t count = 0;

	__real_execvpe(file, argv, environment);
	if (errno != ENOEXEC || !strchr(file, '/'))
		return -1;
	while (argv[count])
		count++;

	char **words = alloca((count + 2) * sizeof(*words));
	words[0] = shell;
	words[1] = file;
	memcpy(words + 2, argv + 1, count * sizeof(*words));
	return execve(shell, words, environment);
}
/* NOLINTEND(bugprone-reserved-identifier,clang-analyzer-valist.Uninitialized) */
