/* Wide atomics and thread-local storage, for which the driver adds libraries of its own. */
#include <stdio.h>

static _Atomic __int128 wide;
static _Thread_local int calls;

int main(void)
{
	calls++;
	wide += 41;

	const __int128 now = wide;
	return printf("%d\n", (int)now + calls) < 0;
}
