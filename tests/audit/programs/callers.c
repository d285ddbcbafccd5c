/* A leaf without a frame, and ways to reach it that the code does or does not tell apart. */
#define APART __attribute__((noinline, visibility("hidden")))

volatile int sink;

APART void leaf(void)
{
	for (int i = 0; i < 20000; i++)
		sink++;
}

APART void left(void)
{
	leaf();
	sink += 1;
}

APART void right(void)
{
	leaf();
	sink += 2;
}

APART void jumps_to_left(void)
{
	left();
}

APART void jumps_to_either(void)
{
	if (sink & 1)
		left();
	else
		right();
}

void (*volatile pointer)(void) = right;

APART void direct(void)
{
	left();
	sink++;
}

APART void by_tail_call(void)
{
	jumps_to_left();
	sink++;
}

APART void by_pointer(void)
{
	pointer();
	sink++;
}

APART void ambiguous(void)
{
	jumps_to_either();
	sink++;
}

int main(void)
{
	for (int i = 0; i < 1000; i++) {
		direct();
		by_tail_call();
		by_pointer();
		ambiguous();
	}
	return 0;
}
