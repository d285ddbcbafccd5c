#include "lint/compilers.h"

#include "argv/cc_options.h"
#include "argv/target.h"
#include "base/text.h"
#include "tool_name.h"

#define UNDER_FPENV "run it under fpenv, or "

static const struct compiler c_compiler = { LANGUAGE_C, "C or C++", NULL,
					    UNDER_FPENV "add " FLAG_FRAME_POINTER
							" " FLAG_LEAF_FRAME_POINTER,
					    false };
const struct compiler compiler_c_build = { LANGUAGE_C, "C or C++",
					   TEXTS("CFLAGS", "CXXFLAGS", "CC", "CXX",
						 "CMAKE_C_COMPILER_LAUNCHER",
						 "CMAKE_CXX_COMPILER_LAUNCHER", OTHER_C_FLAGS),
					   UNDER_FPENV "set CC=fpcc and CXX=fpc++ in this stage",
					   true };
static const struct compiler rustc = { LANGUAGE_RUST, "Rust", NULL,
				       UNDER_FPENV "add -Cforce-frame-pointers=yes", false };
const struct compiler compiler_cargo = { LANGUAGE_RUST, "Rust",
					 TEXTS("RUSTFLAGS", "RUSTC", "RUSTC_WRAPPER",
					       "CARGO_BUILD_RUSTC_WRAPPER", "CARGO_BUILD_TARGET",
					       OTHER_RUST_FLAGS),
					 UNDER_FPENV "set RUSTC_WRAPPER=fprustc in this stage",
					 true };
static const struct compiler cgo = { LANGUAGE_CGO, "cgo",
				     TEXTS("CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_CPPFLAGS", "CC",
					   "CXX", "GOOS"),
				     UNDER_FPENV "set CC=fpcc and CXX=fpc++ in this stage", false };

static bool compiles_source(const struct command *command)
{
	bool has_source = false;

	for (size_t i = 1; i < command->count; i++) {
		const char *word = command->words[i].text;
		const struct cc_option option =
			word[0] == '-' && word[1]
				? cc_option_classify(word)
				: (struct cc_option){ .role = cc_input_classify(word, NULL) };

		if (option.role == CC_QUERY || option.role == CC_STOP_EARLIER ||
		    option.role == CC_SYNTAX_ONLY)
			return false;
		has_source |= option.role == CC_SOURCE;
		i += option.value_follows;
	}
	return has_source;
}

/* Whether make or ninja builds the default target, or another that is known to compile. */
static bool builds_program(const struct command *command)
{
	bool has_target = false;

	if (command_find(command,
			 TEXTS("-[vnh]", "--version", "--help", "-t", "*doc", "*docs", "*man")))
		return false;
	for (size_t i = 1; i < command->count; i++) {
		const char *word = command->words[i].text;

		if (text_is_any(word, TEXTS("all", "install", "install-strip", "build", "release")))
			return true;
		has_target |= !strchr("-0123456789", word[0]) && !strchr(word, '=');
		i += text_is_any(word, TEXTS("-C", "-f", "-j"));
	}
	return !has_target;
}

/* Cargo's subcommands and helpers, such as cargo-chef, are not shipped. */
static bool cargo_builds(const struct command *command)
{
	return command_find(command, TEXTS("build", "b", "rustc", "install", "cook", "zigbuild")) &&
	       !command_find(command, TEXTS("cargo-*", "*-cli", "sccache", "--help", "test",
					    "check", "clippy", "--check"));
}

const struct compiler *compiler_of(const struct command *command)
{
	const struct stage_facts *stage = command->script->stage;
	const char *program = command->program;
	const struct tool *tool = tool_name_parse(program).tool;

	if (text_equal(program, "cargo"))
		return cargo_builds(command) ? &compiler_cargo : NULL;
	if (!stage)
		return NULL;
	if (tool->role == ROLE_C_COMPILER)
		return compiles_source(command) ? &c_compiler : NULL;
	if (tool == &rustc_tool)
		return command_find(command, TEXTS("*.rs")) ? &rustc : NULL;
	if (tool == &go_tool)
		return command_find(command, TEXTS("build", "install")) &&
				       text_equal(command_variable(command, "CGO_ENABLED"), "1")
			       ? &cgo
			       : NULL;
	if (text_is_any(program, TEXTS("cmake", "meson")))
		return command_find(command, TEXTS("--build", "compile", "install"))
			       ? &compiler_c_build
			       : NULL;

	const bool is_c_project =
		stage->is_configured || (stage->has_c_compiler && !stage->is_for_other_language);
	return text_is_any(program, TEXTS("make", "gmake", "ninja")) && is_c_project &&
			       builds_program(command)
		       ? &compiler_c_build
		       : NULL;
}
