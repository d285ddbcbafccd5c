fpcc.ini(5)

# NAME

fpcc.ini - settings and exemptions for fpcc

# DESCRIPTION

Everything works without a file. Of these, the later wins:

. _fpcc.ini_ and _conf.d/\*.ini_, in _PREFIX/etc/fpcc_ and then in _/etc/fpcc_.
  These are the system files.
. _$XDG_CONFIG_HOME/fpcc/fpcc.ini_.
. The nearest _.fpcc.ini_ above the working directory. It may not name programs
  or a log.
. The file that *FPCC_CONFIG* names.
. The variables below.

An unknown key or value is an error. *fpenv --show-config* prints what is in
force.

# SECTION [fpcc]

*mode* (*FPCC_MODE*)
	*enforce*, the default, fails a bad link. *warn* only prints, *inject* does
	not verify, and *off* passes through.

*keep-symbols* (*FPCC_KEEP_SYMBOLS*)
	With *yes*, full stripping becomes stripping debug info.

*sframe* (*FPCC_SFRAME*)
	With *yes*, also emit SFrame, and check it at the link.

*log* (*FPCC_LOG*)
	A file that gets a line of JSON for each rewrite and each link.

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

# SECTION [tools]

*cc* (*FPCC_CC*), *cxx* (*FPCC_CXX*), *ld* (*FPCC_LD*), *rustc* (*FPCC_RUSTC*)
	The real tool, with any arguments.

*launcher* (*FPCC_LAUNCHER*)
	ccache, sccache, distcc or icecc.

# SECTION [severity]

Each key is a class of input, and takes *error*, *warning* or *ignore*.

*toolchain*
	The compiler's own runtime files. Ignored by default.

*compiled*
	An object with a compiler's marks. An error by default.

*prebuilt*
	Any other input from the system's library directories. An error by default.

*assembly*
	Any other object. A warning by default.

*unknown*
	Code that the verifier could not decide. Ignored by default.

*unverified*
	Another architecture, or not a user-space program. Ignored by default.

# SECTIONS [exempt NAME]

Each needs a *reason* and at least one glob. A repeated key means _or_, and
different keys mean _and_. A glob with a slash is relative to its file, and its
\* crosses slashes. Any other matches a base name.

*source*
	A source file. It is compiled as asked, and accepted at the link.

*symbol*
	A function's name in the symbol table.

*object*
	An object, an archive or _archive_(_member_).

*output*
	The linked file.

# EXAMPLE

```
[exempt kernels]
source = kernels/haswell/*.c
reason = inline assembly needs rbp
```

# SEE ALSO

*fpcc*(1), *fpcheck*(1), *fpenv*(1)
