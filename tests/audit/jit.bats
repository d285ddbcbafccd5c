#!/usr/bin/env bats
# fpcheck run on JIT code. Each program spends a fixed CPU time.
# shellcheck source=tests/audit/sampling.bash
source "$BATS_TEST_DIRNAME/sampling.bash"

teardown() {
	stop_started
	[[ ! -f pids ]] || xargs -I PID rm -f /tmp/perf-PID.map <pids
}

# sample COMMAND...: into report.json and stacks. $prepare runs first, and may write "$map".
sample() {
	# shellcheck disable=SC2016 # the inner shell expands them
	fpcheck run --frequency=999 --format=json --output=report.json --folded=stacks \
		sh -c 'echo $$ >>pids; map=/tmp/perf-$$.map; eval "$0"; exec "$@"' "${prepare-}" "$@"
}

# percent PART ALL: of the samples whose stacks match ALL, those that also match PART.
percent() {
	awk -v part="$1" -v all="$2" '$0 ~ all { total += $NF; if ($0 ~ part) found += $NF }
		END { if (total >= 50) print int(100 * found / total); else print "too few" }' stacks
}

notes() {
	jq -r '[.notes[].kind] | join(" ")' report.json
}

@test "Java's stacks are whole and named under fpenv --runtime, and broken without it" {
	need_sampling
	javac -J-XX:TieredStopAtLevel=1 -d . "$programs/Spin.java"
	whole='JavaMain;.*(Interpreter|Spin.main[^;]*);long Spin.branch[^;]*;long Spin.branch'
	sample fpenv --runtime java -Xbatch Spin 700
	[ "$(percent "$whole" Spin.branch)" -ge 80 ]
	same "$(notes)" ''

	sample java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -Xbatch Spin 700
	[ "$(percent "$whole" Spin.branch)" -le 20 ]
	jq -e '.breaks[0].functions[0].name == "long Spin.branch(int, long)"' report.json
	same "$(notes)" jvm-without-frame-pointers
}

has_compiled_branch() {
	jcmd -J-XX:TieredStopAtLevel=1 "$1" Compiler.perfmap && grep -q Spin.branch "/tmp/perf-$1.map"
}

@test "--pid says what a running JVM lacks, wherever its options come from" {
	need_sampling
	javac -J-XX:TieredStopAtLevel=1 -d . "$programs/Spin.java"
	echo '"-XX:+PreserveFramePointer"' >options
	for case in '-XX:-PreserveFramePointer|1' '-Xss1m|0'; do
		start java @options "${case%|*}" -Xbatch -XX:TieredStopAtLevel=1 Spin 100000 >"started${case#*|}"
		echo "$pid" >>pids
		await test -s "started${case#*|}"
		sample_running "$pid" --output=report
		grep -F "'jcmd $pid Compiler.perfmap'" report
		same "$(grep -c "$pid is a JVM without -XX:+PreserveFramePointer" report)" "${case#*|}"
		[[ ${case#*|} == 0 ]] || kill -KILL "$pid"
	done
	await has_compiled_branch "$pid"
	sample_running "$pid" --folded=stacks
	grep -q 'JavaMain;.*;long Spin.branch' stacks
}

@test "Node.js's stacks are whole and named under fpenv --runtime" {
	need_sampling
	sample fpenv --runtime node "$programs/spin.js" 600
	[ "$(percent 'main [^;]*spin.js[^;]*;[^;]*branch ' 'branch ')" -ge 80 ]
	[ "$(percent incomplete 'branch ')" -le 10 ]
	same "$(notes)" ''
}

@test "a stack is mended from a frameless addon into the JavaScript that called it" {
	need_sampling
	write_burner
	cat >addon.c <<-'END'
		#include "burn.h"
		int napi_create_function(void *, const char *, long, void *, void *, void **);
		static void *hot(void) { __asm__ volatile("xor %%ebp, %%ebp" ::: "rbp"); burn(); return 0; }
		void *napi_register_module_v1(void *environment, void *function) {
			napi_create_function(environment, "hot", 3, hot, 0, &function);
			return function;
		}
	END
	gcc -O2 -fomit-frame-pointer -shared -fPIC addon.c -o addon.node
	echo 'const hot = require("./addon.node"); function login() { hot() }; login()' >use.js
	sample fpenv --runtime node use.js
	grep -q 'login.*;hot;burn' stacks
}

@test "in a perf map the last line for an address counts, and damage is passed over" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/made_code.c" -o made
	printf '%b\n' '10000000 100 earlier' '0x10000000 0xb a;b \033c\r' junk '10000000 b' '' \
		'10000000 0 empty' 'ffffffffffffffff ffffffffffffffff far' '1000000b 5 next' >map
	# shellcheck disable=SC2016 # the inner shell expands it
	prepare='cp map $map' sample ./made
	same "$(grep -cF ';main;a:b \x1bc ' stacks)" 1
	run -1 grep -E 'earlier|empty|far|next' stacks
}

@test "a perf map that is stale, a link or a pipe is not read" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/made_code.c" -o made
	echo '10000000 100 wrong' >map
	touch -d '1 hour ago' map
	# shellcheck disable=SC2016 # the inner shell expands them
	for case in 'cp -p map $map|older than the process' 'mkfifo $map|not a regular file' \
		'ln -s $PWD/map $map|symbolic links' 'rm -f $map|No such file'; do
		prepare=${case%|*} sample ./made
		jq -e --arg cause "${case#*|}" '.notes[0].message | contains($cause)' report.json
		same "$(grep -cF ';main;[anonymous] ' stacks)" 1
	done
}
