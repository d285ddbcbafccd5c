// It needs no GPU, since the kernel is never started.
#include <stdio.h>

__global__ void store(int *place) { *place = 1; }

int main(int count, char **)
{
	if (count > 5)
		store<<<1, 1>>>(nullptr);
	return puts("42") < 0;
}
