#!/usr/bin/env bats
# Real projects and build systems.

setup() {
	PATH=$FPCC_BIN:$PATH
	ROOT=$BATS_TEST_DIRNAME/../..
	cd "$BATS_TEST_TMPDIR" || return
}

@test "bzip2 builds as with the flags typed by hand, and passes its tests" {
	for cc in gcc clang; do
		"$ROOT/scripts/fetch-source" bzip2 $cc --skip-patches
		cd $cc
		make -s CC="$cc -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer" \
			CFLAGS=-O2 bzip2 >../theirs.log 2>&1
		mv bzip2 ../theirs
		make -s clean
		FPCC_CC=$cc make -s CC=fpcc CFLAGS=-O2 bzip2 >../ours.log 2>&1
		cmp bzip2 ../theirs
		cmp ../ours.log ../theirs.log
		make -s test
		[[ $("$ROOT/tests/tools/cfi-oracle" bzip2 | awk '$2 == "violation" { print $3 }') == _start ]]
		cd "$BATS_TEST_TMPDIR"
	done
}
