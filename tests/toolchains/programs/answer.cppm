export module answer;
extern "C" int printf(const char *, ...);

export int say(int number)
{
	return printf("%d\n", number) < 0;
}
