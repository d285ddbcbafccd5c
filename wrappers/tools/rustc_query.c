#include "tools/rustc_query.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mapped_file.h"
#include "base/path.h"
#include "base/text.h"
#include "elf/image.h"
#include "process/cache.h"

/*
 * Newer Cargos say so in the environment. For the others, a script may stand between us. With no
 * /proc to ask, a needless line is the less harm.
 */
static bool is_asked_by_cargo(void)
{
	for (long process = getppid(); process > 0 && !getenv("CARGO");) {
		AUTO_FREE char *path = text_format("/proc/%ld/status", process);
		size_t size = 0;
		AUTO_FREE char *status = file_read_path(path, &size);
		const char *parent = status ? strstr(status, "\nPPid:") : NULL;

		if (!parent)
			return process == getppid();
		if (text_starts_with(status, "Name:\tcargo"))
			return true;
		process = strtol(parent + strlen("\nPPid:"), NULL, 10);
	}
	return getenv("CARGO") != NULL;
}

/* What rustup's link or a script answers depends on more than its own file. */
static bool is_rustc_itself(const char *file)
{
	AUTO(mapped_file_close) struct mapped_file mapping = { 0 };
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO_FREE char *rustup = path_absolute(file, "../rustup");
	AUTO_FREE char *libraries = path_absolute(file, "../../lib/rustlib");

	return access(rustup, F_OK) != 0 && access(libraries, F_OK) == 0 &&
	       mapped_file_open(&mapping, file, &ignored) && image_has_magic(mapping.bytes);
}

/*
 * fpenv turns Cargo's own store of answers off, which would hide our line. Asking rustc again takes
 * five times as long as a build with nothing to do, so its answers are kept here. NULL if this one
 * may depend on more than the command and the variables.
 */
static char *place_of_answer(const struct wrapper *wrapper)
{
	AUTO_FREE char *file = path_resolve(wrapper->tool.path);
	AUTO_FREE char *words = strlist_join(&wrapper->typed, "\n");
	AUTO(strlist_clear) struct strlist facts = { 0 };

	if (!text_equal(text_of_variable("CARGO_CACHE_RUSTC_INFO"), "0") ||
	    !text_matches_any(words, TEXTS("-vV", "-\n--crate-name\n___\n*")) ||
	    text_matches_any(words, TEXTS("*.json*", "*native*", "*@*")) ||
	    getenv("RUST_TARGET_PATH") || !is_rustc_itself(file))
		return NULL;
	for (char *const *assignment = environ; *assignment; assignment++) {
		if (text_matches_any(*assignment, TEXTS("RUST*", "LD_LIBRARY_PATH=*")))
			strlist_add(&facts, *assignment);
	}
	strlist_take(&facts, real_tool_identity(file));
	strlist_add(&facts, wrapper->config.directory);
	strlist_add(&facts, words);

	AUTO_FREE char *key = strlist_join(&facts, "\n");
	AUTO_FREE char *cache = cache_directory();
	return cache ? text_format("%s/rustc-%016" PRIx64, cache, text_hash(key)) : NULL;
}

/* Returns whether there was one. Each part ends in a NUL, so that half a file is no answer. */
static bool repeat_answer(const char *place)
{
	size_t size = 0;
	AUTO_FREE char *out = file_read_path(place, &size);
	const char *err = out && strlen(out) < size ? out + strlen(out) + 1 : NULL;

	if (!err || (size_t)(err - out) + strlen(err) + 1 != size)
		return false;
	file_write_all(STDERR_FILENO, err, strlen(err));
	file_write_all(STDOUT_FILENO, out, strlen(out));
	return true;
}

/* Puts `original` back, and passes on what the stream took in meanwhile. The caller frees that. */
static char *release_stream(int stream, int original)
{
	size_t size = 0;
	char *text = lseek(stream, 0, SEEK_SET) == 0 ? file_read_all(stream, &size) : NULL;

	dup2(original, stream);
	file_write_all(stream, text, size);
	return text;
}

static bool ask_and_keep(struct wrapper *wrapper, const char *place, struct error *error)
{
	const struct rewrite unchanged = { .words = wrapper->expanded.words };
	AUTO_CLOSE const int real_out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
	AUTO_CLOSE const int real_err = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
	AUTO_CLOSE const int kept_out = place ? file_in_memory(NULL, 0) : -1;
	AUTO_CLOSE const int kept_err = place ? file_in_memory(NULL, 0) : -1;

	if (real_out < 0 || real_err < 0 || kept_out < 0 || kept_err < 0)
		return wrapper_run(wrapper, &unchanged, error);
	dup2(kept_out, STDOUT_FILENO);
	dup2(kept_err, STDERR_FILENO);

	const bool has_run = wrapper_run(wrapper, &unchanged, error);
	AUTO_FREE char *err = release_stream(STDERR_FILENO, real_err);
	AUTO_FREE char *out = release_stream(STDOUT_FILENO, real_out);
	if (!has_run || wrapper->status != 0 || !out || !err)
		return has_run;

	AUTO_CLOSE const int file = open(place, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (file >= 0 && file_write_all(file, out, strlen(out) + 1))
		file_write_all(file, err, strlen(err) + 1);
	return true;
}

bool rustc_answer_query(struct wrapper *wrapper, struct error *error)
{
	/* Cargo rebuilds when the answer to -vV changes, and for no other sign of a wrapper. */
	const bool adds_line = strlist_contains(&wrapper->typed, "-vV");
	const char *line = config_flag(&wrapper->config, SETTING_KEEP_SYMBOLS)
				   ? "fpcc: frame pointers and symbols\n"
				   : "fpcc: frame pointers\n";
	AUTO_FREE char *place = place_of_answer(wrapper);

	if (!(adds_line || place) || !is_asked_by_cargo())
		return wrapper_pass_through(wrapper, error);
	if (!(place && repeat_answer(place)) && !ask_and_keep(wrapper, place, error))
		return false;
	return wrapper->status != 0 || !adds_line ||
	       file_write_all(STDOUT_FILENO, line, strlen(line)) ||
	       FAIL(error, "cannot write rustc's version: %s", strerror(errno));
}
