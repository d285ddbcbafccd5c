/* Whether the assembler and the linker of a command can make an SFrame table. */
#include "sframe.h"

#include <stdlib.h>

#include "argv/cc_rewrite.h"
#include "base/file.h"
#include "base/text.h"
#include "elf/sframe.h"
#include "link_step.h"
#include "origin/verified_file.h"
#include "policy/requirements.h"

#define SFRAME_OPTION "-Wa,--gsframe"
#define EXPERIMENTAL_OPTION "-Wa,--allow-experimental-sframe"
#define WAY_OUT ", or set sframe = no"

/* A small object with a table, and a place to link it. */
struct trial {
	struct wrapper *wrapper;
	const struct cc_command *command; /* NULL if the tool is the linker */
	struct scratch scratch;
	char *object;
};

static void trial_clear(struct trial *trial)
{
	scratch_clear(&trial->scratch);
	free(trial->object);
}

static bool is_wanted(const struct wrapper *wrapper)
{
	return config_flag(&wrapper->config, SETTING_SFRAME) && !wrapper->is_probe;
}

/* A wrapper further up has asked already, or links what is not shipped. */
static bool is_claimed(void)
{
	return getenv(LINK_CLAIM_VARIABLE) != NULL;
}

static bool assembles(const struct cc_command *command)
{
	return command->stage >= CC_STAGE_OBJECT &&
	       command->source_count + command->assembly_count != 0;
}

const char *const *sframe_options(const struct wrapper *wrapper, const struct cc_command *command)
{
	const char *const *options = assembles(command) ? wrapper->sframe_options : NULL;

	while (options && *options && strlist_contains(command->words, *options))
		options++;
	return options;
}

/* Runs a program with `words`, after the command's options that choose an assembler or a linker. */
static char *ask(const char *program, const struct cc_command *command, const char *const *words)
{
	const char *const *choosers =
		TEXTS("-B*", "-target", "--target*", "-m32", "-mx32", "-m64", "-*integrated-as",
		      "-fuse-ld=*", "--ld-path=*", "--gcc-toolchain*", "-specs*", "--specs*");
	AUTO(strlist_clear) struct strlist argv = { 0 };
	AUTO(error_clear) struct error refusal = { 0 };
	static const char source[] =
		".section .text.kept,\"axR\"\n.cfi_startproc\n.long 0\n.cfi_endproc\n";
	AUTO_CLOSE const int input = file_in_memory(source, strlen(source));

	strlist_add(&argv, program);
	for (size_t i = 0; command && i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (text_matches_any(command->words->items[argument->first], choosers))
			cc_copy_argument(command, argument, &argv);
	}
	for (; *words; words++)
		strlist_add(&argv, *words);
	return process_capture(
		&argv, (struct capture){ .input = input, .assignment = LINK_CLAIM_ANY }, &refusal);
}

/* 0 if it is no object, or has no table. */
static uint8_t version_in_object(const char *path)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(verified_file_close) struct verified_file file = { 0 };

	if (!verified_file_open(&file, path, &ignored) || file.image.type != ET_REL)
		return 0;

	const struct section *section = image_section_named(&file.image, SFRAME_SECTION);
	return section ? sframe_version(section->bytes) : 0;
}

/* An assembler may take an option and ignore it, so only its output can tell. */
static bool assemble(struct trial *trial)
{
	static const char *const choices[][3] = { { SFRAME_OPTION },
						  { SFRAME_OPTION, EXPERIMENTAL_OPTION } };

	for (size_t i = 0; i < ARRAY_SIZE(choices) && !trial->wrapper->sframe_options; i++) {
		free(ask(trial->wrapper->tool.path, trial->command,
			 TEXTS("-c", "-xassembler", "-", "-o", trial->object, choices[i][0],
			       choices[i][1])));
		if (version_in_object(trial->object))
			trial->wrapper->sframe_options = choices[i];
	}
	return trial->wrapper->sframe_options != NULL;
}

/* Whether the linker makes one usable table of two. `option` is for the linker, or NULL. */
static bool merges(const struct trial *trial, const char *option)
{
	AUTO(error_clear) struct error ignored = { 0 };
	AUTO(verified_file_close) struct verified_file file = { 0 };
	AUTO(problems_clear) struct problems problems = { 0 };
	AUTO_FREE char *library = text_format("%s.so", trial->object);
	AUTO_FREE char *last =
		option ? text_format("%s%s", trial->command ? "-Wl," : "", option) : NULL;
	AUTO_FREE char *answer = ask(
		trial->wrapper->tool.path, trial->command,
		TEXTS("-nostdlib", "-shared", trial->object, trial->object, "-o", library, last));
	struct sframe_summary summary;
	bool is_usable = answer && verified_file_open(&file, library, &ignored) && file.image.elf &&
			 require_sframe(&file.image, &summary, &problems, &ignored);

	for (size_t i = 0; i < problems.count; i++)
		is_usable &= problems.items[i].kind == PROBLEM_SFRAME_UNCOVERED;
	return is_usable;
}

static bool collects_sections(const struct strlist *linker_words)
{
	bool collects = false;

	for (size_t i = 0; i < linker_words->count; i++) {
		const char *word = linker_words->items[i];

		if (text_is_any(word, TEXTS("--gc-sections", "-gc-sections", "--no-gc-sections")))
			collects = !strstr(word, "no-");
	}
	return collects;
}

static bool refuse_linker(const struct trial *trial, struct error *error)
{
	AUTO_FREE char *banner = ask(trial->wrapper->tool.path, trial->command,
				     TEXTS(trial->command ? "-Wl,--version" : "--version"));

	/* A linker that does not even start has a message of its own. */
	if (!banner)
		return true;
	banner[strcspn(banner, "\n")] = '\0';
	if (merges(trial, NULL))
		return FAIL(error,
			    "sframe = yes, but %s drops the SFrame table with --gc-sections; leave "
			    "that out, use GNU ld 2.46 or later" WAY_OUT,
			    banner);
	return FAIL(error,
		    "sframe = yes, but the linker, %s, cannot merge SFrame tables; use the GNU ld "
		    "that goes with the assembler (-fuse-ld=bfd)" WAY_OUT,
		    banner);
}

static bool check_link(const struct trial *trial, const struct strlist *linker_words,
		       struct error *error)
{
	if (!version_in_object(trial->object))
		free(ask("as", NULL, TEXTS("--gsframe", "-o", trial->object)));

	/* With no object to try, the check after the link must tell. */
	const uint8_t expected = version_in_object(trial->object);
	if (expected && !merges(trial, collects_sections(linker_words) ? "--gc-sections" : NULL))
		return refuse_linker(trial, error);
	for (size_t i = 0; expected && i < linker_words->count; i++) {
		const bool is_output = i > 0 && text_equal(linker_words->items[i - 1], "-o");
		const uint8_t version = is_output ? 0 : version_in_object(linker_words->items[i]);

		if (version != 0 && version != expected)
			return FAIL(error,
				    "sframe = yes, but %s has SFrame version %u and the linker "
				    "merges only "
				    "version %u; rebuild it with the linker's binutils" WAY_OUT,
				    linker_words->items[i], version, expected);
	}
	return true;
}

bool sframe_check_compiler(struct wrapper *wrapper, const struct cc_command *command,
			   struct error *error)
{
	AUTO(trial_clear) struct trial trial = { .wrapper = wrapper, .command = command };
	AUTO(strlist_clear) struct strlist linker_words = { 0 };
	const bool links = command->stage >= CC_STAGE_PARTIAL_LINK && !is_claimed();

	if (!is_wanted(wrapper) || !(links || assembles(command)))
		return true;
	trial.object = scratch_path(&trial.scratch, "sframe.o", error);
	if (!trial.object)
		return false;
	if (!assemble(&trial) && assembles(command))
		return FAIL(
			error,
			"sframe = yes, but the assembler of %s cannot emit SFrame for this target; "
			"use "
			"GNU as 2.40 or later (with clang before 22, -fno-integrated-as)" WAY_OUT,
			wrapper->tool.path);
	for (size_t i = 0; i < command->arguments.count; i++) {
		const struct cc_argument *argument = &command->arguments.items[i];

		if (argument->role == CC_OBJECT)
			strlist_add(&linker_words, argument->value);
		else if (argument->role == CC_TO_LINKER || argument->role == CC_LIST_TO_LINKER)
			cc_argument_linker_words(argument, &linker_words);
	}
	return !links || check_link(&trial, &linker_words, error);
}

bool sframe_check_linker(struct wrapper *wrapper, const struct strlist *words, struct error *error)
{
	AUTO(trial_clear) struct trial trial = { .wrapper = wrapper };

	if (!is_wanted(wrapper) || is_claimed())
		return true;
	trial.object = scratch_path(&trial.scratch, "sframe.o", error);
	return trial.object && check_link(&trial, words, error);
}
