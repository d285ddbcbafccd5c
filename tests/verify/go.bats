#!/usr/bin/env bats
# Go programs, whose functions come from Go's own table. FPCC_TEST_GO picks another Go.
# shellcheck source=tests/verify/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

go() {
	GOCACHE=$BATS_FILE_TMPDIR/cache GOFLAGS=-mod=mod command "${FPCC_TEST_GO:-go}" "$@"
}

write_program() {
	echo 'module example' >go.mod
	cat >main.go <<-GO
		package main
		$1
		type block [64]int
		//go:noinline
		func double(values *block) (result block) {
			copied := *values
			for i, value := range copied { result[i] = 2 * value }
			return
		}
		func main() { println(double(&block{})[0], $2) }
	GO
}

@test "pure Go passes on amd64 and arm64, also stripped" {
	write_program "" 0
	for arch in amd64 arm64; do
		for flags in "" "-s -w"; do
			CGO_ENABLED=0 GOARCH=$arch go build -ldflags="$flags" -o program
			run -0 fpcheck program
			[[ $output != *unknown* ]]
			[[ $(verdict_of program main.double) == framed ]]
		done
	done
}

@test "cgo passes when its C has frames, and fails when it has not" {
	write_program '// #include <stdio.h>
// int greet(void) { return puts("") + 1; }
import "C"' 'C.greet()'
	export CGO_ENABLED=1 CC=gcc
	for mode in exe pie; do
		for flags in "" "-s -w"; do
			CGO_CFLAGS="-O2 ${FRAMES[*]}" go build -buildmode=$mode -ldflags="$flags" -o program
			run -0 fpcheck program
			[[ $(verdict_of program main.double) == framed ]]
		done
	done
	CGO_CFLAGS=-O2 go build -o program
	[[ $(verdict_of program greet) == "violation call-without-frame" ]]
}

@test "a plugin passes, also stripped" {
	write_program "" 0
	for flags in "" "-s -w"; do
		CGO_ENABLED=1 CC=gcc CGO_CFLAGS="-O2 ${FRAMES[*]}" \
			go build -buildmode=plugin -ldflags="$flags" -o plugin.so
		run -0 fpcheck plugin.so
		[[ $output != *unknown* ]]
	done
}

@test "a program's own Go assembly is not exempt" {
	write_program "func spoil() int" "spoil()"
	cat >spoil_amd64.s <<-'ASM'
		TEXT ·spoil(SB), $8-8
			MOVQ $1, BP
			MOVQ BP, ret+0(FP)
			RET
	ASM
	for flags in -trimpath=false -trimpath; do
		CGO_ENABLED=0 go build "$flags" -ldflags="-s -w" -o program
		[[ $(query '.functions[] | select(.verdict == "violation") | .name' program) == main.spoil ]]
	done
}
