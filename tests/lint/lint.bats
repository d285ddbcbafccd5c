#!/usr/bin/env bats
# fpcheck lint. What each rule finds, and leaves alone, is in cases/.
# shellcheck disable=SC2154 # bats sets $stderr
bats_require_minimum_version 1.5.0

setup() {
	PATH=$FPCC_BIN:$PATH
	cd "$BATS_TEST_TMPDIR" || return
	touch .git
}

@test "each rule finds what its cases mark, and nothing else" {
	echo 'A = 1' >Makefile
	rules=$(fpcheck lint --format=sarif | jq -r '.runs[0].tool.driver.rules[].id')
	[[ $rules ]]
	for rule in $rules; do
		grep -qF "<- $rule" "$BATS_TEST_DIRNAME/cases/$rule.cases"
		"$BATS_TEST_DIRNAME/run_cases.py" "$BATS_TEST_DIRNAME/cases/$rule.cases" "$rule"
	done
}

@test "text, JSON and SARIF give the rule, the place and the fix, and keep names as text" {
	mkdir $'a b\033'
	printf '%s\n' 'A = -fomit-frame-pointer # fpcheck: ignore' 'B = -fomit-frame-pointer' >$'a b\033/x.mk'
	run -1 fpcheck lint
	[[ ${lines[0]} == 'a b\x1b/x.mk:2: -fomit-frame-pointer omits frame pointers [omit-flag]' ]]
	[[ ${lines[1]} == '  fix: remove it'* && ${lines[2]} == '1 finding in 1 build file, 1 silenced'* ]]
	run -2 --separate-stderr fpcheck lint --format=json . missing
	jq -e '.schema == 1 and [.files[].status] == ["fail", "error"] and (.files[0] |
		.path == "a b\u001b/x.mk" and .kind == "make" and .silenced == 1 and
		(.findings[0] | .rule == "omit-flag" and .line == 2 and (.fix | startswith("remove"))))' <<<"$output"
	run -2 --separate-stderr fpcheck lint --format=sarif . missing
	jq -e '.version == "2.1.0" and (.runs[0] | (.results | length == 1) and
		(.invocations[0] | (.executionSuccessful | not) and (.toolExecutionNotifications | length == 1)) and
		(.results[0] | .ruleId == "omit-flag" and (.locations[0].physicalLocation |
			.artifactLocation.uri == "a%20b%1B/x.mk" and .region.startLine == 2)))' <<<"$output"
}

@test "a search passes over lookalikes, links, pipes and what builds have made" {
	mkdir -p node_modules target src
	touch target/CACHEDIR.TAG Makefile
	echo 'A = -fomit-frame-pointer' | tee node_modules/Makefile target/Makefile Makefile.PL Makefile~ build >config.toml
	ln -s .. src/loop
	mkfifo src/Makefile
	run -0 fpcheck lint
	[[ $output == '0 findings in 1 build file' ]]
}

@test "what cannot be checked is named, and never passes" {
	mkdir empty pipe
	mkfifo pipe/Makefile
	touch notes.txt
	echo 'A = 1' | iconv -t UTF-16 >Makefile
	printf 'project(a)\nset(A "b)\n' >CMakeLists.txt
	printf 'FROM gcc\nRUN <<END\nmake\n' >Dockerfile
	printf 'FROM\302\240gcc\n' >Containerfile
	for case in 'Containerfile|line 1: it has a non-breaking space' \
		'empty|no build file' 'missing|No such file' 'notes.txt|its name is not' \
		'pipe/Makefile|not a regular file' 'Makefile|UTF-16' 'CMakeLists.txt|line 2: a string' \
		'Dockerfile|line 2: no line ends the here-document END' '--format=xml|unknown format'; do
		run -2 --separate-stderr fpcheck lint "${case%|*}"
		[[ $stderr == *"${case#*|}"* ]]
	done
}

@test "variables that double, and nesting without end, do not hide what follows" {
	python3 - >Makefile <<-'EOF'
		print("A = x", *["A := $(A)$(A)"] * 100, "B = " + "$(strip " * 20000, sep="\n")
		print("all:\n\tstrip app")
	EOF
	run -1 fpcheck lint
	[[ ${lines[0]} == 'Makefile:104: strip '* ]]
	# shellcheck disable=SC2016 # it is make's variable
	python3 -c 'print("A =", "x" * 4000, "\nB =", "$A" * 20000)' >Makefile
	run -2 fpcheck lint
	[[ $output == *'too much text to follow'* ]]
}
