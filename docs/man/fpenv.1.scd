fpenv(1)

# NAME

fpenv - put a build or a whole system under fpcc

# SYNOPSIS

@SYNOPSIS@

# DESCRIPTION

@COMMANDS@
# FILES

_~/.cache/fpcc_
	The shims, the settings that are stored for sandboxes, and what the last look
	needs: its time in each directory, and the code that links have accepted.

_PREFIX/lib/fpcc/libfpcc-hook.so_
	The library that catches each tool as it starts.

_/var/lib/fpcc/injection_
	The record of an install.

_/etc/dpkg/dpkg.cfg.d/fpcc_
	The hook for dpkg.

# SEE ALSO

*fpcc*(1), *fpcheck*(1), *fpcc.ini*(5)
