fpenv(1)

# NAME

fpenv - put a build or a whole system under fpcc

# SYNOPSIS

*fpenv* [*--runtime*] [*--*] [_name_=_value_]... _command_...++
*fpenv* [*--runtime*] *--print*[=*env*]++
*fpenv* *--install* [*--root* _dir_] [*--preset* _name_] [*--dry-run*]++
*fpenv* *--refresh*|*--uninstall* [*--root* _dir_] [*--dry-run*]++
*fpenv* *--show-config*

# DESCRIPTION

*fpenv* runs _command_ with its C, C++, Rust, Go and Zig tools under *fpcc*(1).
It puts a directory of shims first on *PATH*, and edits no build file.

# OPTIONS

*--print*, *--print=env*
	Print the variables for a shell's *eval*, or as unquoted _name_=_value_
	lines for a CI job.

*--runtime*
	Run a program, not a build: make the JVM, Node.js, Python, .NET and Erlang
	keep and name their frames.

*--show-config*
	Show each setting in force with its origin, and the tools found.

*--help*, *--version*
	Show the usage or the version.

# INJECTION

*--install*
	Put the system's compilers and linkers under the wrappers, however they are
	called. Each gets the suffix _.fpcc-real_, and a copy of the wrapper takes
	its place. Under dpkg it is diverted, and a hook takes in later compilers.
	Run from a bundle outside the root, *fpenv* copies the bundle to _/opt/fpcc_.

*--refresh*
	In an injected root, take in compilers that were installed, upgraded or
	removed. In any other, do nothing.

*--uninstall*
	Restore the root, also after an interrupted install.

*--root* _dir_
	Change the root file system in _dir_, not _/_. No link is followed out of it.

*--preset* _name_
	Put the preset *buildroot* or *profiling* in force.

*--dry-run*
	Only say what would change.

# FILES

_~/.cache/fpcc_
	The shims.

_/var/lib/fpcc/injection_
	The record of an install.

_/etc/dpkg/dpkg.cfg.d/fpcc_
	The hook for dpkg.

# EXIT STATUS

The command's, or 2 for an error of *fpenv*, 126 if the command cannot be run,
and 127 if it was not found.

# EXAMPLES

```
fpenv make
fpenv --install --root rootfs --preset buildroot
```

# SEE ALSO

*fpcc*(1), *fpcheck*(1), *fpcc.ini*(5)
