#!/usr/bin/env bats
# What the last release wrote and accepted, as tests/compatibility/record stored it in release/.

load ../e2e/helpers
load observe

setup() {
	enter_sandbox
}

# Puts its command before each observation, so that each line stands alone.
spell_out() {
	awk '/^\$ / { command = $0; next } { print command " -> " $0 }' "$1" | sort
}

@test "every command has the same exit code, and every JSON field is still there" {
	observe >now.txt
	run -0 comm -23 <(spell_out "$STORED/observed.txt") <(spell_out now.txt)
	# CHANGELOG.md has the upgrade step for this one.
	[[ $output == '$ FPCC_LOG=log fpcc -static main.c old.c -> log .status "pass"' ]]
}

@test "a stored log adds up to the same report" {
	run -1 fpcheck report --format=json "$STORED/log"
	jq -e --slurpfile old "$STORED/report.json" '. as $new | $old[0] |
		all(paths(scalars) as $path | getpath($path) == ($new | getpath($path)); .)' <<<"$output"
}

@test "each value of a stored configuration is in force" {
	FPCC_CONFIG=$STORED/fpcc.ini run -0 fpenv --show-config
	while read -r key _ value; do
		grep -E "^ *$key *= *$value.*fpcc.ini:" <<<"$output"
	done < <(sed '/^\[exempt/,$d' "$STORED/fpcc.ini" | grep '= .' | grep -v '= no$')
	says by-symbol all-keys
}

@test "a root that the release injected is refreshed and restored" {
	make_small_root
	before=$(list_root)
	mv root/usr/bin/gcc{,.fpcc-real}
	cp "$FPCC_BIN/fpcc" root/usr/bin/gcc
	while read -r type path target; do
		[[ $type != d ]] || mkdir -p "root/$path"
		[[ $type != l ]] || ln -s "$target" "root/$path"
	done <"$STORED/injected-root.txt"
	cp "$STORED/injection" root/var/lib/fpcc
	diff <(list_root) "$STORED/injected-root.txt"
	root/usr/local/bin/fpenv --refresh --root root
	root/usr/local/bin/fpenv --uninstall --root root
	diff <(list_root) <(echo "$before")
	cmp /usr/bin/gcc root/usr/bin/gcc
}
