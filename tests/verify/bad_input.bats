#!/usr/bin/env bats
# Files that cannot be checked never pass, and large ones are still judged.
# shellcheck source=tests/verify/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

assert_refused() {
	run -2 fpcheck "$1"
	[[ $output == *"$1"*"$2"* ]]
}

# overwrite FILE SECTION OFFSET BYTES
overwrite() {
	local start
	start=$(objdump -h "$1" | awk -v name="$2" '$2 == name { print $6 }')
	printf %b "$4" | dd of="$1" bs=1 seek=$((0x$start + $3)) conv=notrunc status=none
}

@test "what is no ELF file is named for what it is" {
	touch empty
	echo 'int main;' >text.c
	mkfifo pipe
	assert_refused empty "the file is empty"
	assert_refused text.c "not an ELF file"
	assert_refused pipe "not a regular file"
	assert_refused missing "No such file"
}

@test "a file that is cut off anywhere is refused" {
	build_broken_app
	ar rc both.a main.o parse.o
	for file in app main.o both.a; do
		size=$(stat -c %s "$file")
		for length in 20 63 100 $((size / 3)) $((size / 2)) $((size - 70)) $((size - 2)); do
			head -c "$length" "$file" >short
			assert_refused short truncated
		done
	done
}

@test "an archive that is cut off between two members is refused" {
	build_broken_app
	ar rc both.a main.o parse.o
	truncate -s -$(($(stat -c %s parse.o) + 60)) both.a
	assert_refused both.a truncated
}

@test "damaged tables are named" {
	build_broken_app
	cp app bad-unwind
	overwrite bad-unwind .eh_frame 0 '\xf0\xff\xff\x0f'
	assert_refused bad-unwind ".eh_frame has a bad entry"
	printf '\x09' | dd of=app bs=1 seek=4 conv=notrunc status=none
	assert_refused app "unknown class"
	head -c 100 /dev/zero >table
	objcopy --add-section .gopclntab=table main.o bad-go.o
	assert_refused bad-go.o "Go's table of functions is damaged"
	ar rcT thin.a parse.o
	rm parse.o
	assert_refused thin.a "parse.o of the thin archive: No such file"
}

@test "another architecture is unverified" {
	echo 'int f(void) { return 1; }' >f.c
	for target in i386:i386 powerpc64le:ppc64le s390x:s390x; do
		clang "--target=${target%:*}-linux-gnu" -c f.c
		assert_refused f.o "unverified: there is no decoder"
		[[ $(query '"\(.arch) \(.status)"' f.o) == "${target#*:} unverified" ]]
	done
}

@test "files whose code is elsewhere are unverified" {
	build_broken_app
	objcopy --only-keep-debug app app.debug
	assert_refused app.debug "unverified: it holds no code"
	for compiler in gcc clang; do
		"$compiler" -flto -c parse.c
		assert_refused parse.o "unverified: it holds code for link-time optimisation"
	done
	gcc -flto -c parse.c
	ld -r main.o parse.o -o mixed.o
	assert_refused mixed.o "unverified: it holds code for link-time optimisation"
	gcc "${FRAMES[@]}" -flto -ffat-lto-objects -c parse.c
	run -0 fpcheck parse.o
	strip main.o
	assert_refused main.o "unverified: it is an object without symbols"
	as -o empty.o </dev/null
	assert_refused empty.o "unverified: it holds no code"
}

@test "startup code alone does not make a pass of a file that could not be judged" {
	echo '.globl f; .type f, @function; f: .byte 0xd6, 0xd6; .size f, 2' >f.s
	gcc -shared -Wa,--noexecstack f.s -o f.so
	assert_refused f.so "unverified: none of its code could be judged"
}

@test "the last of a million instructions in one function is reached" {
	for body in 'jz .+2; push %rax' 'call *%rax; jmp .+2' 'jmp *%rax; call *%rax'; do
		echo ".type huge, @function; huge: push %rbp; mov %rsp, %rbp
			.rept 500000; $body; .endr
			xor %ebp, %ebp; ret; .size huge, . - huge" | as -o huge.o
		[[ $(verdict_of huge.o huge) == "violation clobbered" ]]
	done
}

@test "code after many called places in one long run of plain instructions is reached" {
	echo '.set i, 0; .rept 10000; call .Lrun + 5 * i + 1; .set i, i + 1; .endr; ret
		.Lrun: .fill 800000, 5, 0x909090b8; ret
		.globl last; last: push %rax; call *%rax; pop %rax; ret' | as -o run.o
	ld -shared -s run.o -o run.so
	[[ $(verdict_of run.so last) == "violation call-without-frame" ]]
}
