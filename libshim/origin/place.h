/* Whose an input file is, by where it lies. */
#pragma once

#include "base/memory.h"
#include "base/strlist.h"

enum input_place {
	PLACE_BUILD,
	PLACE_SYSTEM,    /* a library directory of the system */
	PLACE_TOOLCHAIN, /* one of the compiler's own runtime files */
	PLACE_UNSEEN,    /* any of these */
};

/* What a link's command says of its directories. All have their symbolic links resolved. */
struct places {
	struct strlist toolchain_directories;
	struct strlist runtime_files; /* that the driver added by itself */
	char *sysroot;                /* or NULL */
	bool asked_driver;
};

/* With the symbolic links of its directory resolved, but not its own. The caller frees it. */
NEVER_NULL char *place_resolve(const char *path);

enum input_place place_of(const struct places *places, const char *path);
void places_clear(struct places *places);

/* Whether the base name is that of a part of the runtime which users also name themselves. */
bool place_is_runtime_name(const char *path);

bool place_is_system_directory(const char *directory);

/* With no compiler to ask, a toolchain's directory is known by the company its files keep. */
bool place_looks_like_toolchain(const char *directory);
