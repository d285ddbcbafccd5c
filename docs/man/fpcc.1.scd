fpcc(1)

# NAME

fpcc, fpc++, fpld, fprustc, fpcc-launch - compile with frame pointers, and verify each link

# SYNOPSIS

*fpcc* [_launcher_] [_compiler_] _argument_...++
*fpc++* [_launcher_] [_compiler_] _argument_...++
*fpld* [_linker_] _argument_...++
*fprustc* [_rustc_] _argument_...++
*fpcc-launch* [_launcher_] _compiler_ _argument_...

# DESCRIPTION

These stand in for *cc*, *c++*, *ld* and *rustc*, and have no options of their
own. They remove the flags that omit frame pointers, add those that keep them,
and run the real tool. After a link they check every function of the output. If
one would break a profiler's stack walk, they name it and the input that it came
from, and remove the output.

A first argument that names a known tool, as in *fpcc clang* or *fpcc ccache
gcc*, is the tool to run. *fpcc-launch* takes its first argument for a C
compiler, whatever that is called. A link to *fpcc* under a tool's name runs the
next tool of that name on *PATH*; *fpenv*(1) makes such links for a whole build.

A query such as *--version* passes through unchanged, and so does a command for
a kernel or for a system other than Linux. The test programs of autoconf, CMake,
Meson, cgo and Cargo get the flags, but are never refused. Links are verified
for x86-64, AArch64 and riscv64.

# ENVIRONMENT

*FPCC_MODE*
	*enforce*, the default, refuses a bad link. *warn* only prints the report,
	*inject* adds the flags and does not verify, and *off* changes nothing.
	Inline assembly that the flags would make wrong is refused in *warn* mode too.
	In *inject* mode it goes unnoticed.

*FPCC_CC*, *FPCC_CXX*, *FPCC_LD*, *FPCC_RUSTC*
	These name the real tool, with any arguments.

*FPCC_CONFIG*
	This names one more configuration file.

*FPCC_DEBUG*
	With 1, the wrapper prints the command that it runs, quoted for a shell.

*NO_COLOR*
	If it is set, a refusal is never coloured.

*fpcc.ini*(5) has the other variables.

# EXIT STATUS

It is the real tool's, or one of these:

*1*
	The link was refused, or an object would be wrong with frame pointers.

*2*
	The configuration or a response file is bad, or the output could not be
	checked.

*127*
	The real tool is missing, or wrappers call each other in a loop.

# EXAMPLES

```
make CC=fpcc CXX=fpc++
RUSTC_WRAPPER=fprustc CC=fpcc CXX=fpc++ cargo build --release
```

# SEE ALSO

*fpcheck*(1), *fpenv*(1), *fpcc.ini*(5)
