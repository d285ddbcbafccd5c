#!/usr/bin/env bats
# The shim for zig.

load ../e2e/helpers
load recipes

setup() {
	local zig
	[[ -n ${FPCC_TEST_ZIG-} ]] || command -v micromamba >/dev/null ||
		skip "Debian has no zig: install micromamba, or set FPCC_TEST_ZIG"
	# The language still changes with each release, and the tests are written in this one.
	zig=${FPCC_TEST_ZIG:-$("$ROOT/scripts/fetch-conda" zig=0.15)/bin/zig}
	enter_sandbox
	mkdir ../bin
	ln -s "$zig" ../bin/zig
	# zig builds its runtime on first use, which takes longer than all of these tests.
	export PATH=$BATS_TEST_TMPDIR/bin:$PATH ZIG_GLOBAL_CACHE_DIR=$FPCC_SOURCE_CACHE/zig-cache
	export FPCC_LOG=$PWD/log
	write_program
	printf '%s\n' 'const write = @import("std").os.linux.write;' \
		'noinline fn say() void { _ = write(1, "a", 1); }' \
		'noinline fn greet() void { say(); say(); say(); }' 'pub fn main() void { greet(); }' >main.zig
	echo 'extern fn old() c_int; export fn twice() c_int { return old() + old(); }' >lib.zig
}

@test "zig cc and build-exe get frames, and keep symbols under the preset" {
	cat old.c >>main.c
	FPCC_CONFIG=$ROOT/config/profiling.ini recipe Zig
	all_pass x86_64 app main
	[[ $(verdict_of main.greet main) == framed && $(./main) == aaa && $(./app) == old ]]
	[[ $(logged_links pass) == 2 ]]
	export FPCC_KEEP_SYMBOLS=yes
	fpenv zig cc -Os -fomit-frame-pointer -s -Wl,--strip-all -o app main.c
	fpenv zig build-exe -OReleaseSmall -fomit-frame-pointer -fstrip main.zig
	[[ $(verdict_of main app) == framed && $(verdict_of main.greet main) == framed ]]
}

@test "zig c++, a cross target and zig as the configured compiler" {
	zig c++ -O2 -fomit-frame-pointer -target aarch64-linux-gnu -c old.c
	[[ $(verdict_of old old.o) == violation ]]
	fpenv zig c++ -O2 -fomit-frame-pointer -target aarch64-linux-gnu -c old.c
	all_pass aarch64 old.o
	FPCC_CC='zig cc' fpcc -O2 -fomit-frame-pointer -target native -c old.c
	all_pass x86_64 old.o
}

@test "a frameless object is refused and named, also in a stripped file" {
	mv old.o 'old one.o'
	run -1 fpenv zig cc -Os -s main.c 'old one.o'
	says "a.out: 1 of" "in old one.o:" "old+0x"
	run -1 fpenv zig build-lib -dynamic -fno-compiler-rt -OReleaseSmall lib.zig 'old one.o'
	says "liblib.so: 1 of" "in old one.o:" "old+0x"
	[[ ! -e a.out && ! -e liblib.so ]]
	paste_exemption
	silently fpenv zig build-lib -dynamic -fno-compiler-rt -OReleaseSmall lib.zig 'old one.o'
}

@test "a static library gets frames in each module" {
	echo 'const other = @import("other"); export fn f() c_int { return other.g() + 1; }' >root.zig
	echo 'extern fn old() c_int; pub noinline fn g() c_int { return old() + old(); }' >other.zig
	silently fpenv zig build-lib -OReleaseSmall --dep other -Mroot=root.zig -fomit-frame-pointer \
		-Mother=other.zig
	all_pass x86_64 libroot.a
}

@test "zig build warns of what it installs without frames" {
	cat >build.zig <<-'END'
		pub fn build(b: *@import("std").Build) void {
		    b.installArtifact(b.addExecutable(.{ .name = "app", .root_module = b.createModule(.{
		        .root_source_file = b.path("main.zig"),
		        .target = b.graph.host,
		        .optimize = .ReleaseSmall,
		        .omit_frame_pointer = b.option(bool, "omit", "") orelse false,
		    }) }));
		}
	END
	run -0 fpenv zig build -Domit
	says "fpcc: warning" "zig-out/bin/app" "omit_frame_pointer = false"
	silently recipe 'zig build'
	all_pass x86_64 zig-out/bin/app
}

@test "other commands and failures are zig's own" {
	like_the_real zig version
	like_the_real zig cc --version
	like_the_real zig build-exe absent.zig
	like_the_real zig absent
}

@test "a script around zig cc, as cargo-zigbuild writes it, compiles and links" {
	# shellcheck disable=SC2016
	script zigcc 'exec zig cc -target x86_64-linux-gnu.2.28 "$@"'
	export FPCC_CC=./zigcc
	echo precious >a.out
	silently fpcc -O2 main.c old.c -o app
	all_pass x86_64 app
	fpcc -O2 -c main.c
	for main in main.c main.o; do
		run -1 fpcc -O2 $main old.o -o app
		says "in old.o:" "old+0x"
	done
	[[ $(<a.out) == precious ]]
}
