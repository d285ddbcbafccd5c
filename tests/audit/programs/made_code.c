/* Spends CPU time in x86-64 code that it has put at 0x10000000, as a JIT compiler would. */
#include <string.h>
#include <sys/mman.h>
#include <time.h>

/* push %rbp; mov %rsp,%rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
static const char count_down[] = "\x55\x48\x89\xe5\x48\xff\xcf\x75\xfb\x5d\xc3";

int main(void)
{
	void *code =
		mmap((void *)0x10000000, sizeof(count_down), PROT_READ | PROT_WRITE | PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
	void (*function)(long) = NULL;

	if (code == MAP_FAILED)
		return 1;
	memcpy(code, count_down, sizeof(count_down));
	memcpy(&function, &code, sizeof(function));
	while (clock() < CLOCKS_PER_SEC / 10)
		function(3000000);
	return 0;
}
