fpcheck(1)

# NAME

fpcheck - check that programs keep their stacks walkable by frame pointers

# SYNOPSIS

*fpcheck* [*scan*] [_option_]... _path_...++
*fpcheck run* [_option_]... [*--*] _command_...++
*fpcheck run* [_option_]... *--pid*=_pid_++
*fpcheck explain* _file_ _symbol_++
*fpcheck report* [*--format*=*text*|*json*] _log_...++
*fpcheck lint* [*--format*=*text*|*json*|*sarif*] [_path_]...

# DESCRIPTION

*fpcheck* follows the machine code of each function, for x86-64, AArch64 and
riscv64. A function must have a frame record at every call, and may never use
the frame register for data.

A _path_ is an executable, shared library, object or static archive; or a
directory, tar file, .deb, .rpm or container image that holds some. *-* reads an
archive from stdin. Every violation fails, also in a static libc, unless a
*symbol* or *output* exemption of *fpcc.ini*(5) or a baseline accepts it.

# OPTIONS

*--all*
	List every function, not only violations and unknowns.

*--format*=*text*|*json*|*sarif*
	Text is for people, and may change.

*--deps*
	Also check the libraries that programs load.

*--root*=_dir_
	Look for those libraries in _dir_.

*--require-symbols*
	Fail a file whose functions have no symbols.

*--sframe*
	Fail a file whose SFrame table is missing or unusable.

*--baseline*=_file_
	Fail only on what _file_ does not list.

*--write-baseline*=_file_
	Accept all that fails now, and list it in _file_.

*--help*, *--version*
	Show the usage or the version.

# RUN

*run* samples a program with its threads and children. It shows how many stacks
are complete, and where the others break.

*--min-complete*=_percent_
	Exit with 1 if fewer stacks are complete.

*--frequency*=_hz_
	Samples for each second of CPU time; 99 by default.

*--pid*=_pid_
	Sample a running process, until it ends or Ctrl-C.

*--duration*=_seconds_
	With *--pid*, stop after this time.

*--folded*=_file_
	Write the stacks for flame-graph tools.

*--format*=*text*|*json*, *--output*=_file_
	The report's form, and a place for it other than stdout.

# EXPLAIN

*explain* shows the path to the instruction at fault. _symbol_ is a function's
name, or an address in it such as 0x1a40.

# REPORT

*report* adds up the logs that builds write with *FPCC_LOG*: what was rewritten,
verified, exempted and refused.

# LINT

*lint* finds what would break stacks in Dockerfiles and in the files of make,
CMake, Meson, Zig and Cargo, and runs nothing. Without a _path_ it searches the
working directory. A comment *fpcheck: ignore* _rule_ above a line silences a
finding.

# EXIT STATUS

*0*
	Checked, and no violation.

*1*
	Violations, or findings of *lint*.

*2*
	Bad usage, an unreadable or damaged file, or nothing that could be verified.
	It wins over 1.

# SEE ALSO

*fpcc*(1), *fpenv*(1), *fpcc.ini*(5)
