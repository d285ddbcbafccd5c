/* A compiler that costs nothing, so that what is in front of it can be measured. It does link. */
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static char real_compiler[] = "/usr/bin/gcc";

	for (int i = 1; i < argc; i++) {
		if (strcmp(argv[i], "-c") == 0)
			return 0;
	}
	argv[0] = real_compiler;
	execv(real_compiler, argv);
	return 127;
}
