/* The input that a function came from, and the class that this gives it. */
#pragma once

#include "base/memory.h"
#include "config/settings.h"
#include "origin/place.h"

/* What an object was made of, as far as the object as a whole shows it. */
enum material {
	MATERIAL_COMPILED, /* it may hold assembly all the same */
	MATERIAL_UNMARKED, /* assembly, or compiled code whose marks were stripped */
	MATERIAL_ASSEMBLY,
};

/* Says which wrapper would rebuild it, and which caches may hold it. */
enum language {
	LANGUAGE_C,
	LANGUAGE_CGO,
	LANGUAGE_RUST,
};

struct origin {
	char *path;      /* an object or an archive; NULL if the object is gone */
	char *real_path; /* with symbolic links resolved */
	char *member;    /* of the archive */
	char *source;    /* of an object that is gone, if the link's own command translated it */
	char *mark;      /* the exemption that it was compiled under */
	const char *description;       /* for people, in place of a path and a source; or NULL */
	const char *flagless_compiler; /* its maker, if no flag makes that keep frames; or NULL */
	enum input_place place;
	enum material material;
	enum language language;
	bool is_temporary; /* it has another path in the next build */
	bool has_fdes;
	bool may_lack_fdes; /* for compiled code: fewer of its merged sources have them than it
			       names */
	bool has_lines;     /* for all that the compiler wrote */
	bool calls_out;     /* to a function of another object; set only if it is unmarked */
	bool is_merged;     /* from several objects, by `ld -r` */
	struct strlist assembly_names; /* sorted: a merged object's functions from assembly files */
};

/* What a function's own code and tables show, whichever object it came from. */
enum sign {
	SIGN_ASSEMBLY = 1 << 0, /* no compiler wrote the instruction at fault */
	SIGN_NO_FDE = 1 << 1,
	SIGN_LINES = 1 << 2,          /* a compiler's debug info has lines for it */
	SIGN_NO_LINES = 1 << 3,       /* the file has debug info, but none for it */
	SIGN_COMPILER_SAVES = 1 << 4, /* it saves registers in the order of gcc and LLVM */
	SIGN_OTHER_HABITS = 1 << 5,   /* it saves or calls as people do, and compilers seldom */
	SIGN_NO_TABLE = 1 << 6, /* the file has no FDE at all, so the link may have dropped them */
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
	unsigned signs;
};

/* Origins and guesses are allocated one by one, so pointers to them last. */
struct origins {
	struct attribution *of; /* for each finding of a verification; NULL before any search */
	ARRAY_OF(struct origin *) all;
	ARRAY_OF(struct guess *) guesses;
};

/* Compiled C of the build, until more is known. `path` and `member` may be NULL. */
NEVER_NULL struct origin *origin_new(const char *path, const char *member);

/* Hands `origin` over, and returns it. */
NEVER_NULL struct origin *origins_take(struct origins *origins, struct origin *origin);
NEVER_NULL struct guess *origins_add_guess(struct origins *origins);
void origins_clear(struct origins *origins);

/* The class of a violation in the function `name`, which may be NULL, if it came from there. */
enum origin_class origin_class_of(const struct origin *origin, unsigned signs, const char *name);
