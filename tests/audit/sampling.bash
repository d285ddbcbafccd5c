# Shared by the tests that sample. Nothing here waits for a time, only for a condition.
# shellcheck disable=SC2034,SC2154 # the tests use these, and common.bash sets the others
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# By the shell's own list, since the number of a process that has ended may be another's by now.
stop_started() {
	jobs -p >"$BATS_TEST_TMPDIR/jobs"
	disown -a
	xargs -r kill -KILL <"$BATS_TEST_TMPDIR/jobs" 2>/dev/null || true
}

teardown() {
	stop_started
}

sample() {
	fpcheck run --frequency=999 "$@"
}

# start COMMAND...: in the background, until the test ends. Its process is $pid.
start() {
	"$@" 3>&- &
	pid=$!
}

# await COMMAND...: until it succeeds. The limit only keeps a failing test from hanging.
await() {
	local limit=$((SECONDS + 300))
	until "$@"; do
		((SECONDS < limit)) || return
		sleep 0.01
	done
}

# ticks PID: its CPU time, in hundredths of a second.
ticks() {
	awk '{ sub(/.*\) /, ""); print $12 + $13 }' "/proc/$1/stat"
}

has_ticks() {
	(($(ticks "$1") >= $2))
}

is_sampling() {
	grep -q perf_event "/proc/$1/maps" && grep -q '^State:.S' "/proc/$1/status"
}

# sample_running PID[,PID]... OPTION...: until each of them has computed for a tenth of a second.
sample_running() {
	local pid each sampled
	IFS=, read -ra sampled <<<"$1"
	start fpcheck run --frequency=999 "${sampled[@]/#/--pid=}" "${@:2}"
	await is_sampling "$pid"
	for each in "${sampled[@]}"; do
		await has_ticks "$each" $(($(ticks "$each") + 10))
	done
	kill "$pid"
	wait "$pid"
}

# burn.h, whose burn() computes for a twentieth of a second, or for ever with -DFOREVER.
write_burner() {
	cat >burn.h <<-'END'
		#include <time.h>
		#define APART __attribute__((noinline))
		static volatile long sink;
		APART static void burn(void) {
			for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) {
				for (int i = 0; i < 1000000; i++) sink += i;
		#ifdef FOREVER
				end = clock() + CLOCKS_PER_SEC;
		#endif
			}
		}
	END
}

# total FILE [PATTERN]: the samples in the lines of a folded file that match.
total() {
	awk -v pattern="${2-}" '$0 ~ pattern { sum += $NF } END { print sum + 0 }' "$1"
}

# Sets $AS_ROOT to the words that run a command with root's rights.
need_root() {
	AS_ROOT=()
	((EUID == 0)) || AS_ROOT=(sudo -n env "PATH=$PATH")
	"${AS_ROOT[@]}" unshare --mount --pid --fork true || skip "it needs root, or sudo without a password"
}

# record OPTION... COMMAND...: into perf.data, without a copy in perf's cache.
record() {
	perf record -qN --no-bpf-event --user-callchains -e cpu-clock:u -F 999 -o perf.data "$@"
}
