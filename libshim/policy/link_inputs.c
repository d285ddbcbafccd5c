#include "policy/link_inputs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "argv/cc_rewrite.h"
#include "base/path.h"
#include "base/text.h"
#include "policy/link_files.h"

static const char *const *const runtime_files = TEXTS(
	"crt*.o", "?crt1.o", "grcrt1.o", "clang_rt.*", "libclang_rt.*", "libc.a",
	"libc_nonshared.a", "libm.a", "libm-[0-9]*.a", "libmvec.a", "libmvec_nonshared.a",
	"libpthread.a", "libpthread_nonshared.a", "libdl.a", "librt.a", "libresolv.a", "libutil.a",
	"libanl.a", "libssp.a", "libssp_nonshared.a", "libgcc.a", "libgcc_eh.a", "libgcov.a",
	"libatomic.a", "libgomp.a", "libitm.a", "libquadmath.a", "libgfortran.a", "libstdc++*.a",
	"libsupc++.a", "libc++*.a", "libunwind.a", "lib[alt]san.a", "libubsan.a", "libhwasan.a",
	"lib*san_preinit.o", "libcompiler_rt.a", "libubsan_rt.a", "libzigc.a");

static const char *const system_directories[] = {
	"/lib",           "/lib[36][24]",     "/usr/lib*",
	"/usr/local/lib", "/usr/local/lib64", "/usr/*-linux-*/lib*",
};

static char *real_directory(const char *path)
{
	AUTO_FREE char *directory = path_directory(path);

	return path_resolve(directory);
}

static bool is_system_directory(const char *directory)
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

/* With no compiler to ask, a toolchain's directory is known by the company its files keep. */
static bool looks_like_toolchain(const char *directory)
{
	return is_system_directory(directory) || strstr(directory, "/lib/clang/") ||
	       (holds(directory, "crt1.o") && holds(directory, "libc.a")) ||
	       (holds(directory, "crtbegin.o") && holds(directory, "libgcc.a"));
}

bool link_inputs_is_toolchain(const struct link_inputs *inputs, const char *path)
{
	const bool is_listed = text_matches_any(path_base(path), runtime_files);

	if (!is_listed && !text_ends_with(path, ".rlib"))
		return false;

	AUTO_FREE char *directory = real_directory(path);
	AUTO_FREE char *as_given = path_directory(path);
	const char *const *rust_sysroot =
		TEXTS("*/lib*/rustlib/*/lib", "*/lib*/rustlib/*/lib/self-contained");
	if (text_matches_any(directory, rust_sysroot) || text_matches_any(as_given, rust_sysroot))
		return true;
	return is_listed &&
	       (inputs->asked_driver ? strlist_contains(&inputs->toolchain_directories, directory)
				     : looks_like_toolchain(directory));
}

bool link_inputs_is_system(const struct link_inputs *inputs, const char *path)
{
	AUTO_FREE char *directory = real_directory(path);

	return is_system_directory(directory) ||
	       strlist_contains(&inputs->toolchain_directories, directory);
}

/* -### indents each command, and quotes any argument that has a newline in it. */
static void split_commands(const char *text, struct strlist *commands)
{
	while (*text) {
		const char *end = text;

		for (bool quoted = false; *end && (quoted || *end != '\n'); end++) {
			if (quoted && *end == '\\' && end[1])
				end++;
			else if (*end == '"' && text[0] == ' ')
				quoted = !quoted;
		}
		if (text[0] == ' ')
			strlist_take(commands, text_copy_bytes(text, (size_t)(end - text)));
		text = *end ? end + 1 : end;
	}
}

/* The last command that -### prints with an output is the link. */
static bool read_linker_line(const struct link *link, struct strlist *words, struct error *error)
{
	AUTO(rewrite_clear) struct rewrite question = { 0 };
	AUTO(strlist_clear) struct strlist lines = { 0 };

	/* Without the user's output, whose name gcc would also print unquoted. */
	const struct cc_edits edits = { .linker = LD_EDIT_FOR_RELINK,
					.extra = TEXTS("-###", "-o", "a.out") };
	cc_rewrite(link->driver, edits, &question);

	/* Given a response file, gcc would hide the linker's inputs in one of its own. */
	AUTO(strlist_clear) struct strlist argv = { 0 };
	strlist_extend(&argv, link->tool.prefix, 0);
	strlist_extend(&argv, &question.words, 0);

	const struct capture capture = { .with_stderr = true };
	AUTO_FREE char *answer = process_capture(&argv, capture, error);
	if (!answer)
		answer = command_capture(&link->tool, &question.words, capture, error);
	if (!answer)
		return false;
	split_commands(answer, &lines);
	for (size_t i = lines.count; i-- > 0;) {
		AUTO(strlist_clear) struct strlist line = { 0 };

		response_split(lines.items[i], RESPONSE_GNU, &line);
		if (strlist_contains(&line, "-o")) {
			strlist_extend(words, &line, 1);
			return true;
		}
	}
	return FAIL(error, "%s -### shows no linker", link->tool.prefix->items[0]);
}

/* The directories and the runtime files that the user named, and the compiler did not. */
static void list_user_paths(const struct cc_command *driver, struct strlist *paths)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(ld_command_clear) struct ld_command linker = { 0 };

	for (size_t i = 0; i < driver->arguments.count; i++) {
		const struct cc_argument *argument = &driver->arguments.items[i];

		cc_argument_linker_words(argument, &words);
		if (argument->role == CC_DIRECTORY)
			strlist_add(paths, argument->value);
		if (argument->role == CC_OBJECT)
			strlist_add(&words, argument->value);
	}
	ld_command_parse(&linker, &words);
	for (size_t i = 0; i < linker.directories.count; i++)
		strlist_add(paths, linker.directories.items[i]);
	for (size_t i = 0; i < linker.inputs.count; i++) {
		if (text_matches_any(path_base(linker.inputs.items[i].name), runtime_files))
			strlist_add(paths, linker.inputs.items[i].name);
	}
}

/* Each of the user's mentions explains one on the linker's line. */
static bool cross_off(struct strlist *user_paths, const char *path)
{
	for (size_t i = 0; i < user_paths->count; i++) {
		if (text_equal(user_paths->items[i], path)) {
			user_paths->items[i][0] = '\0';
			return true;
		}
	}
	return false;
}

static void find_toolchain_directories(struct link_inputs *inputs, const struct cc_command *driver,
				       const struct ld_command *linker)
{
	AUTO(strlist_clear) struct strlist user_paths = { 0 };
	AUTO(strlist_clear) struct strlist from_environment = { 0 };
	const char *library_path = getenv("LIBRARY_PATH");

	list_user_paths(driver, &user_paths);
	strlist_split(&from_environment, library_path ? library_path : "", ":");
	for (size_t i = 0; i < from_environment.count; i++)
		text_replace(&from_environment.items[i], path_resolve(from_environment.items[i]));

	for (size_t i = 0; i < linker->directories.count; i++) {
		if (cross_off(&user_paths, linker->directories.items[i]))
			continue;

		AUTO_FREE char *directory = path_resolve(linker->directories.items[i]);
		if (!strlist_contains(&from_environment, directory) ||
		    looks_like_toolchain(directory))
			strlist_add(&inputs->toolchain_directories, directory);
	}
	for (size_t i = 0; i < linker->inputs.count; i++) {
		const char *name = linker->inputs.items[i].name;

		if (name[0] == '/' && text_matches_any(path_base(name), runtime_files) &&
		    !cross_off(&user_paths, name))
			strlist_take(&inputs->toolchain_directories, real_directory(name));
	}
}

bool link_inputs_find(struct link_inputs *inputs, const struct link *link, struct error *error)
{
	AUTO(strlist_clear) struct strlist words = { 0 };
	AUTO(expansion_clear) struct expansion expansion = { 0 };
	AUTO(ld_command_clear) struct ld_command linker = { 0 };

	*inputs = (struct link_inputs){ .asked_driver = link->driver != NULL };
	if (link->driver && !read_linker_line(link, &words, error))
		return false;
	if (!response_expand(link->driver ? &words : link->words, RESPONSE_GNU, PIPES_LEAVE,
			     &expansion, error))
		return false;
	ld_command_parse(&linker, &expansion.words);
	if (link->driver)
		find_toolchain_directories(inputs, link->driver, &linker);
	link_files_list(&linker, &inputs->files);
	return true;
}

void link_inputs_clear(struct link_inputs *inputs)
{
	strlist_clear(&inputs->files);
	strlist_clear(&inputs->toolchain_directories);
}
