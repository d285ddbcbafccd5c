#include "argv/cc_options.h"

#include <string.h>

#include "argv/target.h"
#include "base/path.h"
#include "base/text.h"

enum form {
	BARE = 1,       /* -c */
	JOINED = 2,     /* -Wl,x */
	SEPARATE = 4,   /* -Xlinker x */
	EQUALS = 8,     /* --output=x */
	QUALIFIED = 16, /* -Xarch_arm64 x */
	SHORT = JOINED | SEPARATE,
	LONG = EQUALS | SEPARATE,
};

/* The first match counts, so a name comes before any joined name that it starts with. */
static const struct cc_options {
	enum cc_role role;
	enum form form;
	const char *const *names;
} cc_options[] = {
	{ CC_DEFINE, SHORT, TEXTS("-D") },
	{ CC_OTHER, SHORT, TEXTS("-I", "-U") },
	{ CC_OTHER, BARE, TEXTS("--ansi", "-undef") },
	{ CC_STOP_AT_OBJECT, BARE, TEXTS("-c", "--compile") },
	{ CC_STOP_EARLIER, BARE,
	  TEXTS("-S", "-E", "-M", "-MM", "--driver-mode=cpp", "--assemble", "--preprocess",
		"--dependencies", "--user-dependencies", "--precompile", "--analyze", "-emit-ast",
		"--emit-static-lib") },
	{ CC_SYNTAX_ONLY, BARE, TEXTS("-fsyntax-only", "--syntax-only") },
	{ CC_NO_SYNTAX_ONLY, BARE, TEXTS("-fno-syntax-only", "--no-syntax-only") },
	{ CC_SIDE_OUTPUT, BARE,
	  TEXTS("-MD", "-MMD", "-MP", "--write-dependencies", "--write-user-dependencies") },
	{ CC_SIDE_OUTPUT, BARE | EQUALS, TEXTS("-save-temps", "--save-temps") },
	{ CC_SIDE_OUTPUT, SHORT, TEXTS("-MF", "-MT", "-MQ", "-MJ") },
	{ CC_SIDE_OUTPUT, LONG,
	  TEXTS("-dumpbase", "-dumpbase-ext", "-dumpdir", "--dumpbase", "--dumpbase-ext",
		"--dumpdir", "-aux-info", "--serialize-diagnostics", "-serialize-diagnostics") },
	{ CC_OMITS_FRAMES, BARE,
	  TEXTS("-fomit-frame-pointer", "--omit-frame-pointer", "-momit-leaf-frame-pointer",
		"--machine-omit-leaf-frame-pointer", "-mno-backchain", "--machine-no-backchain") },
	{ CC_KEEPS_FRAMES, BARE,
	  TEXTS(FLAG_FRAME_POINTER, FLAG_LEAF_FRAME_POINTER, FLAG_BACK_CHAIN) },
	{ CC_MACHINE, LONG, TEXTS("--machine") },
	{ CC_LIST_TO_COMPILER, JOINED, TEXTS("-Wp,") },
	{ CC_TO_COMPILER, LONG, TEXTS("-Xclang", "-Xpreprocessor", "-Xarch_host") },
	{ CC_OTHER, QUALIFIED, TEXTS("-Xarch_", "-Xoffload-linker", "-Xopenmp-target") },
	{ CC_LIST_TO_LINKER, JOINED, TEXTS("-Wl,") },
	{ CC_TO_LINKER, LONG, TEXTS("-Xlinker", "--for-linker") },
	{ CC_WORD_SIZE, BARE, TEXTS("-m16", "-m32", "-m64") },
	{ CC_TARGET, LONG, TEXTS("--target", "-target") },
	{ CC_CONFIG, LONG, TEXTS("--config") },
	{ CC_CONFIG, EQUALS, TEXTS("--config-system-dir", "--config-user-dir") },
	{ CC_SPECS, LONG, TEXTS("-specs", "--specs") },
	{ CC_STACK_LAYOUT, BARE,
	  TEXTS("-mpacked-stack", "-mno-packed-stack", "-msoft-float", "-mhard-float") },
	{ CC_LTO, BARE | EQUALS, TEXTS("-flto", "--lto") },
	{ CC_NO_LTO, BARE, TEXTS("-fno-lto", "--no-lto") },
	{ CC_STRIP, BARE, TEXTS("-s") },
	{ CC_RELOCATABLE, BARE, TEXTS("-r") },
	{ CC_NO_START_FILES, BARE, TEXTS("-nostdlib", "-nostartfiles", "--no-standard-libraries") },
	{ CC_END_OF_OPTIONS, BARE, TEXTS("--") },
	{ CC_QUERY, BARE | EQUALS, TEXTS("--version", "--help", "-help", "--target-help", "-###") },
	{ CC_QUERY, JOINED, TEXTS("-print-", "--print-", "-dump", "-cc1", "-ccc-print-") },
	/* In these modes clang is another program, with other options. */
	{ CC_QUERY, BARE, TEXTS("--driver-mode=cl", "--driver-mode=dxc", "--driver-mode=flang") },
	{ CC_OUTPUT, LONG, TEXTS("--output") },
	{ CC_LANGUAGE, LONG, TEXTS("--language") },
	{ CC_DEFINE, LONG, TEXTS("--define-macro") },
	{ CC_DIRECTORY, LONG, TEXTS("--library-directory") },
	{ CC_OTHER, LONG,
	  TEXTS("-A", "-B", "-F", "-G", "-J", "-Tbss", "-Tdata", "-Ttext", "-Ttext-segment",
		"-Xanalyzer", "-Xassembler", "-Xcuda-fatbinary", "-Xcuda-ptxas", "-arch",
		"-ccc-gcc-name", "-ccc-install-dir", "-cxx-isystem", "-dependency-dot",
		"-dependency-file", "-e", "-fdebug-compilation-dir", "-fintrinsic-modules-path",
		"-fmodules-user-build-path", "-framework", "-gcc-toolchain", "-h", "-idirafter",
		"-iframework", "-imacros", "-imultiarch", "-imultilib", "-include", "-include-pch",
		"-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after", "-ivfsoverlay",
		"-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-meabi", "-mllvm",
		"-mthread-model", "-object-file-name", "-resource-dir", "-rpath",
		"-stdlib++-isystem", "-u", "-working-directory", "-wrapper", "-z", "--assert",
		"--entry", "--for-assembler", "--force-link", "--imacros", "--include",
		"--include-directory", "--include-directory-after", "--include-prefix",
		"--include-with-prefix", "--param", "--prefix", "--rtlib", "--std", "--stdlib",
		"--sysroot", "--undefine-macro", "--analyzer-output", "--dump", "--embed-directory",
		"--output-pch", "--include-with-prefix-after", "--include-with-prefix-before",
		"--vfsoverlay", "-Hd", "-Hf", "-R", "-Xf", "-arcmt-migrate-report-output", "-b",
		"-ccc-arcmt-migrate", "-ccc-objcmt-migrate", "-darwin-target-variant",
		"-darwin-target-variant-triple", "-dsym-dir",
		"-fexperimental-openacc-macro-override", "-filelist", "-ftrapv-handler",
		"-gen-cdb-fragment-path", "-hlsl-entry", "-iapinotes-modules",
		"-iframeworkwithsysroot", "-mmlir", "-module-dependency-dir", "-undefined",
		"-validator-version", "-vfsoverlay") },
	{ CC_OUTPUT, SHORT, TEXTS("-o") },
	{ CC_LANGUAGE, SHORT, TEXTS("-x") },
	{ CC_LIBRARY, SHORT, TEXTS("-l") },
	{ CC_DIRECTORY, SHORT, TEXTS("-L") },
	{ CC_SCRIPT, SHORT, TEXTS("-T") },
};

static const struct extensions {
	enum cc_role role;
	const char *const *names;
} extensions[] = {
	{ CC_OBJECT, TEXTS("o", "a", "so") },
	{ CC_SOURCE, TEXTS("c", "cc", "cpp", "cxx", "cp", "c++", "C", "CC", "CPP", "CXX", "i", "ii",
			   "m", "mm", "M", "mi", "mii", "cppm", "ccm", "cxxm", "c++m", "iim", "pcm",
			   "ll", "bc", "cu", "hip", "f", "for", "ftn", "fpp", "f90", "f95", "f03",
			   "f08", "F", "FOR", "FTN", "FPP", "F90", "F95", "F03", "F08", "d", "dd",
			   "di", "go", "adb", "ads", "mod", "cob", "cbl") },
	{ CC_HEADER, TEXTS("h", "hh", "hp", "hpp", "hxx", "h++", "H", "HPP", "tcc") },
	{ CC_ASSEMBLY, TEXTS("s", "S", "sx", "asm") },
};

/* gcc takes any start of a name with two dashes that only one of its options has. */
static struct cc_option classify_abbreviation(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(cc_options); i++) {
		const struct cc_options *row = &cc_options[i];

		for (const char *const *name = row->names; *name; name++) {
			if (text_starts_with(*name, word) && !strchr(*name, '='))
				return (struct cc_option){ row->role, "", row->form & SEPARATE };
		}
	}
	return (struct cc_option){ CC_OTHER, "", false };
}

struct cc_option cc_option_classify(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(cc_options); i++) {
		const struct cc_options *row = &cc_options[i];

		for (const char *const *name = row->names; *name; name++) {
			const char *rest = word[1] == (*name)[1] ? text_after(word, *name) : NULL;

			if (rest && (row->form & QUALIFIED))
				return (struct cc_option){ row->role, "", true };
			if (rest && !rest[0])
				return (struct cc_option){ row->role, "", row->form & SEPARATE };
			if (rest && (row->form & JOINED))
				return (struct cc_option){ row->role, rest, false };
			if (rest && (row->form & EQUALS) && rest[0] == '=')
				return (struct cc_option){ row->role, rest + 1, false };
		}
	}
	return text_starts_with(word, "--") ? classify_abbreviation(word)
					    : (struct cc_option){ CC_OTHER, "", false };
}

enum cc_role cc_input_classify(const char *path, const char *language)
{
	if (language && text_starts_with(language, "assembler"))
		return CC_ASSEMBLY;
	if (language)
		return strstr(language, "-header") ? CC_HEADER : CC_SOURCE;
	if (text_equal(path, "-"))
		return CC_SOURCE;

	const char *dot = strrchr(path_base(path), '.');
	for (size_t i = 0; dot && i < ARRAY_SIZE(extensions); i++) {
		if (text_is_any(dot + 1, extensions[i].names))
			return extensions[i].role;
	}
	return CC_OBJECT;
}

bool cc_internal_option_omits_frames(const char *word)
{
	const char *kept = text_after(word, "-mframe-pointer=");

	if (kept)
		return !text_equal(kept, "all");
	return word[0] == '-' && cc_option_classify(word).role == CC_OMITS_FRAMES;
}
