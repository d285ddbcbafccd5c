#!/usr/bin/env bats
# The gates for CI: symbols, baselines and SARIF.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# frameless NAME...: an object in which each function makes a call without a frame.
frameless() {
	printf '.type %s, @function\n' "$@" >functions.s
	printf '%s: call *%%rax; ret\n' "$@" >>functions.s
	as functions.s -o app.o
}

@test "--require-symbols fails a file whose functions lost their names" {
	gcc "${FRAMES[@]}" main.c parse.c -o app
	strip --strip-debug app
	run -0 fpcheck --require-symbols app
	strip app good
	run -0 fpcheck app
	run -1 fpcheck --require-symbols app
	[[ $output == *"it was stripped: 2 of 2 functions have no symbol"* ]]
	same "$(report '.files[0].problems[].kind' --require-symbols app)" no-symbols
	# Its one function is exported, so a profiler can still name it.
	run -0 fpcheck --require-symbols good
}

@test "a baseline outlives a rebuild, and only what is new fails" {
	place bad one/lib/libparse.so.1.0
	run -0 fpcheck --write-baseline known.json one
	same "$(jq -c . known.json)" '{"baseline":1,"files":{"lib/libparse.so":{"frames":{"parse":1}}}}'
	mkdir -p two/lib
	echo 'int before(int n) { return n * 7; }' | gcc -O1 -shared -fPIC -xc - parse.c -o two/lib/libparse.so.1.1
	tar -czf two.tgz -C two .
	run -0 fpcheck --baseline known.json two.tgz
	[[ $output == *"1 in the baseline"* ]]
	gcc -O2 -shared -fPIC main.c parse.c -o two/lib/libparse.so.1.1
	run -1 fpcheck --baseline known.json two
	[[ $output == *"  main+0x"* && $output != *"  parse+0x"* ]]
	same "$(report '[.files[0].functions[] | "\(.name)=\(.baseline)"] | sort | join(" ")' --baseline known.json two)" \
		"main=null parse=true"
	place bad one/lib/other.so
	run -1 fpcheck --baseline known.json one
}

@test "a baseline ignores clones' suffixes and Rust's hashes, but counts" {
	frameless f.part.0 g main.a _ZN3app4work17h0123456789abcdefE _RNvCs1a2B3c4D5e6_3app4work
	run -0 fpcheck --write-baseline known.json app.o
	frameless f.isra.3.cold g.llvm.123 main.a _ZN3app4work17hfedcba9876543210E _RNvCsZ9y8X7w6V5_3app4work
	run -0 fpcheck --baseline known.json app.o
	for new in main.b 'g g.part.1' _ZN3app4rest17h0123456789abcdefE _RNvCs1a2B3c4D5e6_3app4rest; do
		# shellcheck disable=SC2086 # one or two names
		frameless $new
		run -1 fpcheck --baseline known.json app.o
	done
}

@test "a baseline holds the other gates too" {
	run -0 fpcheck --sframe --write-baseline known.json good
	run -0 fpcheck --sframe --baseline known.json good
	cp bad good
	run -1 fpcheck --sframe --baseline known.json good
}

@test "a baseline of one version's directory holds for the next, and not for one beside it" {
	for pair in 'app-1.0 app-1.1' 'app-1.9-rc1 app-2' 'opt/v1.0/x-3-linux opt/v1.10.2/x-4-linux' 'python3.11 python3.12' \
		'jdk-17.0.9+9 jdk-17.0.10+7' 'app-1.0 app-1.1-SNAPSHOT'; do
		read -r old new <<<"$pair"
		make_tar old.tar "$old/lib/a.so=bad"
		make_tar new.tar "$new/lib/a.so=bad"
		make_tar both.tar "$old/lib/a.so=bad" "$new/lib/a.so=bad"
		fpcheck --write-baseline=known.json old.tar
		run -0 fpcheck --baseline=known.json new.tar
		[[ $output != *"no longer"* ]]
		same "$(statuses --baseline=known.json both.tar)" "$new/lib/a.so=fail $old/lib/a.so=pass"
	done
	for pair in 'lib32 lib64' 'app-1.0 other-1.0' 'app-1.0-x86_64 app-1.0-aarch64'; do
		make_tar old.tar "${pair% *}/a.so=bad"
		make_tar new.tar "${pair#* }/a.so=bad"
		fpcheck --write-baseline=known.json old.tar
		run -1 fpcheck --baseline=known.json new.tar
	done
}

@test "each format names stale entries, and --prune-baseline drops them and accepts nothing new" {
	frameless stays goes twice twice.part.1 grows
	fpcheck --write-baseline=known.json app.o bad
	cp known.json before.json
	frameless stays twice grows grows.part.1 new
	for format in text sarif sarif-github; do
		run -1 fpcheck --baseline=known.json --format=$format app.o
		[[ $output == *"3 entries of the baseline no longer occur"*"app.o: frames: goes: 1 fewer"* ]]
	done
	same "$(report '[.stale_baseline[] | "\(.file) \(.function) \(.count)"] | join(", ")' --baseline=known.json app.o)" \
		"app.o goes 1, app.o twice 1, bad parse 1"
	run -2 fpcheck --baseline=known.json --prune-baseline app.o missing
	[[ $output != *"no longer"* ]]
	run -2 fpcheck --prune-baseline app.o
	cmp known.json before.json
	run -1 fpcheck --baseline=known.json --prune-baseline app.o
	same "$(jq -c .files known.json)" '{"app.o":{"frames":{"grows":1,"stays":1,"twice":1}}}'
	run -1 fpcheck --baseline=known.json app.o
	[[ $output == *"  new: "* && $output != *"no longer"* ]]
}

@test "--prune-baseline keeps the entries of files that are left out, and of checks that did not run" {
	frameless f
	ar rc lib.a app.o
	make_tar old.tar app-1.0/lib.a=lib.a app-1.0/good=good
	make_tar new.tar app-1.1/lib.a=lib.a app-1.1/good=good
	fpcheck --sframe --write-baseline=known.json old.tar
	cp known.json before.json
	fpcheck --baseline=known.json --prune-baseline --exclude='*.a' new.tar
	cmp known.json before.json
}

@test "a baseline may be saved with a byte order mark and CRLF" {
	fpcheck --write-baseline=known.json bad
	sed -i -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' known.json
	fpcheck --baseline=known.json bad
}

@test "a bad baseline is an error, and an incomplete check leaves the old one" {
	for case in '{|line 1' '[]|not a baseline' '{"baseline": 2}|has version 2' \
		'{"baseline": 1, "files": {"bad": {"frames": []}}}|does not hold counts'; do
		printf %s "${case%|*}" >known.json
		run -2 fpcheck --baseline known.json bad
		[[ $output == *"baseline known.json: "*"${case#*|}"* ]]
	done
	run -2 fpcheck --baseline missing.json bad
	echo old >known.json
	run -2 fpcheck --write-baseline known.json bad missing
	same "$(cat known.json*)" old
	run -2 fpcheck --write-baseline no/such/known.json bad
	[[ $output == *"cannot write no/such/known.json"* ]]
}

@test "SARIF has rules, locations, fingerprints, suppressions and errors" {
	strip bad -o 'a b#'
	run -0 fpcheck --write-baseline known.json bad
	run -2 --separate-stderr fpcheck --format=sarif --baseline known.json bad 'a b#' missing
	jq -e '.version == "2.1.0" and (.["$schema"] | endswith("sarif-2.1.0.json")) and (.runs[0] |
		([.results[].ruleId] - [.tool.driver.rules[].id] == []) and
		([.results[].suppressions | length] == [1, 0]) and
		(.results[0] | .ruleId == "call-without-frame" and .level == "error" and
			(.partialFingerprints["function/v1"] | length == 16) and
			(.locations[0].physicalLocation | .region.startLine == 1 and
				(.artifactLocation.uri | endswith("parse.c")))) and
		(.results[1].locations[0].physicalLocation | .artifactLocation.uri == "a%20b%23" and
			.address.absoluteAddress > 0) and
		(.invocations[0] | .executionSuccessful == false and
			(.toolExecutionNotifications[0].message.text | startswith("missing: "))))' <<<"$output"
	run -0 fpcheck --format=sarif good
	jq -e '.runs[0] | .results == [] and .invocations[0].executionSuccessful' <<<"$output"
}

@test "SARIF for GitHub lists only what fails the gate, each under a fingerprint of its own" {
	frameless old
	run -0 fpcheck --write-baseline known.json app.o
	run -0 fpcheck --baseline known.json --format=sarif-github app.o
	jq -e '.runs[0] | .results == [] and
		(.invocations[0].toolExecutionNotifications[-1].message.text | test("1 that the baseline"))' <<<"$output"
	frameless old new newer
	run -1 fpcheck --baseline known.json --format=sarif-github app.o
	jq -e '.runs[0] | all(.tool.driver.rules[]; .help.text) and (.results |
		map(.locations[0].logicalLocations[0].decoratedName) == ["new", "newer"] and
		all(.locations[0].physicalLocation.region.startLine == 1 and .suppressions == null) and
		(map(.partialFingerprints.primaryLocationLineHash) | unique | length) == 2)' <<<"$output"
}

@test "SARIF for GitHub keeps within 25,000 results and 10 MB, and still fails" {
	for prefix in f "$(printf f%0400d 0)"; do
		seq 25001 | sed "s/.*/.type $prefix&, @function; $prefix&: call g; ret/" | as -o many.o
		status=0
		fpcheck --format=sarif-github many.o >out.sarif 2>errors || status=$?
		((status == 1 && $(stat -c %s out.sarif) < 10000000))
		count=$(jq '.runs[0].results | length' out.sarif)
		((count > 5000 && count <= 25000))
		grep -q "warning: $((25001 - count)) entries are past GitHub's limits" errors
	done
}
