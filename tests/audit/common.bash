# Shared by the audit's tests. Each starts in a directory that holds the libraries good and bad.
# shellcheck disable=SC2034,SC2154 # the tests use these, and bats sets $status and $output
bats_require_minimum_version 1.5.0

programs=$BATS_TEST_DIRNAME/programs
FRAMES=(-O2 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer)

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	echo 'int puts(const char *); int parse(const char *text) { return puts(text) + 1; }' >parse.c
	echo 'int parse(const char *); int main(int argc, char **argv) { return parse(*argv) < 0; }' >main.c
	gcc "${FRAMES[@]}" -shared -fPIC parse.c -o good
	gcc -O2 -g -fomit-frame-pointer -shared -fPIC parse.c -o bad
}

setup() {
	PATH=$FPCC_BIN:$PATH
	unset LD_LIBRARY_PATH NO_COLOR
	export XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/no-config XDG_CACHE_HOME=$BATS_TEST_TMPDIR
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/{good,bad,parse.c,main.c} .
}

# Debian's and Ubuntu's kernels forbid it to ordinary users, and most containers to everyone.
need_sampling() {
	[[ $(fpcheck run true 2>&1) != *"sampling is not permitted"* ]] ||
		skip "sampling is not permitted; see docs/sampling.md"
}

# bulk.s: so much code with unwind rows that `fpcheck run` looks its functions up one by one.
write_bulk() {
	printf '%s\n' '.rept 10000' .cfi_startproc ret '.skip 450, 0xcc' .cfi_endproc .endr \
		'.section .note.GNU-stack, "", @progbits' >bulk.s
}

# place FILE PATH...
place() {
	local path
	for path in "${@:2}"; do
		install -D "$1" "$path"
	done
}

# report FILTER ARGUMENT...: applies a jq filter to the JSON report.
report() {
	{ fpcheck --format=json "${@:2}" 2>/dev/null || true; } | jq -r "$1"
}

# "member=status" for each file, in the report's order.
statuses() {
	report '[.files[] | "\(.member // .path)=\(.status)"] | join(" ")' "$@"
}

# All that is said of each file, but for the name of what holds it.
results() {
	report '.files[] | del(.path) | tojson' "$@"
}

same() {
	[[ $1 == "$2" ]] || {
		printf 'got:      %s\nexpected: %s\n' "$1" "$2"
		return 1
	}
}

# make_tar FILE MEMBER...: for archives that tar would not write. See tools/make_tar.py.
make_tar() {
	python3 "$BATS_TEST_DIRNAME/tools/make_tar.py" "$@"
}
