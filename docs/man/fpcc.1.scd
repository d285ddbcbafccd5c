fpcc(1)

# NAME

fpcc, fpc++, fpld, fprustc - compile with frame pointers, and verify each link

# SYNOPSIS

*fpcc* [_launcher_] [_compiler_] _argument_...++
*fpc++* [_launcher_] [_compiler_] _argument_...++
*fpld* [_linker_] _argument_...++
*fprustc* [_rustc_] _argument_...

# DESCRIPTION

These stand in for *cc*, *c++*, *ld* and *rustc*, and have no options of their
own. They remove the flags that omit frame pointers, add those that keep them,
and run the real tool. After a link they check every function of the output. If
one would break a profiler's stack walk, they name it and the input that it came
from, and remove the output.

A first argument that names a known tool, as in *fpcc clang* or *fpcc ccache
gcc*, is the tool to run. A link to *fpcc* under a tool's name runs the next
tool of that name on *PATH*; *fpenv*(1) makes such links for a whole build.

Queries, kernel builds and targets other than Linux pass through. The probes of
autoconf, CMake, Meson, cgo and Cargo get the flags, and never fail. Links are
verified for x86-64, AArch64 and riscv64.

# ENVIRONMENT

*FPCC_MODE*
	*enforce* (the default), *warn*, *inject* or *off*.

*FPCC_CC*, *FPCC_CXX*, *FPCC_LD*, *FPCC_RUSTC*
	The real tool, with any arguments.

*FPCC_CONFIG*
	One more configuration file.

*FPCC_DEBUG*
	With 1, print the final command, quoted for a shell.

*fpcc.ini*(5) has the other variables.

# EXIT STATUS

The real tool's, or:

*1*
	The link was refused.

*2*
	A bad configuration or response file, or an output that could not be checked.

*127*
	The real tool is missing, or wrappers call each other in a loop.

# EXAMPLES

```
make CC=fpcc CXX=fpc++
RUSTC_WRAPPER=fprustc CC=fpcc CXX=fpc++ cargo build --release
```

# SEE ALSO

*fpcheck*(1), *fpenv*(1), *fpcc.ini*(5)
