/*
 * Walks its own stack by frame pointers through `middle`, and succeeds if that gives the true
 * return addresses. With -DMIDDLE it is only that function, to be compiled with other flags.
 */
#include <stdint.h>

struct stack {
	void *returns[3]; /* innermost first */
};

int middle(int (*next)(struct stack *), struct stack *truth);

#ifdef MIDDLE
int middle(int (*next)(struct stack *), struct stack *truth)
{
	truth->returns[1] = __builtin_return_address(0);
	return next(truth) + 1;
}
#else
static void *const *record_of(void *frame)
{
#ifdef __riscv
	return (void *const *)frame - 2;
#else
	return frame;
#endif
}

static __attribute__((noinline)) int walk(struct stack *truth)
{
	void *frame = __builtin_frame_address(0);

	truth->returns[0] = __builtin_return_address(0);
	for (int depth = 0; depth < 3; depth++) {
		const uintptr_t distance = (uintptr_t)truth + 4096 - (uintptr_t)frame;

		if (distance > 8192 || record_of(frame)[1] != truth->returns[depth])
			return 1;
		frame = record_of(frame)[0];
	}
	return 0;
}

int main(void)
{
	struct stack truth = { { 0, 0, __builtin_return_address(0) } };

	return middle(walk, &truth) - 1;
}
#endif
