#include "lint/variables.h"

#include <stdlib.h>

#include "argv/target.h"
#include "base/text.h"
#include "lint/flag_names.h"
#include "lint/flags.h"

enum {
	/* A longer value counts as unresolved, or each line could double it. */
	LONGEST_VALUE = 4096,
	COST_OF_LOOKUP = 8,
};

bool is_unresolved(const char *text)
{
	return strchr(text, UNRESOLVED[0]) != NULL;
}

/* $A, -f$A and /usr/bin/$A could. -I$A, gcc-$A, $A/include and $A.c could not. */
static bool may_be_flag(const char *word, size_t length)
{
	const char *const *flags =
		TEXTS(FLAG_FRAME_POINTER, "-Cforce-frame-pointers", "-XX:+PreserveFramePointer");
	const char *mark = memchr(word, UNRESOLVED[0], length);
	const char *last = memrchr(word, UNRESOLVED[0], length);

	if (!mark || last[1] == '/' || last[1] == '.')
		return false;
	for (; *flags; flags++) {
		if (strncmp(*flags, word, (size_t)(mark - word)) == 0)
			return true;
	}
	return word[0] != '-' && last[-1] == '/';
}

bool may_hide_flags(const char *text)
{
	for (size_t length; *text; text += length + (text[length] != '\0')) {
		length = strcspn(text, BLANKS "\n;" WORD_BREAK);
		if (may_be_flag(text, length))
			return true;
	}
	return false;
}

size_t assignment_name_length(const char *word)
{
	const size_t length = strspn(word, NAME_CHARACTERS);

	return word[length] == '=' ? length : 0;
}

struct variable *scope_find(struct build_file *file, const struct scope *scope, const char *name)
{
	bool is_at_run_time = false;

	for (; scope && build_file_spend(file, COST_OF_LOOKUP); scope = scope->parent) {
		struct variable *variable = map_get(&scope->by_name, name);

		is_at_run_time |= scope->is_at_run_time;
		if (variable && !(is_at_run_time && variable->reach == REACHES_BUILD))
			return build_file_spend(file, strlen(variable->value)) ? variable : NULL;
	}
	return NULL;
}

struct variable *scope_set(struct scope *scope, const char *name, const char *value)
{
	struct variable *variable = map_get(&scope->by_name, name);
	const bool is_too_long = strlen(value) > LONGEST_VALUE;
	char *copy = text_copy(is_too_long ? UNRESOLVED : value);

	if (!variable) {
		variable = memory_new(1, sizeof(*variable));
		map_set(&scope->by_name, name, variable);
		ARRAY_PUSH(&scope->variables, variable);
	}
	free(variable->value);
	*variable = (struct variable){ .value = copy, .is_too_long = is_too_long };
	return variable;
}

/* Links get a compiler's flags too. But -s means other things to compilers that are unlike gcc. */
static bool goes_to_link(const struct assignment *assignment)
{
	return flags_name_links(assignment->name) ||
	       (text_matches_any(assignment->name, TEXTS("CFLAGS*", "*_CFLAGS*", "*CXXFLAGS*")) &&
		text_matches_any(assignment->value, TEXTS("*-O[0-3sz]*")));
}

void assignment_check(struct build_file *file, const struct assignment *assignment)
{
	AUTO(flags_clear) struct flag_scan scan = { .links = goes_to_link(assignment) };

	if (flags_name_is_for_removal(assignment->name))
		return;
	flags_scan(&scan, assignment->value, assignment->lines);
	file->variable = assignment->name;
	flags_report(file, &scan);
	file->variable = NULL;
	if (text_matches_any(assignment->name, TEXTS("CARGO_PROFILE_*_STRIP")) &&
	    text_is_any(assignment->value, TEXTS("true", "symbols")))
		build_file_report(file, build_file_place(file, assignment->lines, NULL),
				  RULE_FULL_STRIP, assignment->name, "set it to debuginfo");
}

/* Only the part that is new decides, since the old one may be another branch's. */
static struct variable follow_rustflags(struct build_file *file, const struct variable *old,
					const struct assignment *assignment, const char *value)
{
	const char *old_part = old && old->value[0] ? strstr(value, old->value) : NULL;
	AUTO_FREE char *added = old_part ? text_format("%.*s%s", (int)(old_part - value), value,
						       old_part + strlen(old->value))
					 : text_copy(value);

	if (flags_keep_rust_frames(added) || may_hide_flags(added))
		return old && !old_part && old->dropped_in_branch && assignment->is_in_branch
			       ? *old
			       : (struct variable){ 0 };
	if (old_part)
		return *old;
	return (struct variable){ .dropped = build_file_place(file, assignment->lines, NULL),
				  .dropped_in_branch = assignment->is_in_branch };
}

static void note_other_name(struct scope *scope, const char *name, const char *value)
{
	if (text_matches_any(name, TEXTS("CARGO_*RUSTFLAGS")) &&
	    (flags_keep_rust_frames(value) || may_hide_flags(value)))
		scope_set(scope, OTHER_RUST_FLAGS, value);
	if (text_matches_any(name, TEXTS("CARGO_PROFILE_*_RUSTFLAGS")) &&
	    flags_keep_rust_frames(value))
		scope_set(scope, PROFILE_RUST_FLAGS, value);
	if (flags_keep_c_frames(value) &&
	    !text_matches_any(name, TEXTS("CFLAGS", "CXXFLAGS", "CGO_*")))
		scope_set(scope, OTHER_C_FLAGS, value);
}

void scope_assign(struct build_file *file, struct scope *scope, const struct assignment *assignment)
{
	const char *name = assignment->name;
	const struct variable *old = scope_find(file, scope, name);
	/* What is appended to may come from the environment. */
	AUTO_FREE char *value =
		assignment->appends
			? text_format("%s %s", old ? old->value : UNRESOLVED, assignment->value)
			: text_copy(assignment->value);
	const struct variable history = text_equal(name, "RUSTFLAGS")
						? follow_rustflags(file, old, assignment, value)
						: (struct variable){ 0 };

	assignment_check(file, assignment);
	if (old && old->is_too_long && assignment->appends)
		return;
	note_other_name(scope, name, value);
	if (assignment->is_in_branch && old && !text_equal(old->value, value))
		text_replace(&value, text_format("%s " UNRESOLVED, value));

	struct variable *variable = scope_set(scope, name, value);
	variable->reach = assignment->reach;
	variable->dropped = history.dropped;
	variable->dropped_in_branch = history.dropped_in_branch;
}

void scope_clear(struct scope *scope)
{
	for (size_t i = 0; i < scope->variables.count; i++) {
		free(scope->variables.items[i]->value);
		free(scope->variables.items[i]);
	}
	free(scope->variables.items);
	map_clear(&scope->by_name);
}
