#!/usr/bin/env bats
# fpenv's hook: no build goes around it, no build notices it, and no other program is disturbed.
# shellcheck disable=SC2016 # make, CMake and the inner shells expand these
# shellcheck disable=SC2030,SC2031 # each test has its own variables

load helpers
load roots

setup() {
	enter_sandbox
	write_program
	rm old.o
	printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(p C)' \
		'add_executable(app main.c old.c)' >CMakeLists.txt
}

# usage: makefile LINE...
makefile() {
	printf '%s\n' 'CFLAGS = -O2' "$@" 'main: main.o old.o' >Makefile
	rm -f main ./*.o
}

# usage: gives_frames FILE COMMAND...
gives_frames() {
	rm -f "$1"
	silently "${@:2}"
	[[ $(verdict_of old "$1") == framed ]]
}

# usage: undisturbed COMMAND... It does the same from fpenv itself and from a shell below it.
undisturbed() {
	local plain
	run "$@"
	plain="$status ${output//[0-9]/}"
	run fpenv "$@"
	echo "$*: $plain; under fpenv: $status $output"
	[[ "$status ${output//[0-9]/}" == "$plain" ]]
	run fpenv sh -c '"$@"' sh "$@"
	[[ "$status ${output//[0-9]/}" == "$plain" ]]
}

# ./start WAY COMMAND... runs the command through one function of the C library.
write_starter() {
	cat >start.c <<-'END'
		#define _GNU_SOURCE
		#include <fcntl.h>
		#include <spawn.h>
		#include <stdlib.h>
		#include <string.h>
		#include <sys/wait.h>
		#include <unistd.h>
		#define WAY(name, ...) if (!strcmp(v[1], #name)) status = name(__VA_ARGS__)
		int main(int count, char **v)
		{
			int status = 1, pid;
			WAY(execl, v[2], v[2], v[3], v[4], v[5], NULL);
			WAY(execlp, v[2], v[2], v[3], v[4], v[5], NULL);
			WAY(execle, v[2], v[2], v[3], v[4], v[5], NULL, environ);
			WAY(execv, v[2], v + 2);
			WAY(execvp, v[2], v + 2);
			WAY(execve, v[2], v + 2, environ);
			WAY(execvpe, v[2], v + 2, environ);
			WAY(posix_spawn, &pid, v[2], NULL, NULL, v + 2, environ);
			WAY(posix_spawnp, &pid, v[2], NULL, NULL, v + 2, environ);
			WAY(system, v[2]);
			wait(&status);
			return status != 0;
		}
	END
	fpcc "$@" start.c -o start
}

@test "a Makefile cannot go around it" {
	for line in 'CC = /usr/bin/clang' 'export PATH := /usr/bin:$(PATH)' 'unexport LD_PRELOAD' \
		$'CC = /usr/bin/gcc\nLDFLAGS = -B/usr/libexec/mold' 'CC = /usr/bin/ccache /usr/bin/gcc' \
		'CC = /usr/lib/ccache/gcc'; do
		makefile "$line"
		gives_frames main fpenv make -s
	done
	makefile 'CC = $(CROSS_COMPILE)gcc'
	gives_frames main fpenv make -s CROSS_COMPILE=/usr/bin/aarch64-linux-gnu-
	makefile 'all: ; $(MAKE) main CC=/usr/bin/clang'
	gives_frames main fpenv /usr/bin/make -s
}

@test "nor can a login shell, an empty environment, another preload or gnatmake" {
	HOME=$PWD gives_frames old.o fpenv bash -lc 'gcc -O2 -c old.c'
	FPCC_LOG=log gives_frames old.o fpenv env -i sh -c 'sh -c "/usr/bin/gcc -O2 -c old.c"'
	grep -q old.c log
	gives_frames old.o fpenv env LD_PRELOAD=libm.so.6 sh -c '/usr/bin/gcc -O2 -c old.c'
	echo 'with Ada.Text_IO; use Ada.Text_IO; procedure M is begin Put ("x"); Put ("y"); end M;' >m.adb
	fpenv gnatmake -q -O2 m.adb
	[[ $(verdict_of _ada_m m) == framed ]]
}

@test "a script that is named after an emulator or a debugger does not turn it off" {
	for name in qemu-build.sh gdb-build bazel-build.sh valgrind.sh; do
		script $name '/usr/bin/gcc -O2 -c old.c'
		gives_frames old.o fpenv ./$name
	done
}

@test "each way to start a program is caught, with glibc and with musl" {
	for compiler in gcc musl-gcc; do
		write_starter $compiler
		for way in execl execle execv execve posix_spawn; do
			gives_frames old.o fpenv ./start $way /usr/bin/gcc -O2 -c old.c
		done
		for way in execlp execvp execvpe posix_spawnp; do
			gives_frames old.o fpenv ./start $way gcc -O2 -c old.c
		done
		gives_frames old.o fpenv ./start system '/usr/bin/gcc -O2 -c old.c'
	done
}

@test "below a parent without the hook, tools are caught and the shims stay hidden" {
	FPCC_MODE=inject write_starter gcc -static
	printf '%s\n' '[exempt libc]' 'output = start' 'reason = it is static' >.fpcc.ini
	gives_frames old.o fpenv ./start execvp gcc -O2 -c old.c
	gives_frames old.o fpenv ./start execv /usr/bin/gcc -O2 -c old.c
	[[ $(fpenv ./start execvp sh -c 'command -v gcc') == "$(command -v gcc)" ]]
	gives_frames old.o bash -c 'eval "$(fpenv --print)"; /usr/bin/gcc -O2 -c old.c; true'

	# A static tool cannot catch itself, and so needs its shim.
	mkdir tools
	cp start tools/zig
	FPCC_DEBUG=1 PATH=$PWD/tools:$PATH run fpenv ./start execvp zig cc -c old.c
	says "zig cc -c old.c -fno-omit-frame-pointer"
}

@test "the build sees the real tools under their real names" {
	undisturbed sh -c 'command -v cc gcc ld make; gcc -v; cc --version; ld --absent'
	undisturbed env -i env
	undisturbed env -i A=1 sh -c env
	touch gcc
	undisturbed sh -c ./gcc
}

@test "a program that only has a tool's name runs as it is" {
	cp /bin/echo cc
	script go 'echo "$@" >>calls'
	[[ $(fpenv sh -c './cc -c old.c') == '-c old.c' ]]
	silently fpenv sh -c './go build'
	[[ $(<calls) == build ]]
}

@test "sanitizers, debuggers, and 32-bit, foreign and musl programs run as they do without" {
	fpcc gcc -fsanitize=address main.c old.c -o asan
	fpcc gcc main.c old.c -o plain
	fpcc musl-gcc main.c old.c -o musl
	fpcc aarch64-linux-gnu-gcc main.c old.c -o arm
	printf '#!%s\n' /usr/lib32/libc.so.6 >script32
	chmod +x script32
	undisturbed ./asan
	undisturbed ./musl
	undisturbed /usr/lib32/libc.so.6
	undisturbed ./script32
	undisturbed qemu-aarch64 -L /usr/aarch64-linux-gnu ./arm
	undisturbed sh -c 'ldd plain | cut -d "(" -f 1'
	[[ $(fpenv valgrind -q --error-exitcode=9 ./plain 2>&1) == old ]]
	run -0 fpenv gdb -q -batch -ex 'break main' -ex run -ex 'info sharedlibrary' -ex continue ./plain
	[[ $output == *libc.so*'exited normally'* && $output != *fpcc* ]]

	eval "$(fpenv --print)"
	[[ $(./asan 2>&1; qemu-aarch64 -L /usr/aarch64-linux-gnu ./arm 2>&1) == $'old\nold' ]]
}

@test "so do programs that have a loader but no C library" {
	echo 'void _start(void) { __asm__ volatile("syscall" : : "a"(60), "D"(7)); }' >bare.c
	fpcc gcc -nostdlib -pie bare.c -o bare
	readelf -l bare | grep interpreter
	run -7 ./bare
	undisturbed ./bare
}

@test "so do setuid programs, and those in a chroot" {
	need_own_mounts
	fpcc main.c old.c -o plain
	mkdir root
	ldd plain | grep -o '/[^ ]*' | xargs cp --parents -L -t root
	cp plain root
	FPCC_MODE=inject undisturbed "${UNSHARE[@]}" --root root /plain
	[[ -u /usr/bin/mount ]]
	FPCC_MODE=inject undisturbed /usr/bin/mount --version
}

@test "CMake keeps a preset on the way into fpenv and out of it, and when a compiler is installed" {
	mkdir bin
	PATH=$PATH:$PWD/bin
	echo '{"version": 3, "configurePresets": [{"name": "r", "generator": "Ninja", "binaryDir": "out/r",
		"cacheVariables": {"CMAKE_BUILD_TYPE": "Release", "CMAKE_C_COMPILER": "gcc"}}]}' >CMakePresets.json
	cmake --preset r
	fpenv cmake --preset r
	fpenv ninja -C out/r
	[[ $(verdict_of old out/r/app) == framed ]]
	ln -s /usr/bin/gcc bin/gcc-15
	fpenv cmake --preset r
	bash -c 'eval "$(fpenv --print)"; cmake --preset r; true'
	cmake --preset r
	grep CMAKE_BUILD_TYPE:STRING=Release out/r/CMakeCache.txt
}

@test "CMake keeps a directory that has stored the path of a shim, as release 0.1.0 left them" {
	old=$XDG_CACHE_HOME/fpcc/fpcc-shims-0123456789abcdef
	mkdir -p "$old"
	for name in gcc ninja ld fpcc-launch; do
		ln -s "$(realpath "$FPCC_BIN/fpcc")" "$old/$name"
	done
	configure=(cmake -G Ninja -DCMAKE_C_COMPILER=gcc)
	PATH=$old:$PATH CMAKE_C_COMPILER_LAUNCHER=$old/fpcc-launch "${configure[@]}" -B out/near \
		-DCMAKE_BUILD_TYPE=Release
	PATH=$old:$PATH "${configure[@]}" -B ../beside -DCMAKE_BUILD_TYPE=Release
	mkdir ../other
	sed "s|$PWD\$|/elsewhere|" ../beside/CMakeCache.txt >../other/CMakeCache.txt
	cp -r ../beside/CMakeFiles ../other
	grep "$old/gcc" out/near/CMakeFiles/*/CMakeCCompiler.cmake
	rm -r "$old"
	fpenv sh -c '"$@" -B out/near && ninja -C out/near && "$@" -B ../beside' sh "${configure[@]}"
	grep CMAKE_BUILD_TYPE:STRING=Release ../beside/CMakeCache.txt
	grep "$old/gcc" ../other/CMakeCache.txt
	grep CMAKE_BUILD_TYPE:STRING=Release out/near/CMakeCache.txt
	run -1 grep "$old" out/near/{CMakeCache.txt,build.ninja}
	[[ $(verdict_of old out/near/app) == framed ]]
}

@test "a CMake directory that was configured without fpenv gets frames" {
	CC=clang cmake -B b -DCMAKE_BUILD_TYPE=Release
	fpenv cmake --build b
	[[ $(verdict_of old b/app) == framed ]]
}

@test "what CMake records names the real compiler, also behind a cache that is given by its path" {
	echo 'file(WRITE ${CMAKE_BINARY_DIR}/helper ${CMAKE_C_COMPILER})' >>CMakeLists.txt
	CC=clang fpenv cmake -B b -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER_LAUNCHER=/usr/bin/ccache
	fpenv cmake --build b
	[[ $(verdict_of old b/app) == framed && $(<b/helper) == "$(command -v clang)" ]]
	run -1 grep -rl "$XDG_CACHE_HOME" b
}

@test "a script named configure does not make a probe of what fpenv runs below it" {
	makefile
	gcc -O2 -c old.c
	script configure.sh 'fpenv make -s'
	run -2 sh configure.sh
	says "fpcc: error: main"
}

@test "a hook that cannot be loaded gives one line, and the shims and the last look still work" {
	mkdir -p 'a place'/{bin,lib/fpcc}
	cp "$FPCC_BIN"/{fpcc,fpenv} 'a place/bin'
	hook=$(fpenv printenv LD_PRELOAD)
	for size in absent 0 2000; do
		[[ $size == absent ]] || head -c $size "$hook" >'a place/lib/fpcc/libfpcc-hook.so'
		run -0 'a place/bin/fpenv' sh -c 'gcc -O2 -c old.c'
		[[ $output == 'fpenv: warning: cannot load '* && ${#lines[@]} == 1 ]]
		[[ $(verdict_of old old.o) == framed ]]
	done
	run -0 'a place/bin/fpenv' sh -c '/usr/bin/clang -O2 main.c old.c -o app'
	says "cannot load" "(unseen)" "app: "

	cp "$hook" 'a place/lib/fpcc'
	gives_frames app 'a place/bin/fpenv' sh -c '/usr/bin/clang -O2 main.c old.c -o app'
	rm old.o
	run -0 'a place/bin/fpenv' sh -c 'rm a*/lib/fpcc/*; gcc -O2 -c old.c'
	[[ $output == 'fpenv: warning: '*'.so was removed during the build'* && ${#lines[@]} == 1 ]]
	[[ $(verdict_of old old.o) == framed ]]
}

@test "a cache that is removed gives one line, and the hook still works" {
	makefile
	run -0 fpenv sh -c 'rm -r "$XDG_CACHE_HOME"; make -s'
	[[ $output == 'fpenv: warning: '*'was removed during the build'* && ${#lines[@]} == 1 ]]
	[[ $(verdict_of old main) == framed ]]
}
