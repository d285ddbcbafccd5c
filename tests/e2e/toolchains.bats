#!/usr/bin/env bats
# fpenv with compilers that are named by a path, have another name, or come later.
# shellcheck disable=SC2016 # CMake and the scripts expand these
# shellcheck disable=SC2030,SC2031 # each test has its own variables

load helpers

setup() {
	enter_sandbox
	write_program
	mkdir -p kit/bin
	KIT=$PWD/kit/bin
}

# usage: project LANGUAGES LINE...
project() {
	printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' "project(p $1)" "${@:2}" >CMakeLists.txt
}

@test "CMake keeps the identity of a cross compiler that CC names by its path" {
	echo 'mov x0, x1' >move.S
	project 'C ASM' 'file(WRITE ${CMAKE_BINARY_DIR}/ar ${CMAKE_AR})' 'add_library(move STATIC move.S)' \
		'add_custom_target(own ALL ${CMAKE_C_COMPILER} -O2 -c ${CMAKE_SOURCE_DIR}/old.c)'
	CC=$(command -v aarch64-linux-gnu-gcc) fpenv cmake -B build
	fpenv cmake --build build
	grep aarch64-linux-gnu-ar build/ar
	readelf -h build/old.o | grep AArch64
	[[ $(verdict_of old build/old.o) == framed ]]
}

@test "CMake finds the programs beside a compiler that is not on PATH" {
	project C 'add_library(old STATIC old.c)' 'get_filename_component(beside ${CMAKE_C_COMPILER} DIRECTORY)' \
		'find_program(SCANNER clang-scan-deps HINTS ${beside} NO_DEFAULT_PATH REQUIRED)'
	script "$KIT/own-linux-gcc" 'exec /usr/bin/gcc "$@"'
	script "$KIT/own-linux-gcc-ar" "touch $PWD/used" 'exec gcc-ar "$@"'
	script "$KIT/own-linux-gcc-ranlib" 'exec gcc-ranlib "$@"'
	script "$KIT/clang-scan-deps"
	CC=$KIT/own-linux-gcc fpenv cmake -B build -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
	fpenv cmake --build build
	[[ -e used ]]
}

@test "a CC of one word stays one word, with its name, whichever compiler is on PATH" {
	script "$KIT/gcc" 'exec /usr/bin/clang "$@"'
	cp "$KIT/gcc" "$KIT/odd"
	mkdir kit/share
	script build 'test -d "$(dirname "$CC")/../share" && basename "$CC" && $1 "$CC" -O2 -c old.c'
	for compiler in "$KIT/gcc" "$KIT/odd"; do
		for launcher in '' ccache fpcc-launch; do
			rm old.o
			[[ $(CC=$compiler fpenv fpenv ./build $launcher) == "${compiler##*/}" ]]
			[[ $(verdict_of old old.o) == framed ]]
			grep -a 'clang version' old.o
		done
	done
}

@test "a cache that runs first tells two compilers of one name apart" {
	script "$KIT/gcc" 'exec /usr/bin/clang "$@"'
	for compiler in /usr/bin/gcc "$KIT/gcc"; do
		CC=$compiler fpenv sh -c '/usr/bin/ccache $CC -O2 -c old.c'
	done
	grep -a 'clang version' old.o
}

@test "a path is wrapped as an argument of make, behind another program, and if it is relative" {
	script own 'exec /usr/bin/gcc "$@"'
	for compiler in /usr/bin/gcc 'nice -n5 /usr/bin/gcc -pipe' ./own; do
		fpenv make -B CC="$compiler" CFLAGS=-O2 old.o
		[[ $(verdict_of old old.o) == framed ]]
	done
	XDG_CACHE_HOME="$PWD/my cache" && mkdir "$XDG_CACHE_HOME"
	fpenv make -B CC=/usr/bin/gcc CFLAGS=-O2 old.o
	[[ $(verdict_of old old.o) == framed ]]
}

@test "a path is wrapped when a script hands it to make" {
	for command in 'make -B CC:=/usr/bin/clang old.o' 'CC=/usr/bin/clang make -B old.o'; do
		rm old.o
		CFLAGS=-O2 fpenv sh -c "$command"
		[[ $(verdict_of old old.o) == framed ]]
	done
}

@test "every link to a compiler is wrapped, unless the name makes it another program" {
	ln -s /usr/bin/gcc "$KIT/native"
	ln -s /usr/bin/clang "$KIT/cl"
	PATH=$PATH:$KIT
	fpenv native -O2 -c old.c
	[[ $(verdict_of old old.o) == framed ]]
	FPCC_DEBUG=1 run -0 fpenv cl /c old.c '-###'
	[[ $output != *-fno-omit-frame-pointer* ]]
}

@test "a CMake project in Fortran builds with frames" {
	printf '%s\n' 'program a' 'print *, 1' 'end program' >a.f90
	project Fortran 'add_executable(app a.f90)'
	fpenv cmake -B build -DCMAKE_BUILD_TYPE=Release
	fpenv cmake --build build
	fpcheck build/app
}

@test "make and ninja take in a toolchain that was put on PATH after fpenv" {
	script "$KIT/cc" "touch $PWD/used" 'exec /usr/bin/gcc "$@"'
	printf '%s\n' 'rule cc' '  command = cc -O2 -c $in' 'build old.o: cc old.c' >build.ninja
	eval "$(fpenv --print)"
	PATH=$KIT:$PATH
	for command in 'make CFLAGS=-O2' ninja 'env CC=/usr/bin/gcc make CFLAGS=-O2'; do
		rm old.o
		$command old.o
		[[ -e used && $(verdict_of old old.o) == framed ]]
	done
}

@test "a compiler of an unknown name is caught if CC names it, but no other word of CC is" {
	cp "$(realpath /usr/bin/gcc)" "$KIT/icx"
	ln -s /usr/lib kit/lib
	for compiler in "$KIT/icx" "nice $KIT/icx" "ccache $KIT/icx"; do
		fpenv make -B CC="$compiler" CFLAGS=-O2 old.o
		[[ $(verdict_of old old.o) == framed ]]
	done
	[[ $(CC="nice $KIT/icx" fpenv printenv FPCC_HOOK) == *::icx ]]
}

@test "a cache that runs a script keeps its frameless objects apart" {
	script mpicc 'exec gcc "$@"'
	ccache ./mpicc -O2 -c old.c
	fpenv ccache ./mpicc -O2 -c old.c
	[[ $(verdict_of old old.o) == framed ]]
}

@test "clang-tidy can use the commands that CMake records" {
	project C 'add_executable(app main.c old.c)'
	export CMAKE_EXPORT_COMPILE_COMMANDS=ON
	CC=/usr/bin/gcc fpenv cmake -B one
	CC=gcc cmake -B two -DCMAKE_C_COMPILER_LAUNCHER=fpcc
	CC='fpcc /usr/bin/gcc' cmake -B three
	for build in one two three; do
		clang-tidy --checks='-*,bugprone-assert-side-effect' -p $build main.c
	done
}

# Like Bazel, it runs a command outside the project, with no variable but PATH.
make_sandbox() {
	mkdir project
	script project/sandbox 'cd .. && exec env -i PATH="$PATH" "$@"'
	cd project || return
}

@test "the project's and the user's exemptions hold in a sandbox that clears the environment" {
	make_sandbox
	run -1 fpenv ./sandbox cc main.c old.o
	printf '%s\n' '[exempt old]' 'symbol = old' 'reason = bought' >.fpcc.ini
	silently fpenv ./sandbox cc main.c old.o
	mkdir "$XDG_CONFIG_HOME/fpcc"
	mv .fpcc.ini "$XDG_CONFIG_HOME/fpcc/fpcc.ini"
	silently fpenv ./sandbox cc main.c old.o
}

@test "the mode and the log hold in such a sandbox, which stays empty, and only there" {
	make_sandbox
	FPCC_MODE=warn FPCC_LOG=log run -0 fpenv ./sandbox cc main.c old.o
	jq -es 'any(.event == "link")' log
	FPCC_MODE=warn run -0 fpenv ./sandbox XDG_CACHE_HOME="$XDG_CACHE_HOME" fpenv cc main.c old.o
	script "$KIT/gcc-99" 'exec env'
	FPCC_MODE=warn PATH=$KIT:$PATH run -0 fpenv ./sandbox gcc-99 --version
	[[ $output == *PATH=* && $output != *FPCC_MODE* ]]
	FPCC_MODE=warn run -1 fpenv env -u FPCC_MODE cc ../main.c ../old.o
}
