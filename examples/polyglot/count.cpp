extern "C" int print_number(int number);

extern "C" int count_to(int last)
{
	int printed = 0;

	for (int number = 1; number <= last; number++)
		printed += print_number(number);
	return printed;
}
