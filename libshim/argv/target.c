#include "argv/target.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"

#define X86                                                                                        \
	{                                                                                          \
		.is_linux = true, .frame_pointer = true, .leaf = true, .gcc_spares_leaves = true,  \
		.frame_constraints = TEXTS("{rbp}", "{ebp}", "{bp}", "{bpl}")                      \
	}
#define AARCH64                                                                                    \
	{                                                                                          \
		.is_linux = true, .frame_pointer = true, .leaf = true,                             \
		.frame_constraints = TEXTS("{fp}", "{x29}", "{w29}")                               \
	}

/*
 * No row, no flags: PowerPC always keeps a back chain, and on 32-bit ARM the chain cannot be
 * walked while the flag breaks inline assembly.
 */
static const struct architecture {
	const char *glob;
	unsigned only_word_size;
	struct target target;
} architectures[] = {
	{ "*", 16, { .is_linux = false } },
	{ "x86_64*", 0, X86 },
	{ "amd64-*", 0, X86 },
	{ "i[3-7]86-*", 0, X86 },
	{ "a*64*", 32, { .is_linux = true } },
	{ "aarch64*", 0, AARCH64 },
	{ "arm64*", 0, AARCH64 },
	{ "arm*", 64, AARCH64 },
	{ "riscv*",
	  0,
	  { .is_linux = true,
	    .frame_pointer = true,
	    .leaf_if_accepted = true,
	    .frame_constraints = TEXTS("{x8}") } },
	{ "loongarch64*", 0, { .is_linux = true, .frame_pointer = true } },
	{ "s390*", 0, { .is_linux = true, .back_chain = true } },
	{ "wasm*", 0, { .is_linux = false } },
	{ "bpf*", 0, { .is_linux = false } },
};

/* For this machine's architecture with no system named, clang has the native gcc link. */
static bool is_host_without_system(const char *triplet)
{
	const size_t length = strcspn(triplet, "-");
	const char *const *no_system = TEXTS("", "-", "--", "-pc", "-unknown", "-*-unknown", "-gnu",
					     "-pc-gnu", "-unknown-gnu");

	return strncmp(triplet, FPCC_HOST, length) == 0 && length == strcspn(FPCC_HOST, "-") &&
	       text_matches_any(triplet + length, no_system);
}

struct target target_for(const char *triplet, unsigned word_size)
{
	/* `native` is zig's word for the machine that it runs on. */
	if (text_matches_any(triplet, TEXTS("native", "native-native*", "native-linux*")) ||
	    is_host_without_system(triplet))
		triplet = FPCC_HOST;
	if (!strstr(triplet, "-linux") && !strstr(triplet, "-native"))
		return (struct target){ .is_linux = false };
	for (size_t i = 0; i < ARRAY_SIZE(architectures); i++) {
		const struct architecture *row = &architectures[i];

		if ((!row->only_word_size || row->only_word_size == word_size) &&
		    fnmatch(row->glob, triplet, 0) == 0)
			return row->target;
	}
	return (struct target){ .is_linux = true };
}
