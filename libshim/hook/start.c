#include "hook/start.h"

#include <limits.h>
#include <unistd.h>

#include "hook/program.h"
#include "hook/state.h"

/* For where the C library searches if PATH is not set. */
#define DEFAULT_PATH "/usr/local/bin:/bin:/usr/bin"

/* An empty first item, which loaders skip, marks the variable as ours alone. */
#define RESTORED_MARK ":"

/* The variables that may be added: the state, the preload, PATH and the caught program. */
enum {
	MOST_ADDED = 4,
};

struct changes {
	const char *state;
	const char *caught; /* or NULL */
	bool preloads;
	bool has_shims;
};

/* A new environment, on the stack of the function that makes the call. */
struct builder {
	char **entry;
	char *text;
};

static char *value_in(char *entry, const char *name)
{
	for (; *name; name++, entry++) {
		if (*entry != *name)
			return NULL;
	}
	return *entry == '=' ? entry + 1 : NULL;
}

char *hook_variable(char *const *environment, const char *name)
{
	for (; environment && *environment; environment++) {
		if (value_in(*environment, name))
			return value_in(*environment, name);
	}
	return NULL;
}

bool hook_was_restored(char *const *environment)
{
	return environment[0] && value_in(environment[0], HOOK_VARIABLE) && environment[1] &&
	       span_starts_with(span_of(environment[1]), PRELOAD_VARIABLE "=" RESTORED_MARK "/");
}

static bool remove_items(char *list, const char *separators, const char *prefix)
{
	struct span rest = span_of(list);
	char *end = list;
	bool has_removed = false;

	/* Each item goes with the separator after it, or for the last one with that before it. */
	while (rest.length) {
		const struct span item = span_take(&rest, separators);
		const bool is_last = rest.start == item.start + item.length;

		if (span_starts_with(span_base(item), prefix)) {
			has_removed = true;
			end -= is_last && end != list;
			continue;
		}
		for (const char *from = item.start; from < rest.start; from++)
			*end++ = *from;
	}
	if (has_removed)
		*end = '\0';
	return has_removed;
}

bool hook_remove_from_path(char *value)
{
	const bool had_shims = remove_items(value, ":", SHIMS_PREFIX);

	return remove_items(value, ":", VARIABLES_PREFIX) || had_shims;
}

bool hook_remove_from_preload(char *value)
{
	return remove_items(value, ": ", HOOK_LIBRARY);
}

static void append(struct builder *builder, struct span text)
{
	builder->text = span_put(builder->text, text);
}

/* Returns the place of its value. */
static char *begin_entry(struct builder *builder, const char *name)
{
	*builder->entry++ = ++builder->text;
	append(builder, span_of(name));
	append(builder, span_of("="));
	return builder->text;
}

/* The hook goes last, since ASan's library has to be first. */
static void add_preload(struct builder *builder, const char *theirs, const struct changes *changes)
{
	char *value = begin_entry(builder, PRELOAD_VARIABLE);

	append(builder, span_of(theirs));

	const bool had_hook = hook_remove_from_preload(value);
	builder->text = value + span_of(value).length;
	if (changes->preloads) {
		append(builder, span_of(!theirs ? RESTORED_MARK : ""));
		append(builder, span_of(theirs && value[0] ? ":" : ""));
		append(builder, hook_field(changes->state, HOOK_LIBRARY_PATH));
	} else if (!value[0] && (had_hook || !theirs)) {
		builder->entry--;
	}
}

static void add_path_with_shims(struct builder *builder, const char *theirs, const char *state)
{
	begin_entry(builder, "PATH");
	for (enum hook_field field = HOOK_SHIMS; field <= HOOK_VARIABLES; field++) {
		append(builder, hook_field(state, field));
		append(builder, span_of(hook_field(state, field).length ? ":" : ""));
	}

	char *rest = builder->text;
	append(builder, span_of(theirs));
	hook_remove_from_path(rest);
}

static int call_with_changes(struct start start, const struct changes *changes)
{
	const char *preload = hook_variable(start.environment, PRELOAD_VARIABLE);
	const char *path = changes->has_shims ? hook_variable(start.environment, "PATH") : NULL;
	const bool sets_state = changes->preloads || changes->caught;
	/* The state is written once whole, and once in parts. */
	const size_t size =
		2 * span_of(changes->state).length + span_of(preload).length +
		span_of(path).length + span_of(changes->caught).length +
		sizeof(HOOK_VARIABLE "= " PRELOAD_VARIABLE "=: PATH= " CAUGHT_VARIABLE "=./ ");
	size_t count = 0;

	while (start.environment && start.environment[count])
		count++;

	char **entries = __builtin_alloca((count + MOST_ADDED + 1) * sizeof(*entries));
	struct builder builder = { entries, __builtin_alloca(size + 1) };
	if (sets_state) {
		begin_entry(&builder, HOOK_VARIABLE);
		append(&builder, span_of(changes->state));
	}
	add_preload(&builder, preload, changes);
	if (path)
		add_path_with_shims(&builder, path, changes->state);
	if (changes->caught) {
		const struct span caught = span_of(changes->caught);

		begin_entry(&builder, CAUGHT_VARIABLE);
		append(&builder, span_of(span_base(caught).length == caught.length ? "./" : ""));
		append(&builder, caught);
	}
	for (size_t i = 0; i < count; i++) {
		char *entry = start.environment[i];

		if (!value_in(entry, PRELOAD_VARIABLE) && !(path && value_in(entry, "PATH")) &&
		    !(sets_state && value_in(entry, HOOK_VARIABLE)))
			*builder.entry++ = entry;
	}
	*builder.entry = NULL;
	start.environment = entries;
	return start.call(&start);
}

static int start_wrapper(struct start start, const char *path, const char *state)
{
	const struct span wrapper = hook_field(state, HOOK_WRAPPER);
	char *file = __builtin_alloca(wrapper.length + 1);

	span_put(file, wrapper);
	start.file = file;
	return call_with_changes(start, &(struct changes){ .state = state, .caught = path });
}

static int start_examined(const struct start *start, const char *path, enum program_kind kind,
			  const char *state)
{
	char *const *environment = start->environment;
	const struct span library = hook_field(state, HOOK_LIBRARY_PATH);
	const char *preload = hook_variable(environment, PRELOAD_VARIABLE);

	if (kind == PROGRAM_ABSENT)
		return start->call(start);
	if (kind == PROGRAM_TOOL && hook_may_use(hook_field(state, HOOK_WRAPPER), X_OK))
		return start_wrapper(*start, path, state);

	/* After chroot(), or as another user, the library may be out of reach. */
	const bool is_usable = hook_may_use(library, R_OK) &&
			       !hook_variable(environment, "LD_TRACE_LOADED_OBJECTS");
	const bool is_hooked = is_usable && (kind == PROGRAM_HOOKED || kind == PROGRAM_WRAPPER);
	if (is_hooked && span_equal(span_of(preload), library) &&
	    hook_variable(environment, HOOK_VARIABLE))
		return start->call(start);

	/* A direct program passes the variable on to its children, but cannot hide it. */
	const struct changes changes = {
		.state = state,
		.preloads = is_hooked || (is_usable && kind == PROGRAM_DIRECT && preload),
		.has_shims = !is_hooked && hook_may_use(hook_field(state, HOOK_SHIMS), X_OK),
	};
	return call_with_changes(*start, &changes);
}

/* Returns false if the program is not there. */
static bool start_in(struct span directory, const struct start *start, const char *state,
		     int *result)
{
	const struct span name = span_of(start->file);

	if (directory.length + name.length >= PATH_MAX)
		return false;

	char *path = __builtin_alloca(directory.length + name.length + sizeof("./"));
	char *slash = span_put(path, directory.length ? directory : span_of("."));
	span_put(span_put(slash, span_of("/")), name);

	const enum program_kind kind = hook_examine(path, state);
	if (kind != PROGRAM_ABSENT)
		*result = start_examined(start, path, kind, state);
	return kind != PROGRAM_ABSENT;
}

/* The C library searches again, so that errors and files without "#!" mean what they did. */
static int search_and_start(const struct start *start, const char *state)
{
	const char *variable = hook_variable(__environ, "PATH");
	struct span rest = span_of(variable ? variable : DEFAULT_PATH);
	const char *end = rest.start + rest.length;
	int result;

	for (bool is_last = false; !is_last;) {
		const struct span directory = span_take(&rest, ":");

		is_last = directory.start + directory.length == end;
		if (start_in(directory, start, state, &result))
			return result;
	}
	return start->call(start);
}

int hook_start(const struct start *start, const char *state)
{
	const char *given = hook_variable(start->environment, HOOK_VARIABLE);
	const struct span file = span_of(start->file);

	state = given ? given : state;
	if (!state)
		return start->call(start);
	if (start->searches && span_base(file).length == file.length)
		return search_and_start(start, state);
	return start_examined(start, start->file, hook_examine(start->file, state), state);
}
