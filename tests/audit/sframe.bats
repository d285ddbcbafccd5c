#!/usr/bin/env bats
# fpcheck --sframe, and sframe = yes in the wrappers.
# shellcheck disable=SC2030,SC2031 # each test exports its own settings
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

SFRAME=("${FRAMES[@]}" "-Wa,--gsframe")

problems() {
	report '[.files[0].problems[]? | .kind + (.name // "" | sub("^(?=.)"; ":"))] | join(" ")' --sframe "$1"
}

# patch_table FILE OFFSET BYTES
patch_table() {
	local start
	start=$(objdump -h "$1" | awk '$2 == ".sframe" { print $6 }')
	printf %b "$3" | dd of="$1" bs=1 seek=$((0x$start + $2)) conv=notrunc status=none
}

write_cxx_with_shared_inline() {
	local shared='extern "C" int puts(const char *);
		[[gnu::noinline]] inline int shared() { return puts("") + 1; }'
	echo "$shared int other(); int main() { return shared() + other(); }" >a.cpp
	echo "$shared int other() { return shared() + 1; }" >b.cpp
}

@test "a merged table passes, stripped too, and has readelf's counts" {
	for target in x86_64 aarch64; do
		"$target-linux-gnu-gcc" "${SFRAME[@]}" main.c parse.c -o app
		run -0 fpcheck --sframe app
		same "$(report '.files[0].sframe | "\(.version) \(.entries) \(.rows)"' --sframe app)" \
			"$(readelf --sframe app | grep -E 'Version:|Num F' | grep -o '[0-9]*$' | xargs)"
		llvm-strip app
		run -0 fpcheck --sframe app
	done
}

@test "what each linker breaks is named" {
	same "$(problems good)" sframe-missing
	for linker in gold lld mold; do
		gcc "${SFRAME[@]}" -fuse-ld=$linker main.c parse.c -o app
		same "$(problems app)" "sframe-concatenated sframe-no-segment"
	done
	write_cxx_with_shared_inline
	gcc "${SFRAME[@]}" -fuse-ld=mold a.cpp b.cpp -o app
	[[ $(problems app) == *sframe-stale* ]]
	gcc "${SFRAME[@]}" -c main.c
	gcc "${FRAMES[@]}" main.o parse.c -o app
	same "$(problems app)" sframe-uncovered:parse
	run -1 fpcheck --sframe app
	same "${lines[1]}" "  parse: no SFrame entry"
}

@test "a table that is unsorted, stale or damaged is named" {
	gcc "${SFRAME[@]}" main.c parse.c -o whole
	for case in '3 \x00 sframe-unsorted' '28 \xff\xff\xff\x0f sframe-unsorted sframe-stale' \
		'2 \x09 sframe-damaged' '8 \xff\xff\xff\xff sframe-damaged' '36 \xff\xff\xff sframe-damaged'; do
		read -r offset bytes expected <<<"$case"
		cp whole app
		patch_table app "$offset" "$bytes"
		same "$(problems app)" "$expected"
	done
}

@test "sframe = yes emits a table, silently and as the flag by hand would" {
	export FPCC_SFRAME=yes
	run -0 fpcc -O2 main.c parse.c -o app
	same "$output" ""
	run -0 fpcheck --sframe app
	gcc "${SFRAME[@]}" main.c parse.c -o by-hand
	cmp app by-hand
}

@test "sframe = yes refuses, in one line, the tools that cannot do it" {
	export FPCC_SFRAME=yes
	write_cxx_with_shared_inline
	for linker in gold lld mold; do
		run -2 fpc++ -fuse-ld=$linker a.cpp b.cpp -o app
		[[ ${#lines[@]} == 1 && $output == *"cannot merge SFrame tables"* ]]
	done
	for compiler in clang riscv64-linux-gnu-gcc; do
		run -2 fpcc "$compiler" -c parse.c
		[[ ${#lines[@]} == 1 && $output == *"cannot emit SFrame"* ]]
	done
	run -0 fpcc clang -fno-integrated-as -c parse.c
	run -2 env FPCC_LD=ld.gold fpld -shared parse.o -o app
	[[ $output == *"cannot merge SFrame tables"* ]]
	patch_table parse.o 2 '\x07'
	run -2 fpcc main.c parse.o -o app
	[[ ${#lines[@]} == 1 && $output == *"parse.o has SFrame version 7"* ]]
	run -2 fprustc - -o app <<<'fn main() {}'
	[[ $output == *"rustc cannot emit SFrame"* && ! -e app ]]
	# Whether the linker can collect sections depends on its version.
	run fpcc -Wl,--gc-sections main.c parse.c -o app
	[[ $output == *"drops the SFrame table with --gc-sections"* ]] || fpcheck --sframe app
}

@test "sframe = yes fails a link without a table, and warns of gaps" {
	gcc "${FRAMES[@]}" -c main.c parse.c
	export FPCC_SFRAME=yes
	run -1 fpcc main.o parse.o -o app
	[[ $output == *"error: app: sframe = yes, but it has no usable SFrame table"* && ! -e app ]]
	run -0 env FPCC_MODE=warn fpcc main.o parse.o -o app
	run -0 fpcc main.c parse.o -o app
	[[ $output == *"warning: app: "*"parse: no SFrame entry" ]]
	printf '[exempt old]\nsymbol = parse\nreason = test\n' >.fpcc.ini
	run -0 fpcc main.c parse.o -o app
	same "$output" ""
}

@test "the tools are judged by what they make, and not by their names" {
	export FPCC_SFRAME=yes
	mkdir kit
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/sh' 'case " $* " in *" --version "*) exec echo mold 2.42;; esac' 'exec ld.bfd "$@"' >kit/ld
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/bash' '[[ $* != *--gsframe* || $* == *--allow-experimental-sframe* ]] || exit 1' \
		'exec gcc "${@/-Wa,--allow-experimental-sframe/-w}"' >kit/clang
	chmod +x kit/*
	run -0 fpcc kit/clang -Bkit main.c parse.c -o app
	run -0 fpcheck --sframe app
}
