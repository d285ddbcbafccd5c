/* C that makes compilers leave the usual shape of a function. It is only compiled. */
#include <stdlib.h>

extern void use(void *pointer);
static _Thread_local int first;
_Thread_local int second;

int sum_thread_locals(void)
{
	return first++ + second;
}

int return_early(int skip)
{
	if (skip)
		return 0;
	use(&first);
	return second + 1;
}

int large_frame(int index)
{
	char bytes[100000];

	use(bytes);
	return bytes[index];
}

int large_leaf(int index)
{
	volatile char bytes[70000];

	bytes[index] = 1;
	return bytes[index / 2];
}

int realigned(int size)
{
	_Alignas(128) char aligned[200];
	char variable[size];

	use(aligned);
	use(variable);
	return aligned[size];
}

int grows_in_a_loop(int count)
{
	int sum = 0;

	for (int size = 1; size < count; size++) {
		char bytes[size];

		use(bytes);
		sum += bytes[0];
	}
	return sum;
}

void *own_frame(void)
{
	use(__builtin_return_address(0));
	return __builtin_frame_address(0);
}

int computed_goto(int index)
{
	static void *const labels[] = { &&leave, &&call, &&fail };

	goto *labels[index];
leave:
	return 1;
call:
	use(NULL);
	return 2;
fail:
	abort();
}

int switch_with_exits(int choice)
{
	switch (choice) {
	case 0:
		abort();
	case 1:
		return 4;
	case 2:
		use(NULL);
		return 7;
	case 3:
		exit(1);
	case 4:
		return choice * first;
	case 5:
		use(&second);
		use(NULL);
		return 3;
	case 6:
		__builtin_trap();
	default:
		__builtin_unreachable();
	}
}

#if defined(__x86_64__) || !defined(__clang__)
static void *jump_buffer[5];

void jump_back(void)
{
	__builtin_longjmp(jump_buffer, 1);
}

int expect_a_jump(void)
{
	if (__builtin_setjmp(jump_buffer)) {
		use(NULL);
		return 1;
	}
	use(jump_buffer);
	return 0;
}
#endif
