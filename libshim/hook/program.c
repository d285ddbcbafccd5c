#include "hook/program.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "hook/names.h"
#include "hook/state.h"

enum {
	/* The first three are the kernel's limits. */
	MOST_LINKS = 40,
	MOST_INTERPRETERS = 4,
	FIRST_LINE_SIZE = 256,
	MOST_SEGMENTS = 32,
	GO_BUILD_ID_NOTE = 4,
	/* A thread or a signal handler may have a stack of only a few pages. */
	USUAL_LINK_SIZE = 128,
};

/* The linker's name for the header of this very file. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

struct elf_file {
	long descriptor;
	ElfW(Phdr) segments[MOST_SEGMENTS];
	size_t segment_count;
};

bool hook_may_use(struct span path, int mode)
{
	if (path.length == 0 || path.length >= PATH_MAX)
		return false;

	char *copy = __builtin_alloca(path.length + 1);
	span_put(copy, path);
	return syscall(SYS_faccessat, AT_FDCWD, copy, mode) == 0;
}

bool hook_lists_compiler(const char *state, struct span name)
{
	struct span rest = span_of(hook_field(state, HOOK_COMPILERS).start);

	while (rest.length) {
		if (span_equal(span_take(&rest, ":"), name))
			return true;
	}
	return false;
}

/* Returns how many whole items it read. */
static size_t read_at(long descriptor, size_t offset, void *items, size_t item_size, size_t count)
{
	const long size = syscall(SYS_lseek, descriptor, offset, SEEK_SET) < 0
				  ? 0
				  : syscall(SYS_read, descriptor, items, item_size * count);

	return size > 0 ? (size_t)size / item_size : 0;
}

static size_t offset_of(const struct elf_file *file, size_t address)
{
	for (size_t i = 0; i < file->segment_count; i++) {
		const ElfW(Phdr) *segment = &file->segments[i];

		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			return address - segment->p_vaddr + segment->p_offset;
	}
	return 0;
}

/* ASan's shared library stops the program unless it is the first to be loaded. */
static bool needs_asan_first(const struct elf_file *file, const ElfW(Phdr) * dynamic)
{
	ElfW(Dyn) entries[16];
	size_t first_needed = 0;
	size_t strings = 0;
	char name[24];

	for (size_t at = 0; at < dynamic->p_filesz && !(strings && first_needed);
	     at += sizeof(entries)) {
		const size_t count = read_at(file->descriptor, dynamic->p_offset + at, entries,
					     sizeof(*entries), sizeof(entries) / sizeof(*entries));

		if (count == 0)
			return false;
		for (size_t i = 0; i < count; i++) {
			if (entries[i].d_tag == DT_NEEDED && !first_needed)
				first_needed = entries[i].d_un.d_val;
			if (entries[i].d_tag == DT_STRTAB && !strings)
				strings = offset_of(file, entries[i].d_un.d_ptr);
		}
	}

	const struct span needed = { name, read_at(file->descriptor, strings + first_needed, name,
						   1, sizeof(name)) };
	return span_starts_with(needed, "libasan.so") ||
	       span_starts_with(needed, "libclang_rt.asan");
}

static bool has_go_note(const struct elf_file *file, const ElfW(Phdr) * notes)
{
	ElfW(Word) words[64];
	const size_t count = read_at(file->descriptor, notes->p_offset, words, sizeof(*words),
				     sizeof(words) / sizeof(*words));

	for (size_t i = 0; i + 1 < count && i < notes->p_filesz / sizeof(*words); i++) {
		if (words[i] == GO_BUILD_ID_NOTE &&
		    span_equal((struct span){ (const char *)&words[i + 1], 4 },
			       (struct span){ "Go\0", 4 }))
			return true;
	}
	return false;
}

static enum program_kind examine_elf(long descriptor, const ElfW(Ehdr) * header)
{
	struct elf_file file;
	bool has_loader = false;
	bool is_go = false;

	if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
	    header->e_machine != __ehdr_start.e_machine)
		return PROGRAM_UNFIT;
	file.descriptor = descriptor;
	file.segment_count =
		read_at(descriptor, header->e_phoff, file.segments, sizeof(*file.segments),
			header->e_phnum < MOST_SEGMENTS ? header->e_phnum : MOST_SEGMENTS);
	for (size_t i = 0; i < file.segment_count; i++) {
		const ElfW(Phdr) *segment = &file.segments[i];

		if (segment->p_type == PT_DYNAMIC && needs_asan_first(&file, segment))
			return PROGRAM_UNFIT;
		has_loader |= segment->p_type == PT_INTERP;
		is_go |= segment->p_type == PT_NOTE && has_go_note(&file, segment);
	}
	return has_loader && !is_go ? PROGRAM_HOOKED : PROGRAM_DIRECT;
}

/* A script is what its interpreter is. */
static enum program_kind examine_content(const char *path, bool *is_script)
{
	union {
		ElfW(Ehdr) header;
		char text[FIRST_LINE_SIZE];
	} start;

	for (unsigned depth = 0; depth <= MOST_INTERPRETERS; depth++) {
		const long file = syscall(SYS_openat, AT_FDCWD, path,
					  O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

		/* A program need not be readable. */
		if (file < 0)
			return PROGRAM_HOOKED;

		const size_t size = read_at(file, 0, &start, 1, sizeof(start) - 1);
		struct span line = { start.text, size };
		const bool is_elf = size >= sizeof(start.header) && span_starts_with(line, ELFMAG);
		const enum program_kind kind =
			is_elf ? examine_elf(file, &start.header) : PROGRAM_HOOKED;

		syscall(SYS_close, file);
		*is_script |= !is_elf;
		if (!span_starts_with(line, "#!"))
			return size ? kind : PROGRAM_ABSENT;

		struct span interpreter = { 0 };
		for (line = span_from(line, 2); line.length && !interpreter.length;)
			interpreter = span_take(&line, " \t\n");
		span_put(start.text, interpreter);
		path = start.text;
	}
	return PROGRAM_ABSENT;
}

/* The kind of the name at which the path's symbolic links end. The path ends in a NUL. */
static enum name_kind kind_behind_links(struct span path)
{
	size_t room = USUAL_LINK_SIZE;

	for (unsigned steps = 0; steps < MOST_LINKS; steps++) {
		const struct span directory = { path.start, path.length - span_base(path).length };
		char *joined = __builtin_alloca(directory.length + room);
		char *target = span_put(joined, directory);
		const long length = syscall(SYS_readlinkat, AT_FDCWD, path.start, target, room);

		if (length <= 0)
			break;
		if ((size_t)length == room) {
			room = PATH_MAX;
			continue;
		}
		target[length] = '\0';
		path = span_of(target[0] == '/' ? target : joined);
	}
	return hook_name_kind(span_base(path));
}

enum program_kind hook_examine(const char *path, const char *state)
{
	const struct span whole = span_of(path);
	bool is_script = false;

	if (!hook_may_use(whole, X_OK))
		return PROGRAM_ABSENT;

	const enum program_kind content = examine_content(path, &is_script);
	if (content == PROGRAM_ABSENT)
		return PROGRAM_ABSENT;

	const enum name_kind called = hook_name_kind(span_base(whole));
	const enum name_kind behind = kind_behind_links(whole);
	if (behind == NAME_WRAPPER && !is_script)
		return PROGRAM_WRAPPER;

	/* A script with a host's or a tool's name is none itself. If it runs one, that is caught.
	 */
	if (called == NAME_HOST && !is_script)
		return PROGRAM_HOST;

	const bool is_named =
		called == NAME_C_COMPILER || called == NAME_OTHER_TOOL || behind == NAME_C_COMPILER;
	return (is_named && !is_script) || hook_lists_compiler(state, span_base(whole))
		       ? PROGRAM_TOOL
		       : content;
}
