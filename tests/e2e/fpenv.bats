#!/usr/bin/env bats
# fpenv's own work, and the shim for strip. Whole builds are in tests/projects.

load helpers

setup() {
	enter_sandbox
	write_program
}

shim_directory() {
	fpenv --print=env | sed -n 's/^PATH=//p' | cut -d : -f 1
}

sections() {
	readelf -SW "$1" | grep -oE '\.(symtab|debug_info)' | sort | xargs
}

@test "there are shims only for tools that exist, at a path that lasts" {
	mkdir tools
	PATH=$PATH:$PWD/tools
	shims=$(shim_directory)
	[[ -x $shims/gcc && -x $shims/aarch64-linux-gnu-gcc && -x $shims/ld.lld && -x $shims/strip ]]
	[[ ! -L $shims/gcc-99 && ! -L $shims/make ]]
	script tools/gcc-99
	script tools/protoc-gen-go
	script tools/not-a-cc
	ln -s absent tools/clang-98
	ln -s /usr/bin/gcc tools/native
	ln -s /usr/bin/clang tools/cl
	[[ $(shim_directory) == "$shims" && -x $shims/gcc-99 && -x $shims/native ]]
	[[ ! -L $shims/clang-98 && ! -L $shims/protoc-gen-go && ! -L $shims/not-a-cc && ! -L $shims/cl ]]
	rm tools/gcc-99
	[[ $(shim_directory) == "$shims" && ! -L $shims/gcc-99 ]]
	rm -r "$shims"
	[[ $(shim_directory) == "$shims" && -x $shims/gcc ]]
}

@test "a new home gets the shims, and a missing home is not made" {
	unset XDG_CACHE_HOME
	ln -s . home
	[[ $(HOME=$PWD/home shim_directory) == "$PWD/home/.cache/fpcc/"* ]]
	[[ $(HOME=$PWD/missing shim_directory) == "$TMPDIR/"* && ! -e missing ]]
	[[ $(XDG_CACHE_HOME=$PWD/new/cache shim_directory) == "$PWD/new/cache/fpcc/"* ]]
	[[ $(HOME=$PWD/missing XDG_CACHE_HOME=$PWD/missing/cache shim_directory) == "$TMPDIR/"* ]]
}

@test "--print gives the same environment to a shell and to a CI job, also when nested" {
	export FPCC_LOG=$'it\'s a $(log)' CC=/usr/bin/gcc RUSTC=/usr/bin/rustc
	fpenv --print=env >variables
	[[ $(grep -vxFf <(fpenv env) variables) == PATH=* ]]
	(
		path=$(fpenv printenv PATH)
		eval "$(fpenv --print)"
		[[ $FPCC_LOG == "$PWD/it's a \$(log)" && $(printenv PATH) == "$path" ]]
		while IFS='=' read -r name value; do
			[[ ${!name} == "$value" ]]
		done <variables
		[[ $(grep -vxFf <(fpenv env) variables) == PATH=* ]]
	)
	FPCC_LOG=$'a\nb' run -2 fpenv --print=env
	[[ $output == "fpenv: error: FPCC_LOG has a line break"* ]]
}

@test "a compiler in CC is wrapped, whatever its path or name" {
	script odd 'exec /usr/bin/gcc "$@"'
	for compiler in /usr/bin/gcc "$PWD/odd" '/usr/bin/ccache /usr/bin/gcc' 'nice -n5 gcc'; do
		fpenv CC="$compiler" make -B CFLAGS=-O2 old.o
		[[ $(verdict_of old old.o) == framed ]]
	done
}

@test "a tool that is given by its path is wrapped too" {
	silently fpenv /usr/bin/clang -O2 main.c old.c -o app
	[[ $(verdict_of old app) == framed ]]
}

@test "a compiler that went around the shims is named as the cause, with an exemption that lasts" {
	run -1 fpenv --no-hook sh -c '/usr/bin/gcc -O2 main.c old.c'
	says 'symbol = old' 'the compiler was not'
	paste_exemption
	silently fpenv --no-hook sh -c '/usr/bin/gcc -O2 main.c old.c'
}

@test "the project's file follows the build elsewhere, also beside a preset" {
	printf '%s\n' '[exempt old]' 'object = old.o' 'reason = none' >.fpcc.ini
	silently fpenv env -C "$TMPDIR" cc "$PWD/main.c" "$PWD/old.o"
	FPCC_CONFIG=$ROOT/config/profiling.ini silently fpenv env -C "$TMPDIR" cc -s "$PWD/main.c" "$PWD/old.o"
	[[ $(sections "$TMPDIR/a.out") == .symtab ]]
}

@test "--show-config says where each setting came from" {
	printf '%s\n' '[severity]' 'assembly = error' '[exempt old]' 'object = old.o' 'reason = none' >.fpcc.ini
	FPCC_MODE=warn run -0 fpenv --show-config
	output=$(tr -s ' ' <<<"$output")
	says 'mode = warn ; FPCC_MODE' 'keep-symbols = no ; default' "assembly = error ; $PWD/.fpcc.ini:2" \
		"[exempt old] ; $PWD/.fpcc.ini:3" 'object = old.o' /usr/bin/gcc
}

@test "bad usage and a bad configuration are named" {
	run -42 fpenv sh -c 'exit 42'
	run -2 fpenv
	says "no command"
	run -2 fpenv --absent
	says "unknown option '--absent'"
	run -2 fpenv --print=xml
	says "'xml' is not a format"
	run -127 fpenv $'absent\e'
	says "cannot run 'absent\\x1b'"
	run -126 fpenv ./main.c
	FPCC_MODE=never run -2 fpenv touch ran
	says FPCC_MODE
	[[ ! -e ran ]]
}

@test "a loop of wrappers ends with its chain" {
	mkdir loop
	for tool in gcc go rustc strip; do
		script loop/$tool "exec $tool \"\$@\""
		PATH=$PWD/loop:$FPCC_BIN run -127 /usr/bin/timeout 60 fpenv --no-hook $tool --version
		says "in a loop: $PWD/loop/$tool -> $PWD/loop/$tool"
	done
}

@test "a cache's own commands pass through its shim" {
	[[ $(fpenv ccache --version) == "$(ccache --version)" ]]
	[[ $(fpenv distcc --version) == "$(distcc --version)" ]]
}

@test "strip keeps symbols under the preset, and only then" {
	gcc -g main.c old.c -o whole
	fpenv strip -o bare whole
	[[ -z $(sections bare) ]]
	export FPCC_CONFIG=$ROOT/config/profiling.ini
	for command in strip 'strip -s' 'strip --strip-unneeded -R .comment' 'strip -xp' llvm-strip \
		'llvm-strip --strip-all'; do
		read -ra words <<<"$command"
		cp whole app
		silently fpenv "${words[@]}" app
		[[ $(sections app) == .symtab && $(verdict_of old app) == framed ]]
	done
	fpenv install -s whole installed
	[[ $(sections installed) == .symtab ]]
	fpenv strip --only-keep-debug -o debug whole
	[[ $(sections debug 2>/dev/null) == '.debug_info .symtab' ]]
}
