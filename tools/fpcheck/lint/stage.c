/* Whether anything gives frame pointers to the code that a command compiles. */
#include "base/text.h"
#include "lint/checks.h"
#include "lint/compilers.h"
#include "lint/flag_names.h"
#include "lint/flags.h"
#include "lint/platform.h"

static bool keeps_frames(const char *text, enum language language)
{
	return language == LANGUAGE_RUST ? flags_keep_rust_frames(text) : flags_keep_c_frames(text);
}

void stage_note_text(struct stage_facts *stage, const char *text)
{
	for (enum language language = 0; stage && language < LANGUAGE_COUNT; language++)
		stage->may_keep_frames[language] |= keeps_frames(text, language);
}

/* The C and the C++ compiler, as a variable or an argument of make, and as CMake's argument. */
static const struct {
	const char *variable;
	const char *for_cmake;
} c_compilers[] = {
	{ "CC", "-DCMAKE_C_COMPILER" },
	{ "CXX", "-DCMAKE_CXX_COMPILER" },
};

/* Then a wrapper that is still set for the other language is no reason to stay quiet. */
static bool names_plain_compiler(const struct command *command)
{
	for (size_t i = 0; i < ARRAY_SIZE(c_compilers); i++) {
		const struct variable *variable = scope_find(
			command->script->file, command->script->scope, c_compilers[i].variable);
		const char *for_cmake = command_setting(command, c_compilers[i].for_cmake);
		const char *given =
			for_cmake ? for_cmake : command_setting(command, c_compilers[i].variable);
		const char *value = given || !variable ? given : variable->value;

		if (value && !flags_name_wrapper(value) && !may_hide_flags(value))
			return true;
	}
	return false;
}

static bool arguments_may_keep_frames(const struct command *command, enum language language)
{
	const bool is_bypassed = language != LANGUAGE_RUST && names_plain_compiler(command);

	for (size_t i = 0; i < command->count; i++) {
		const char *word = command->words[i].text;

		if (keeps_frames(word, language) ||
		    (flags_name_wrapper(word) && (!is_bypassed || strstr(word, "LAUNCHER"))))
			return true;
	}
	return command_has_unknown_flags(command) || command_targets_other_platform(command) ||
	       command_find(command,
			    TEXTS("@*", "-O0", "*BUILD_TYPE=Debug", "--preset*", "*[Tt]oolchain*",
				  "*TOOLCHAIN_FILE*", "--native-file*", "--cross-file*",
				  "--config*.toml", "*.toml", "-specs*", "--specs*"));
}

static bool is_under_wrappers(const struct command *command)
{
	const struct script *script = command->script;
	AUTO(strlist_clear) struct strlist directories = { 0 };
	bool has_shims = false;

	/* fpcc's own bin directory has no shims. */
	strlist_split(&directories, command_variable(command, "PATH"), ":");
	for (size_t i = 0; i < directories.count; i++)
		has_shims |=
			has_word(directories.items[i], TEXTS("fpcc")) &&
			!text_matches_any(directories.items[i], TEXTS("*fpcc/bin", "*fpcc/bin/"));
	return has_shims || script->is_covered || (script->stage && script->stage->is_wrapped);
}

static bool may_keep_frames(const struct command *command, const struct compiler *compiler)
{
	const bool is_bypassed =
		names_plain_compiler(command) ||
		(compiler == &compiler_c_build && command->script->stage->has_plain_configuration);

	for (const char *const *name = compiler->variables; name && *name; name++) {
		const char *value =
			command_setting(command, *name) ? "" : command_variable(command, *name);
		const bool is_moot = is_bypassed && text_is_any(*name, TEXTS("CC", "CXX"));

		if (may_hide_flags(value) || keeps_frames(value, compiler->language) ||
		    (flags_name_wrapper(value) && !is_moot) || value_targets_other_platform(value))
			return true;
	}
	return is_under_wrappers(command) || arguments_may_keep_frames(command, compiler->language);
}

/* What a command that compiles nothing leaves behind for those that do. */
static void note_effects(const struct command *command, struct stage_facts *stage)
{
	if (text_is_any(command->program, TEXTS("configure", "Configure", "config", "autogen.sh",
						"cmake", "meson")) &&
	    !command_find(command, TEXTS("--version", "-E"))) {
		stage->is_configured = true;
		stage->has_plain_configuration = names_plain_compiler(command);
		stage->may_keep_frames[LANGUAGE_C] |=
			may_keep_frames(command, &compiler_c_build) ||
			command_variable(command, "CMAKE_TOOLCHAIN_FILE")[0];
	}
	if (text_is_any(command->program, TEXTS("apt-get", "apt", "apk", "dnf", "microdnf", "yum",
						"zypper", "pacman", "dpkg", "rpm"))) {
		stage->has_c_compiler |=
			command_find(command,
				     TEXTS("build-essential", "build-base", "base-devel", "gcc",
					   "gcc-[0-9c]*", "g++*", "clang", "clang-[0-9]*")) != 0;
		stage->is_for_other_language |=
			command_find(command,
				     TEXTS("go", "golang*", "cargo", "rust", "rustc", "npm")) != 0;
		stage->is_wrapped |=
			command_find(command, TEXTS("*fpcc-[a-z]*", "*fpcc*[*]*")) != 0;
	}
	for (size_t i = 1; i < command->count; i++)
		stage_note_text(stage, command->words[i].text);
}

/* RUSTFLAGS replaces all of Cargo's other sources of flags. True if that loses the flag. */
static bool check_rustflags(const struct command *command)
{
	struct build_file *file = command->script->file;
	const struct variable *flags = scope_find(file, command->script->scope, "RUSTFLAGS");

	if (!flags || !flags->dropped.line || flags->reach == REACHES_MAKE ||
	    is_under_wrappers(command) || arguments_may_keep_frames(command, LANGUAGE_RUST) ||
	    command_variable(command, "CARGO_ENCODED_RUSTFLAGS")[0] ||
	    command_variable(command, PROFILE_RUST_FLAGS)[0] ||
	    project_mentions(&file->project, file->path).profile_frames ||
	    flags_name_wrapper(command_variable(command, "RUSTC_WRAPPER")) ||
	    flags_name_wrapper(command_variable(command, "RUSTC")) ||
	    !(file->mentions.rust_frames ||
	      project_mentions(&file->project, file->path).rust_frames))
		return false;
	build_file_report(file, flags->dropped, RULE_RUSTFLAGS_DROPPED, "RUSTFLAGS",
			  "add -Cforce-frame-pointers=yes here too, or build under fpenv");
	return true;
}

static bool project_may_keep_frames(struct build_file *file, const struct compiler *compiler)
{
	const struct mentions project = project_mentions(&file->project, file->path);

	if (compiler == &compiler_cargo)
		return project.rust_frames || project.profile_frames || project.wrappers;
	return project.c_frames || project.wrappers;
}

/* By earlier commands. A compiler that is called directly heeds only its arguments. */
static bool is_settled(const struct command *command, const struct compiler *compiler)
{
	const struct stage_facts *stage = command->script->stage;

	return (compiler->variables && stage->may_keep_frames[compiler->language]) ||
	       (compiler == &compiler_c_build && stage->was_built_with_frames &&
		command_find(command, TEXTS("install*")));
}

void stage_check(const struct command *command)
{
	struct build_file *file = command->script->file;
	struct stage_facts *stage = command->script->stage;
	const struct compiler *compiler = compiler_of(command);

	if (stage && !compiler)
		note_effects(command, stage);
	if (!compiler || (compiler == &compiler_cargo && check_rustflags(command)) || !stage ||
	    stage->is_opaque || stage->was_reported[compiler->language] ||
	    is_settled(command, compiler))
		return;
	if (may_keep_frames(command, compiler)) {
		stage->was_built_with_frames |= compiler == &compiler_c_build;
		return;
	}
	if (compiler->reads_project && project_may_keep_frames(file, compiler))
		return;

	AUTO_FREE char *subject = text_format("%s compiles %s", command->program, compiler->what);
	stage->was_reported[compiler->language] =
		build_file_report(file, build_file_place(file, command->words[0].lines, NULL),
				  RULE_FRAMELESS_STAGE, subject, compiler->fix);
}
