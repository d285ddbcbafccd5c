/* A little of everything for the witness to step through: recursion, a switch, callbacks. */
#include <setjmp.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static jmp_buf escape;
static volatile long sink;

static APART int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static APART long mix(const int *values, int count)
{
	long sums[12] = { 0 };

	/* More sums than there are registers to spare. */
	for (int i = 0; i < count; i++) {
#pragma GCC unroll 12
		for (int lane = 0; lane < 12; lane++)
			sums[lane] = sums[lane] * 3 + (values[i] ^ sums[(lane + 1) % 12]) % 7;
	}
	return sums[0] ^ sums[5] ^ sums[11];
}

/* NOLINTNEXTLINE(misc-no-recursion): a stack with one function many times is the point */
static APART long count_paths(int width, int height)
{
	if (width == 0 || height == 0)
		return 1;
	sink = width;
	return count_paths(width - 1, height) ^ (count_paths(width, height - 1) * 3);
}

static APART long perform(int operation, int *values, int count)
{
	switch (operation) {
	case 0:
		qsort(values, (size_t)count, sizeof(*values), compare);
		return values[0];
	case 1:
		return mix(values, count) + 1;
	case 2:
		return count_paths(3, count / 2);
	case 3:
		return count;
	case 4:
		return values[1] * 5L;
	default:
		longjmp(escape, 1);
	}
}

int main(int argc, char **argv)
{
	int values[] = { 5, 3, argc, 8, 1, argv[0][0] };

	if (setjmp(escape))
		return 0;
	for (int operation = 0;; operation++)
		sink = perform(operation, values, 6);
}
