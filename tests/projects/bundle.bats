#!/usr/bin/env bats
# scripts/bundle, and how the bundle copies itself into a root. tests/packaging has the rest.
# shellcheck disable=SC2153 # make_root sets GCC

load ../e2e/helpers
load ../e2e/roots

setup() {
	enter_sandbox
}

@test "fpcc builds its own bundle, which is whole and injects a root that has none of its libraries" {
	# One build serves both ends, at the cheapest level at which gcc leaves frames out.
	script quick-cc 'exec fpcc "$@" -Og -fomit-frame-pointer'
	printf '%s\n' '[severity]' 'prebuilt = ignore' >static.ini
	CC=$PWD/quick-cc FPCC_CONFIG=$PWD/static.ini FPCC_LOG=$PWD/log "$ROOT/scripts/bundle" fpcc.tar.gz
	jq -es 'map(select(.event == "link" and (.probe | not))) |
		all(.status != "fail" and .counts.framed > 0) and (map(select(.counts.framed > 100)) | length >= 3)' log
	[[ $(tar -tf fpcc.tar.gz | cut -d / -f 1 | uniq) == fpcc ]]
	tar -xf fpcc.tar.gz
	ls fpcc/etc/fpcc/fpcc.ini fpcc/share/man/man1/{fpcc,fpcheck,fpenv}.1 \
		fpcc/share/licenses/fpcc/{fpcc,glibc,elfutils,libinih,libarchive,jansson,protobuf-c,LGPL-2.1}

	write_program
	silently fpcc/bin/fpenv sh -c '/usr/bin/gcc -O2 main.c old.c'
	[[ $(verdict_of old a.out) == framed ]]

	need_own_mounts
	make_root root
	before=$(snapshot root)
	fpcc/bin/fpenv --install --root root --preset buildroot
	cmp {,root/opt/}fpcc/lib/fpcc/libfpcc-hook.so
	mv fpcc moved
	run -0 "${UNSHARE[@]}" --root root /var/lib/fpcc/prefix/bin/fpenv --show-config
	says "locked = yes" /etc/fpcc/conf.d/50-buildroot.ini
	run -0 "${UNSHARE[@]}" --root root /opt/fpcc/bin/fpenv --install
	says "nothing was changed"
	run -1 "${UNSHARE[@]}" --root root /opt/fpcc/bin/fpcheck "$GCC.fpcc-real"
	moved/bin/fpenv --uninstall --root root
	diff <(echo "$before") <(snapshot root)
}
