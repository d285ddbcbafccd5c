/* Wide atomics and thread-local storage, for which the driver adds libraries of its own. */
#include <stdio.h>

static _Atomic __int128 wide;
static _Thread_local int calls;

int main(void)
{
	calls++;
	return printf("%d\n", (int)(wide += 41) + calls) < 0;
}
