# Shared by the verifier's tests. Each test starts in an empty directory, with no configuration.
# shellcheck disable=SC2034,SC2154 # the tests use these, and bats sets $status and $output
bats_require_minimum_version 1.5.0

programs=$BATS_TEST_DIRNAME/programs
tools=$BATS_TEST_DIRNAME/tools
built_tools=$FPCC_BUILD/tests/verify
FRAMES=(-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer)

setup() {
	PATH=$FPCC_BIN:$PATH
	export XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/no-config
	cd "$BATS_TEST_TMPDIR" || return
}

# query FILTER FILE...: applies a jq filter to the first file's report.
query() {
	{ fpcheck --all --format=json "${@:2}" || true; } | jq -r ".files[0] | $1"
}

verdict_of() {
	query ".functions[] | select(.name == \"$2\") | [.verdict, .reason // empty] | join(\" \")" "$1"
}

# Nothing is wrong or undecided in the file, and stripping it adds no violation.
assert_proven() {
	run -0 fpcheck "$1"
	[[ $output == "$1: pass: "*framed* && $output != *unknown* ]] || return
	[[ $1 == *.o ]] && return
	llvm-strip -o "$1.stripped" "$1"
	run -0 fpcheck "$1.stripped"
}

# assert_agreement FRAMED COMMAND...: a comparison of the short cuts with the plain ways finds no
# difference, though the filter passes at least that many functions with frames.
assert_agreement() {
	run -0 "${@:2}"
	[[ $output =~ ([0-9]+)" framed".*" 0 differences"$ ]] && ((BASH_REMATCH[1] >= $1))
}

# A program `app` in which only `parse` lacks a frame.
build_broken_app() {
	echo 'int puts(const char *);
int parse(const char *text) { return puts(text) + 1; }' >parse.c
	echo 'int parse(const char *); int main(int argc, char **argv) { return parse(*argv) < 0; }' >main.c
	gcc -O2 -g -c parse.c
	gcc -O2 -g "${FRAMES[@]}" -c main.c
	gcc main.o parse.o -o app
}
