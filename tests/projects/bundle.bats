#!/usr/bin/env bats
# scripts/bundle, and how the bundle copies itself into a root. tests/packaging has the rest.
# shellcheck disable=SC2153 # make_root sets GCC

load ../e2e/helpers
load ../e2e/roots

setup() {
	enter_sandbox
}

@test "the bundle is whole and static, and injects a root that has none of its libraries" {
	# shellcheck disable=SC2016 # the script expands it
	script quick-cc 'exec gcc "$@" -O0'
	CC=$PWD/quick-cc "$ROOT/scripts/bundle" fpcc.tar.gz
	[[ $(tar -tf fpcc.tar.gz | cut -d / -f 1 | uniq) == fpcc ]]
	tar -xf fpcc.tar.gz
	ls fpcc/etc/fpcc/fpcc.ini fpcc/share/man/man1/{fpcc,fpcheck,fpenv}.1 \
		fpcc/share/licenses/fpcc/{fpcc,glibc,elfutils,libinih,libarchive,jansson,LGPL-2.1}

	need_own_mounts
	make_root root
	before=$(snapshot root)
	fpcc/bin/fpenv --install --root root --preset buildroot
	mv fpcc moved
	run -0 "${UNSHARE[@]}" --root root /var/lib/fpcc/prefix/bin/fpenv --show-config
	says "locked = yes" /etc/fpcc/conf.d/50-buildroot.ini
	run -0 "${UNSHARE[@]}" --root root /opt/fpcc/bin/fpenv --install
	says "nothing was changed"
	run -1 "${UNSHARE[@]}" --root root /opt/fpcc/bin/fpcheck "$GCC.fpcc-real"
	moved/bin/fpenv --uninstall --root root
	diff <(echo "$before") <(snapshot root)
}
