#include "lint/kinds.h"

#include "base/path.h"
#include "base/text.h"
#include "lint/flag_names.h"
#include "lint/readers.h"

const struct file_kind file_kinds[] = {
	{ "dockerfile", TEXTS("Dockerfile*", "Containerfile*", "*.Dockerfile", "*.Containerfile"),
	  dockerfile_check, NULL },
	{ "make", TEXTS("Makefile*", "GNUmakefile*", "*.mk", "*.mak"), makefile_check, NULL },
	{ "cmake", TEXTS("CMakeLists.txt", "*.cmake"), cmake_check, NULL },
	{ "meson", TEXTS("meson.build"), meson_check, NULL },
	{ "zig", TEXTS("build.zig"), zig_check, NULL },
	{ "cargo", TEXTS("Cargo.toml"), cargo_manifest_check, NULL },
	{ "cargo-config", TEXTS("config.toml", "config"), cargo_config_check, ".cargo" },
	{ "cmake-presets", TEXTS("CMakePresets.json", "CMakeUserPresets.json"), search_check,
	  NULL },
	{ "python", TEXTS("setup.py", "setup.cfg", "pyproject.toml"), search_check, NULL },
	{ "autoconf", TEXTS("configure.ac", "configure.in", "acinclude.m4"), search_check, NULL },
	{ "gyp", TEXTS("*.gyp", "*.gypi"), search_check, NULL },
	{ "bazel", TEXTS("*bazelrc", "BUILD", "*.BUILD", "*.bazel", "*.bzl"), search_check, NULL },
	{ 0 },
};

/* Such as Makefile.PL, dockerfile.go and Dockerfile.5.md. */
static const char *const *const lookalikes = TEXTS(
	"*~", "*.bak", "*.bz2", "*.[ch]", "*.cc", "*.cpp", "*.diff", "*ignore", "*.go", "*.gz",
	"*.html", "*.java", "*.js", "*.json", "*.md", "*.o", "*.orig", "*.patch", "*.pl", "*.pm",
	"*.png", "*.py", "*.pyc", "*.rb", "*.rej", "*.rs", "*.rst", "*.sh", "*.svg", "*.swp",
	"*.ts", "*.vim", "*.xml", "*.xz", "*.yaml", "*.yml", "*file*.toml", "*file*.txt");

static bool has_path(const struct file_kind *kind, const char *path)
{
	const char *name = path_base(path);

	/* A script called build is not Bazel's BUILD. */
	if (!(kind->check == search_check ? text_matches_any(name, kind->names)
					  : matches_in_any_case(name, kind->names)))
		return false;
	if (!kind->directory)
		return true;

	AUTO_FREE char *working = path_working_directory();
	AUTO_FREE char *whole = path_absolute(working, path);
	AUTO_FREE char *directory = path_directory(whole);
	return text_equal(path_base(directory), kind->directory);
}

const struct file_kind *file_kind_of(const char *path)
{
	for (const struct file_kind *kind = file_kinds; kind->name; kind++) {
		if (has_path(kind, path) && (text_is_any(path_base(path), kind->names) ||
					     !matches_in_any_case(path_base(path), lookalikes)))
			return kind;
	}
	return NULL;
}

void file_kind_check(const struct file_kind *kind, struct build_file *file, struct bytes bytes)
{
	if (!build_file_load(file, bytes))
		return;
	kind->check(file);
	build_file_finish(file);
}
