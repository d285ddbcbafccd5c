#!/usr/bin/env bats
# Hello world links silently, whatever the toolchain adds to it.

load helpers

setup() {
	enter_sandbox
	printf '#include <stdio.h>\nint main(void) { puts("hello"); }\n' >hello.c
	printf '#include <iostream>\nint main() { std::cout << "hello\\n"; }\n' >hello.cc
}

# usage: link_every_way WRAPPER COMPILER SOURCE
link_every_way() {
	local flag linker link quiet=()
	ignore_toolchain
	# clang itself calls some of the flags unused, in C or before the link.
	[[ $2 != clang* ]] || quiet=(-Qunused-arguments)
	for flag in -static -static-libstdc++ --coverage -fsanitize=address -flto -s; do
		silently "$1" "$2" "${quiet[@]}" -O2 $flag -c "$3" -o hello.o
		for linker in "${LINKERS[@]}"; do
			# lld cannot read gcc's LTO objects.
			[[ "$2 $flag $linker" != g*" -flto lld" ]] || continue
			rm -f log
			link=("$2" "${quiet[@]}" -O2 "$flag" -fuse-ld="$linker" hello.o)
			FPCC_LOG=log run -0 "$1" "${link[@]}"
			# gold has warnings of its own about clang's sanitizer runtime.
			[[ -z $output || $output == "$("${link[@]}" 2>&1)" ]]
			[[ $(<log) == *'"status":"pass"'* && $(./a.out) == hello ]]
			rm -f ./*.gcda
		done
	done
}

@test "C with gcc" {
	link_every_way fpcc gcc hello.c
}

@test "C with clang" {
	link_every_way fpcc clang hello.c
}

@test "C++ with g++" {
	link_every_way fpc++ g++ hello.cc
}

@test "C++ with clang++" {
	link_every_way fpc++ clang++ hello.cc
}

@test "compiled and linked in one command, static and stripped" {
	ignore_toolchain
	for linker in "${LINKERS[@]}"; do
		silently fpcc -O2 -static -s -fuse-ld="$linker" hello.c
	done
	silently fpc++ -O2 -static -s -flto hello.cc
	silently fpcc -O2 -static-pie hello.c
	silently fpcc -O2 -pg hello.c
	silently fpcc clang -O2 -s -fsanitize=address,undefined --coverage hello.c
}
