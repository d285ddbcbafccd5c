#include <stdio.h>

int print_number(int number)
{
	return printf("%d\n", number) > 0;
}
