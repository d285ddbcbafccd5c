#include "origin/place.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

static const char *const *const runtime_names = TEXTS(
	"crt*.o", "?crt1.o", "grcrt1.o", "clang_rt.*", "libclang_rt.*", "libc.a",
	"libc_nonshared.a", "libm.a", "libm-[0-9]*.a", "libmvec.a", "libmvec_nonshared.a",
	"libpthread.a", "libpthread_nonshared.a", "libdl.a", "librt.a", "libresolv.a", "libutil.a",
	"libanl.a", "libssp.a", "libssp_nonshared.a", "libgcc.a", "libgcc_eh.a", "libgcov.a",
	"libatomic.a", "libgomp.a", "libitm.a", "libquadmath.a", "libgfortran.a", "libstdc++*.a",
	"libsupc++.a", "libc++*.a", "libunwind.a", "lib[alt]san.a", "libubsan.a", "libhwasan.a",
	"lib*san_preinit.o", "libcompiler_rt.a", "libubsan_rt.a", "libzigc.a");

/*
 * The private directories of gcc and clang. Other compilers hand their runtime to a C driver as a
 * user would, so only its path tells.
 */
static const char *const *const runtime_paths =
	TEXTS("*/lib*/gcc*/*-linux*/[0-9]*/*", "*/lib*/clang/[0-9]*/lib*/*",
	      "*/lib*/rustlib/*/lib/*.rlib", "*/lib*/rustlib/*/lib/self-contained/*",
	      "*/ocaml/libasmrun*.a", "*/ocaml/libcamlrun*.a", "*/ocaml/libcamlstr*.a",
	      "*/ocaml/libunix*.a", "*/ocaml/libthreads*.a", "*/ocaml/libcomprmarsh.a",
	      "*/lib/ghc*/libHS*.a", "*/lib64/ghc*/libHS*.a", "*/tcc/libtcc1.a",
	      "*/lib*/libdruntime-ldc*.a", "*/lib*/libphobos2-ldc*.a", "*/lib*/libcudart_static.a",
	      "*/lib*/libcudadevrt.a", "*/lib*/libculibos.a");

static const char *const system_directories[] = {
	"/lib",           "/lib[36][24]",     "/usr/lib*",
	"/usr/local/lib", "/usr/local/lib64", "/usr/*-linux-*/lib*",
};

bool place_is_system_directory(const char *directory)
{
	for (size_t i = 0; i < ARRAY_SIZE(system_directories); i++) {
		if (fnmatch(system_directories[i], directory, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
			return true;
	}
	return false;
}

static bool holds(const char *directory, const char *name)
{
	AUTO_FREE char *path = path_join(directory, name);

	return access(path, F_OK) == 0;
}

bool place_looks_like_toolchain(const char *directory)
{
	return place_is_system_directory(directory) || strstr(directory, "/lib/clang/") ||
	       (holds(directory, "crt1.o") && holds(directory, "libc.a")) ||
	       (holds(directory, "crtbegin.o") && holds(directory, "libgcc.a"));
}

bool place_is_runtime_name(const char *path)
{
	return text_matches_any(path_base(path), runtime_names);
}

char *place_resolve(const char *path)
{
	AUTO_FREE char *as_given = path_directory(path);
	AUTO_FREE char *directory = path_resolve(as_given);

	return path_join(directory, path_base(path));
}

enum input_place place_of(const struct places *places, const char *path)
{
	AUTO_FREE char *resolved = place_resolve(path);
	AUTO_FREE char *directory = path_directory(resolved);
	const bool is_searched = strlist_contains(&places->toolchain_directories, directory);
	const char *in_sysroot = places->sysroot ? text_after(directory, places->sysroot) : NULL;

	/* Drivers reach the system's directories from their own, through "..". */
	if ((!strstr(path, "/../") && text_matches_any(path, runtime_paths)) ||
	    text_matches_any(resolved, runtime_paths) ||
	    strlist_contains(&places->runtime_files, resolved))
		return PLACE_TOOLCHAIN;
	if (place_is_runtime_name(path) &&
	    (places->asked_driver ? is_searched : place_looks_like_toolchain(directory)))
		return PLACE_TOOLCHAIN;
	if (is_searched || place_is_system_directory(directory) ||
	    (in_sysroot && place_is_system_directory(in_sysroot)))
		return PLACE_SYSTEM;
	return PLACE_BUILD;
}

void places_clear(struct places *places)
{
	strlist_clear(&places->toolchain_directories);
	strlist_clear(&places->runtime_files);
	text_replace(&places->sysroot, NULL);
}
