/* The input that a function came from, and the class that this gives it. */
#pragma once

#include "argv/cc_command.h"
#include "base/memory.h"
#include "config/settings.h"
#include "origin/exempt_mark.h"
#include "origin/place.h"

/* What made an object, as far as the object as a whole shows it. */
enum maker {
	MAKER_COMPILER,       /* the object may hold assembly all the same */
	MAKER_UNMARKED,       /* an assembler, or a compiler whose marks were stripped */
	MAKER_SELF_CONTAINED, /* unmarked, and it calls nothing outside, as is usual for assembly */
	MAKER_ASSEMBLER,
};

/* Says which wrapper would rebuild it, and which caches may hold it. */
enum language {
	LANGUAGE_C,
	LANGUAGE_CGO,
	LANGUAGE_RUST,
};

/* One that no wrapper stands in front of. */
struct other_compiler {
	const char *name;
	const char *flag; /* that keeps frames; without one, its code counts as assembly */
};

struct origin {
	char *path;      /* an object or an archive; NULL if the object is gone */
	char *real_path; /* with symbolic links resolved */
	char *member;    /* of the archive */
	char *source;    /* of an object that is gone, if the link's own command translated it */
	char *file_name; /* of the source, by the object's own word; or NULL */
	struct exempt_marks marks;
	const char *description; /* for people, in place of a path and a source; or NULL */
	const struct other_compiler *compiler; /* or NULL */
	enum input_place place;
	enum maker maker;
	enum language language;
	bool is_temporary; /* it has another path in the next build */
	bool is_merged;    /* from several objects, by `ld -r` */
	bool has_fdes;
	bool may_lack_fdes; /* for compiled code, since `ld -r` merged sources that had none */
	bool has_lines;     /* for all that the compiler wrote */
};

/* What a function's own code and tables show, whichever object it came from. */
enum trait {
	TRAIT_HAND_WRITTEN = 1 << 0,    /* no compiler wrote the instruction at fault */
	TRAIT_COMPILERS_FRAME = 1 << 1, /* nothing in it speaks against a compiler's prologue */
	TRAIT_NO_FDE = 1 << 2,
	TRAIT_NO_TABLE = 1 << 3, /* the file has no FDE at all, so the link may have dropped them */
	TRAIT_LINES = 1 << 4,    /* a compiler's debug info has lines for it */
	TRAIT_NO_LINES = 1 << 5, /* the file has debug info, but none for it */
	TRAIT_ODD_ROWS = 1 << 6, /* usual in a C library's assembly, and rare in compiled code */
	TRAIT_USUAL_ROWS = 1 << 7, /* the other way round */
};

/* The objects that fit a function equally well. Copies of a function share one guess. */
struct guess {
	ARRAY_OF(const struct origin *) candidates;
	size_t number; /* its index in `struct origins` */
};

/* Exact with an origin alone; a guess with both; missing with neither. */
struct attribution {
	const struct origin *origin; /* of a guess, the likeliest candidate */
	const struct guess *guess;
	unsigned traits;
};

/* Origins and guesses are allocated one by one, so pointers to them last. */
struct origins {
	struct attribution *of; /* for each finding of a verification; NULL before any search */
	ARRAY_OF(struct origin *) all;
	ARRAY_OF(struct guess *) guesses;
};

/* Compiled C of the build, until more is known. `path` and `member` may be NULL. */
NEVER_NULL struct origin *origin_new(const char *path, const char *member);

/* Says that the command at hand made the object from that argument. */
void origin_set_source(struct origin *origin, const struct cc_argument *source);

/* Hands `origin` over, and returns it. */
NEVER_NULL struct origin *origins_take(struct origins *origins, struct origin *origin);
NEVER_NULL struct guess *origins_add_guess(struct origins *origins);
void origins_clear(struct origins *origins);

/* The class of a violation in a function with those traits, if it came from there. */
enum origin_class origin_class_of(const struct origin *origin, unsigned traits);

/* Whether a compiler made the frame of such a function, whatever assembly lies inside it. */
bool origin_compiled_frame(const struct origin *origin, unsigned traits);

/* Whether no flag makes the origin's compiler keep frames. */
bool origin_is_flagless(const struct origin *origin);
