#!/usr/bin/env bats
# The flags follow the compiler's target, and not the host.

load helpers

setup() {
	enter_sandbox
	write_program
}

# Prints the flags that the wrapper adds to a compile.
added() {
	rm -f log
	FPCC_LOG=log fpcc "$@" -Werror -O2 -S old.c || return
	[[ ! -e log ]] || jq -r '.added | join(" ")' log
}

# usage: adds FLAGS COMPILER [ARGUMENT...]
adds() {
	run -0 added "${@:2}"
	[[ $output == "$1" ]]
}

@test "each target gets its flags, and its compiler takes them" {
	adds "${FRAME_FLAGS[*]}" gcc -m32
	adds "${FRAME_FLAGS[*]}" gcc -ffreestanding
	adds "${FRAME_FLAGS[*]}" aarch64-linux-gnu-gcc
	adds "${FRAME_FLAGS[*]}" clang --target=riscv64-linux-gnu
	adds -mbackchain clang -target s390x-linux-gnu
	for target in powerpc64le-linux-gnu arm-linux-gnueabihf wasm32 bpf x86_64-w64-mingw32 \
		aarch64-none-elf; do
		adds "" clang --target=$target
	done
	adds "" gcc -D__KERNEL__
	adds "" gcc -D __UBOOT__
}

@test "riscv64 gcc gets the leaf flag only if it takes it" {
	expected=${FRAME_FLAGS[0]}
	if riscv64-linux-gnu-gcc "${FRAME_FLAGS[@]}" -S old.c; then
		expected=${FRAME_FLAGS[*]}
	fi
	adds "$expected" riscv64-linux-gnu-gcc
}

@test "a compiler is asked for its target once, until it changes" {
	# shellcheck disable=SC2016 # the script expands it
	script cc 'echo "$1" >>calls' 'exec clang --target=s390x-linux-gnu "$@"'
	adds -mbackchain ./cc
	adds -mbackchain ./cc
	[[ $(grep -c dumpmachine calls) == 1 ]]
	script cc 'exec gcc "$@"'
	adds "${FRAME_FLAGS[*]}" ./cc
}

@test "a missing home is not created" {
	XDG_CACHE_HOME='' HOME=$PWD/absent adds "${FRAME_FLAGS[*]}" clang
	[[ ! -e absent ]]
}

verify_cross_links() {
	ignore_toolchain
	"$1" -O2 -fomit-frame-pointer -c old.c
	for flag in -g -static -s; do
		silently fpcc "$1" -O2 $flag main.c old.c
		run -1 fpcc "$1" -O2 $flag main.c old.o
		says "a.out: 1 of" "in old.o:"
	done
}

@test "AArch64 links are verified" {
	verify_cross_links aarch64-linux-gnu-gcc
}

@test "riscv64 links are verified" {
	verify_cross_links riscv64-linux-gnu-gcc
}

@test "an architecture without a decoder is logged as unverified" {
	FPCC_LOG=log run -0 fpcc gcc -m32 -shared -fPIC -nostdlib old.c
	[[ $(jq -r 'select(.event == "link") | .status + " " + .arch' log) == "unverified i386" ]]
	printf '[severity]\nunverified = error\n' >.fpcc.ini
	run -1 fpcc gcc -m32 -shared -fPIC -nostdlib old.c
	says "no decoder"
}
