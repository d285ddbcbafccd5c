#!/usr/bin/env bats
# The build-root preset: a log for each package, and how one opts out.

load helpers

setup() {
	enter_sandbox
	mkdir -p prefix/{bin,etc/fpcc/conf.d} hello/{debian,src/debian}
	cp "$FPCC_BIN/fpcc" prefix/bin
	cp "$ROOT/config/buildroot.ini" prefix/etc/fpcc/conf.d
	TOP=$PWD PATH=$PWD/prefix/bin:$PATH
	echo 'hello (1:2.10-3~a) unstable; urgency=low' >hello/debian/changelog
	echo 'bundled (1) unstable; urgency=low' >hello/src/debian/changelog
	cd hello/src || return
	write_program
}

exempt() {
	printf '%s\n' '[exempt old]' 'object = old.o' 'reason = it has no source' >"$1"
}

links_in() {
	jq -rs 'map(select(.event == "link") | .status, .reasons[]) | join(", ")' "$1"
}

@test "a Debian package has its own log, and opts out only in debian/fpcc.ini" {
	exempt .fpcc.ini
	FPCC_MODE=off run -1 fpcc main.c old.o
	says "exempt it in $TOP/hello/debian/fpcc.ini"
	exempt ../debian/fpcc.ini
	silently fpcc main.c old.o
	[[ $(links_in "$TOP/hello_2.10-3~a.fpcc.log") == 'fail, pass, it has no source' ]]

	printf '%s\n' '[exempt all]' 'source = *' 'output = *' >../debian/fpcc.ini
	run -2 fpcc -c main.c
	says "needs a reason"
	printf '%s\n' '[fpcc]' 'mode = off' >../debian/fpcc.ini
	run -2 fpcc -c main.c
	says "fpcc.ini:2: a package may not set 'mode'"
}

@test "a whole package opts out with the two exemptions of the manual" {
	sed -n '/^; debian\/fpcc.ini/,/^`/ { /^[[a-z]/p }' "$ROOT/docs/build-roots.md" >../debian/fpcc.ini
	silently fpcc -O2 main.c old.o
	[[ $(verdict_of main a.out) == violation ]]
}

@test "an RPM has its own log, and opts out in NAME.fpcc.ini among its sources" {
	mkdir -p "$TOP/rpm/SOURCES"
	cat >hello.spec <<-END
		Name: hello
		Version: 1
		Release: 2
		Summary: hello
		License: MIT
		%description
		%build
		fpcc $PWD/main.c $PWD/old.o
	END
	run -1 rpmbuild --define "_topdir $TOP/rpm" --define "_dbpath $TOP/rpm" -bc hello.spec
	exempt "$TOP/rpm/SOURCES/hello.fpcc.ini"
	rpmbuild --define "_topdir $TOP/rpm" --define "_dbpath $TOP/rpm" -bc hello.spec
	[[ $(links_in "$TOP/rpm/BUILD/hello-1-2.fpcc.log") == 'fail, pass, it has no source' ]]
}

@test "a changelog cannot choose where the log goes, and other builds get none" {
	rm -r debian
	for heading in '../x (1) a' 'x (1/../../y) a' 'x (1' ''; do
		echo "$heading" >../debian/changelog
		silently fpcc main.c old.c
	done
	[[ -z $(find "$BATS_TEST_TMPDIR" -name '*.fpcc.log') ]]
}
