/* Preloaded, it puts the monotonic clock forward by an hour for each byte of the file `hours`. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are reserved */
int clock_gettime(clockid_t clock, struct timespec *time)
{
	const long result = syscall(SYS_clock_gettime, clock, time);
	struct stat hours;

	if (clock == CLOCK_MONOTONIC && stat("hours", &hours) == 0)
		time->tv_sec += hours.st_size * 3600;
	return (int)result;
}
