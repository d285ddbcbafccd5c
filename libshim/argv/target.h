/* Which flags give frames on a target. */
#pragma once

#include <stdbool.h>

#define FLAG_FRAME_POINTER "-fno-omit-frame-pointer"
#define FLAG_LEAF_FRAME_POINTER "-mno-omit-leaf-frame-pointer"
#define FLAG_BACK_CHAIN "-mbackchain"

struct target {
	bool is_linux; /* else it is none of our business */
	bool frame_pointer;
	bool leaf;
	bool leaf_if_accepted; /* the compiler decides; the caller asks it and sets `leaf` */
	bool back_chain;
	bool gcc_spares_leaves; /* that need no stack, whatever the flags */
	/* How LLVM's inline assembly names the frame register; or NULL. */
	const char *const *frame_constraints;
};

/* `word_size` is from -m16, -m32 or -m64, or 0. */
struct target target_for(const char *triplet, unsigned word_size);
