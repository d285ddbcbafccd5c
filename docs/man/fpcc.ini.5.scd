fpcc.ini(5)

# NAME

fpcc.ini - settings and exemptions for fpcc

# DESCRIPTION

Everything works without a configuration file. Settings are read from these
places, and a later one wins:

. _fpcc.ini_ and _conf.d/\*.ini_, in _PREFIX/etc/fpcc_ and then in _/etc/fpcc_.
  These are the system files.
. _$XDG_CONFIG_HOME/fpcc/fpcc.ini_.
. The nearest _.fpcc.ini_ in or above the working directory. It may not name
  programs or a log.
. The file that *FPCC_CONFIG* names.
. The variables below.

An unknown key or value is an error. *fpenv --show-config* prints what is in
force.

# SECTION [fpcc]

*mode* (*FPCC_MODE*)
	*enforce*, the default, refuses a bad link. *warn* only prints the report,
	*inject* adds the flags and does not verify, and *off* changes nothing.
	Inline assembly that the flags would make wrong is refused in *warn* mode too.
	In *inject* mode it goes unnoticed.

*keep-symbols* (*FPCC_KEEP_SYMBOLS*)
	With *yes*, a command that would strip everything removes only debug info.

*sframe* (*FPCC_SFRAME*)
	With *yes*, the wrappers also emit an SFrame table, and check it at the link.

*log* (*FPCC_LOG*)
	This file gets a line of JSON for each rewritten command and each link.

*locked*
	With *yes* in a system file, the mode, severities and exemptions come from
	system files alone.

*package-log*
	With *yes* in a system file, a Debian package's build logs to
	_../NAME_VERSION.fpcc.log_, and an RPM's to
	_$RPM_BUILD_DIR/NAME-VERSION-RELEASE.fpcc.log_.

*package-exemptions*
	With *yes* in a system file, the exemptions in _debian/fpcc.ini_ or
	_$RPM_SOURCE_DIR/NAME.fpcc.ini_ count, also when locked.

*look-limit* (*FPCC_LOOK_LIMIT*)
	The most directory entries that the last look of *fpenv*(1) reads. The default
	is 500000.

# SECTION [tools]

*cc* (*FPCC_CC*), *cxx* (*FPCC_CXX*), *ld* (*FPCC_LD*), *rustc* (*FPCC_RUSTC*)
	These name the real tool, with any arguments.

*launcher* (*FPCC_LAUNCHER*)
	This program runs the compiler: ccache, sccache, distcc or icecc.

# SECTION [severity]

A function that would break a stack gets a class, which says where it came from.
Each class is a key here, and takes *error*, *warning* or *ignore*.

*toolchain*
	The function is in the compiler's own runtime, such as a static libc. The
	default is *auto*, which ignores it, but gives one line of warning for a
	static C library without frames.

*assembly*
	It is written in assembly. That is a warning by default.

*prebuilt*
	It is compiled code from a library directory of the system. That is an error
	by default.

*compiled*
	It is any other compiled code. That is an error by default.

*unknown*
	The verifier could not decide on the function. It is ignored by default.

*unverified*
	No function of the file was judged, as in one for another architecture. The
	default is *auto*, which gives one line of warning for a Linux program, and
	ignores any other file.

*unseen*
	The last look of *fpenv*(1) found a file that breaks stacks, and that no link
	accepted. That is a warning by default.

# SECTIONS [exempt NAME]

An exemption accepts the code that it names. It needs a *reason*, and at least
one of the keys below, each with a glob. If a key is repeated, any of its globs
may match. If there are different keys, all of them must match. A glob with a
slash is relative to the file that holds it, and its \* also matches slashes.
Any other glob matches a base name.

*source*
	This matches a source file, which is then compiled with its own flags.

*symbol*
	This matches a function's name in the symbol table.

*object*
	This matches an object, an archive or _archive_(_member_).

*output*
	This matches the linked file.

*fpcheck*(1) applies *source* and *object* only through *--build-log*.

# EXAMPLE

```
[exempt kernels]
source = kernels/haswell/*.c
reason = inline assembly needs rbp
```

# SEE ALSO

*fpcc*(1), *fpcheck*(1), *fpenv*(1)
