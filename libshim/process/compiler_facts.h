/* What only the compiler can say about itself. Each answer is cached, because clang is slow. */
#pragma once

#include "argv/cc_command.h"
#include "argv/target.h"
#include "base/error.h"
#include "process/real_tool.h"

/* The target that `compiler` builds `command` for. Most compilers are never asked. */
bool compiler_target(const struct real_tool *compiler, const struct cc_command *command,
		     struct target *target, struct error *error);

/* Whether it passes -Map on to a linker that knows the option, as zig and tcc do not. */
bool compiler_writes_maps(const struct real_tool *compiler);
