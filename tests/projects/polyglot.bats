#!/usr/bin/env bats
# C, C++, Rust and cgo in one program.

load ../e2e/helpers
load recipes

@test "the example gets frames from warm frameless caches" {
	enter_sandbox
	use_offline_cargo
	use_own_go_cache
	cp -r "$ROOT/examples/polyglot/." .
	export CC='ccache gcc' CXX='ccache g++'
	functions=(print_number count_to count_twice count_and_flush)

	make
	for function in "${functions[@]}"; do
		[[ $(verdict_of "$function" service) == violation ]]
	done
	make clean

	export FPCC_LOG=$PWD/log
	recipe Make
	[[ $(./service | xargs) == '1 2 1 2 4 lines' ]]
	for function in "${functions[@]}"; do
		[[ $(verdict_of "$function" service) == framed ]]
	done
	all_pass x86_64 service libnative.so libnative.a
	[[ $(logged_links pass) == 2 ]]
}
