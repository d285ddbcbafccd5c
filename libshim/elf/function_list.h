/* A function and the list of them, which functions.h fills and searches. */
#pragma once

#include <stdint.h>

#include "elf/code.h"
#include "elf/eh_frame.h"

enum function_flag {
	/* It is entered by calls: so says its symbol's type, an FDE, Go's table or a call to it. */
	FUNCTION_CALLED = 1 << 0,
	/* A table gives its extent. Otherwise it may hold several functions, or data. */
	FUNCTION_SIZED = 1 << 1,
	/* Other files can call it. */
	FUNCTION_GLOBAL = 1 << 2,
	/* Its FDE may describe a frame at its first instruction, as for a cold part. */
	FUNCTION_MID_FRAME = 1 << 3,
	/* The next function cuts it short, so execution may run on into that one. */
	FUNCTION_RUNS_ON = 1 << 4,
	FUNCTION_GO = 1 << 5,
	FUNCTION_GO_LIBRARY_ASSEMBLY = 1 << 6,
	/* From the compiler's crtbegin or crtend file. */
	FUNCTION_CRTSTUFF = 1 << 7,
	/* The resolver of an indirect function. */
	FUNCTION_RESOLVER = 1 << 8,
	/* Stubs of the dynamic linker. */
	FUNCTION_PLT = 1 << 9,
	/* The .init or .fini section. */
	FUNCTION_INIT_FINI = 1 << 10,
	/* Bytes that belong to no function and do not decode as one. */
	FUNCTION_STRAY_BYTES = 1 << 11,
	FUNCTION_ENTRY_POINT = 1 << 12,
	FUNCTION_CONSTRUCTOR = 1 << 13,
	FUNCTION_DESTRUCTOR = 1 << 14,
	FUNCTION_GO_GENERATED = 1 << 15,
	/* The search for its end has shown its verdict too, which saves reading it again. */
	FUNCTION_SEEN_FRAMED = 1 << 16,
	FUNCTION_SEEN_LEAF = 1 << 17,
	FUNCTIONS_SEEN = FUNCTION_SEEN_FRAMED | FUNCTION_SEEN_LEAF,
};

struct function {
	uint64_t address;
	const char *name;      /* NULL without a symbol */
	const struct fde *fde; /* the one that covers its start, or NULL */
	uint32_t size;
	uint32_t flags;
};

struct functions {
	struct function *items;
	size_t count;
	size_t capacity;
};

struct data_range {
	uint64_t address;
	uint64_t end;
};

/* What becomes of the dynamic symbols, in a file that has no others. */
enum export_use {
	EXPORTS_LISTED,
	EXPORTS_LEFT_OUT,
};

/* All sorted. */
struct function_list {
	struct functions functions;       /* disjoint, and each within one range of code */
	struct functions labels;          /* symbols with no size, outside the functions */
	ARRAY_OF(struct data_range) data; /* disjoint parts of the code that symbols call data */
	bool has_go;
};
