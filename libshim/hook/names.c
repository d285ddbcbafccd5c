#include "hook/names.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A test holds these to the descriptors in wrappers/tools, which the hook cannot link. */
static const char *const *const c_compilers =
	NAMES("cc", "c89", "c99", "f77", "f95", "gcc", "xgcc", "gfortran", "gdc", "gnatgcc", "gm2",
	      "gcobol", "clang", "c++", "g++", "xg++", "clang++");
static const char *const *const other_tools =
	NAMES("ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold", "gold", "strip", "rustc", "zig",
	      "ccache", "sccache", "distcc", "icecc");

static const char *const *const wrappers =
	NAMES("fpcc", "fpcc-launch", "fpc++", "fpld", "fprustc", "fpenv");

/* Bazel's server outlives the build, and only a compiler's path can make it build again. */
static const char *const *const hosts =
	NAMES("qemu-*", "valgrind*", "proot", "gdb", "gdb-*", "lldb*", "ldd", "ld.so*", "ld64.so*",
	      "ld-linux*", "ld-musl-*", "bazel*");

/* A name that ends in a star stands for all that start with the rest. */
static bool is_among(struct span name, const char *const *names)
{
	for (; *names; names++) {
		size_t same = 0;

		while (same < name.length && (*names)[same] == name.start[same])
			same++;
		if ((*names)[same] == '*' || (same == name.length && !(*names)[same]))
			return true;
	}
	return false;
}

/* Any other prefix is of a target that gets no flags, or of a program that is no compiler. */
static bool is_wrapped_prefix(struct span prefix)
{
	if (is_among(prefix, NAMES("", "musl-", "llvm-", "eu-")))
		return true;
	while (prefix.length && !span_starts_with(prefix, "-linux-"))
		prefix = span_from(prefix, 1);
	return prefix.length != 0;
}

enum name_kind hook_name_kind(struct span name)
{
	if (is_among(name, wrappers))
		return NAME_WRAPPER;
	if (is_among(name, hosts))
		return NAME_HOST;

	/* The name is a prefix, a stem and a version, as in aarch64-linux-gnu-gcc-12. */
	size_t version = name.length;
	while (version > 0 && is_one_of(name.start[version - 1], "-.0123456789"))
		version--;

	size_t start = version;
	while (start > 0 && name.start[start - 1] != '-')
		start--;
	if (!is_wrapped_prefix((struct span){ name.start, start }))
		return NAME_PLAIN;

	/* Some stems end in digits. */
	for (size_t end = version; end <= name.length; end++) {
		const struct span stem = { name.start + start, end - start };

		/* A single digit is no version: cc1, f951 and go1 are parts of GCC. */
		if (end + 1 == name.length)
			continue;
		if (is_among(stem, c_compilers))
			return NAME_C_COMPILER;
		if (is_among(stem, other_tools) || (start == 0 && is_among(stem, NAMES("go"))))
			return NAME_OTHER_TOOL;
	}
	return NAME_PLAIN;
}
