/* One list of functions, merged from the symbols, the unwind tables and Go's table. */
#pragma once

#include "discover/program.h"

/* Fills `program->list`, once its code and unwind tables are read. */
bool tables_list_functions(struct program *program, struct error *error);
