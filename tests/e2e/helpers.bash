# shellcheck shell=bash
# What the end-to-end tests share. Each test runs in an empty directory of its own.
# shellcheck disable=SC2034,SC2154 # the tests read these variables, and bats sets those

bats_require_minimum_version 1.5.0

ROOT=$(realpath "$BATS_TEST_DIRNAME/../..")
FRAME_FLAGS=(-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer)
LINKERS=(bfd gold lld mold)

enter_sandbox() {
	local variable
	for variable in "${!FPCC_@}"; do
		[[ $variable == FPCC_BIN || $variable == FPCC_SOURCE_CACHE ]] || unset "$variable"
	done
	unset CC CXX CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS
	export FPCC_SOURCE_CACHE=${FPCC_SOURCE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fpcc-sources}
	export PATH=$FPCC_BIN:$PATH LC_ALL=C TMPDIR=$BATS_TEST_TMPDIR/tmp
	export XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/config XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
	export CCACHE_DIR=$XDG_CACHE_HOME/ccache DISTCC_DIR=$XDG_CACHE_HOME DISTCC_HOSTS=localhost
	# bats waits for any server that a test leaves behind.
	export SCCACHE_IDLE_TIMEOUT=5
	mkdir "$BATS_TEST_TMPDIR"/{work,tmp,config,cache}
	cd "$BATS_TEST_TMPDIR/work" || return
}

# main.c calls old() in old.c, and old.o has no frame.
write_program() {
	echo 'int puts(const char *); int old(void) { return puts("old") < 0; }' >old.c
	echo 'int old(void); int main(void) { return old() > 0; }' >main.c
	gcc -O2 -fPIC -fomit-frame-pointer -c old.c
}

# usage: script NAME LINE...
script() {
	printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
	chmod +x "$1"
}

silently() {
	run "$@"
	echo "$*: status $status: $output"
	[[ $status == 0 && -z $output ]]
}

# Whether the output of the last `run` holds the texts, in this order.
says() {
	local text rest=$output
	for text; do
		[[ $rest == *"$text"* ]] || {
			printf 'no "%s" in:\n%s\n' "$text" "$output"
			return 1
		}
		rest=${rest#*"$text"}
	done
}

# usage: verdict_of FUNCTION_REGEX FILE
verdict_of() {
	fpcheck --all --format=json "$2" |
		jq -r --arg name "^$1\$" '.files[0].functions[] | select(.name // "" | test($name)).verdict'
}

# Appends the exemptions that the last `run` printed to .fpcc.ini, with a reason.
paste_exemption() {
	sed -n '/\[exempt/,/reason =/ { s/reason = .*/reason = it has no source/; p }' \
		<<<"$output" >>.fpcc.ini
}

# usage: like_the_real TOOL ARGUMENT...
like_the_real() {
	local ours=0 theirs=0
	"$@" >theirs.out 2>theirs.err </dev/null || theirs=$?
	fpcc "$@" >ours.out 2>ours.err </dev/null || ours=$?
	echo "$*: status $ours, and $theirs without fpcc"
	diff ours.out theirs.out
	diff ours.err theirs.err
	((ours == theirs))
}

# The system's static C library has no frames, which a link would warn of.
ignore_toolchain() {
	printf '[severity]\ntoolchain = ignore\n' >>.fpcc.ini
}
