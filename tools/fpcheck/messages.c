#include "messages.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "report/escape.h"

enum exit_status complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *message = text_vformat(format, arguments);
	va_end(arguments);
	fflush(stdout);
	fputs("fpcheck: error: ", stderr);
	escape_text(stderr, message);
	putc('\n', stderr);
	return EXIT_NOT_CHECKED;
}

enum exit_status complain_of_option(int refusal, char *const *argv)
{
	if (refusal == ':')
		return complain("option '%s' needs a value", argv[optind - 1]);
	if (optopt != 0 && !text_starts_with(argv[optind - 1], "--"))
		return complain("unknown option '-%c'; see fpcheck --help", optopt);
	return complain("unknown option '%s'; see fpcheck --help", argv[optind - 1]);
}

enum exit_status print_help(void)
{
	fputs("Usage: fpcheck [scan] [OPTION]... FILE...\n"
	      "       fpcheck explain FILE SYMBOL\n"
	      "\n"
	      "Proves that each function keeps the stack walkable by frame pointers.\n"
	      "A FILE is an ELF executable, shared library, object or static archive\n"
	      "for x86-64, AArch64 or riscv64.\n"
	      "\n"
	      "  --all            list every function, not only violations and unknowns\n"
	      "  --format=FORMAT  text (the default) or json\n"
	      "  --help           show this help\n"
	      "  --version        show the version\n"
	      "\n"
	      "explain shows the path to the instruction at fault. SYMBOL is a function's\n"
	      "name, or an address in it such as 0x1a40.\n"
	      "\n"
	      "Exit status: 0 no violation, 1 violations, 2 could not check.\n",
	      stdout);
	return EXIT_CLEAN;
}

enum exit_status print_version(void)
{
	puts("fpcheck " FPCC_VERSION);
	return EXIT_CLEAN;
}
