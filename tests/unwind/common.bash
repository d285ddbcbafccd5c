# Shared by the tests of fpcheck unwind. Each starts in an empty directory, with no configuration.
# shellcheck disable=SC2034 # the tests use these
bats_require_minimum_version 1.5.0

tests=$BATS_TEST_DIRNAME/..
tools=$BATS_TEST_DIRNAME/tools

setup() {
	PATH=$FPCC_BIN:$PATH
	export XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/no-config
	cd "$BATS_TEST_TMPDIR" || return
}

same() {
	diff <(echo "$2") <(echo "$1")
}

# query FILTER ARGUMENT...: applies a jq filter to the first file's report.
query() {
	{ fpcheck unwind --format=json "${@:2}" || true; } | jq -r ".files[0] | $1"
}

# write_function NAME INSTRUCTIONS
write_function() {
	echo ".globl $1; .type $1, @function; $1: $2; .size $1, . - $1"
}

# The library `lib.so`, with one function that is wrong, one that is missing and one that is right.
build_library() {
	{
		write_function liar '.cfi_startproc; push %rbx; pop %rbx; ret; .cfi_endproc'
		write_function mute 'push %rbx; pop %rbx; ret'
		write_function fine '.cfi_startproc; ret; .cfi_endproc'
		echo '.globl alias; .type alias, @function; alias = liar'
		echo '.section .note.GNU-stack, "", @progbits'
	} >lib.s
	gcc -shared -nostdlib lib.s -o lib.so
}
