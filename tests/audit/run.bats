#!/usr/bin/env bats
# fpcheck run, on programs that spend a fixed CPU time.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

teardown() {
	[[ -z ${spinner-} ]] || kill "$spinner"
}

sample() {
	fpcheck run --frequency=999 "$@"
}

@test "stacks with frames are complete in main, threads and children, stripped too" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	strip spin -o stripped
	for mode in main thread child; do
		run -0 sample --min-complete=80 -- ./stripped $mode
	done
	run -0 sample --min-complete=80 --folded=stacks sh -c './spin main; true'
	[[ ${lines[0]} == *" stacks reach main or their thread's entry ("*", 999 Hz)" ]]
	# gcc may give work() no frame, and then its caller is skipped.
	grep -qE '^spin;.*main;descend;(spin;)?work [0-9]+$' stacks
	[[ ${lines[0]} == *" of $(awk '{ total += $NF } END { print total }' stacks) stacks"* ]]
}

@test "broken stacks are blamed on their file and function, and fail the threshold" {
	need_sampling
	gcc -O2 -fomit-frame-pointer -DBREAKS "$programs/spin.c" -o $'sp;\033in'
	run -1 sample --min-complete=20 --folded=stacks -- ./sp*in thread
	[[ ${lines[1]} == *"% break in $PWD/"'sp;\x1bin' && ${lines[2]} == *"% work" ]]
	grep -qF 'sp:\x1bin;[incomplete];work ' stacks
	run -0 sample --format=json --output=report.json -- ./sp*in child
	jq -e '.schema == 1 and .breaks[0].functions[0].name == "work" and
		.complete + .truncated + .unmapped + ([.breaks[].samples] | add) == .samples' report.json
}

@test "a stack that the kernel cuts off is not blamed on the code" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	run -0 sample -- ./spin deep
	[[ $output == *"% are cut off at "*"kernel.perf_event_max_stack"* && $output != *"% descend"* ]]
}

@test "--pid samples the threads that are already running, and leaves them running" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	mkfifo started
	./spin forever >started 3>&- &
	spinner=$!
	cat started
	rm spin
	# On a busy machine, it may get little of a short time.
	for seconds in 0.3 2 20; do
		run sample --pid=$spinner --duration=$seconds --format=json --output=report.json
		((status == 0)) && jq -e '.samples >= 20' report.json && break
	done
	jq -e '.samples >= 20 and .complete >= 0.8 * .samples' report.json
	kill -0 $spinner
}

@test "a command that fails, or gives no samples, never passes" {
	need_sampling
	run -2 fpcheck run -- sh -c 'exit 3'
	[[ $output == *"sh exited with status 3"* ]]
	run -2 fpcheck run -- ./missing
	[[ $output == *"cannot run ./missing: No such file"* ]]
	sleep 1000 3>&- &
	spinner=$!
	kill -STOP $spinner
	until grep -q '^State:.T' /proc/$spinner/status; do sleep 0.01; done
	run fpcheck run --pid=$spinner --duration=0.01
	kill -CONT $spinner
	[[ $status == 2 && $output == *"no samples were taken"* ]]
}

@test "bad requests are named before anything runs" {
	for case in '--min-complete=101|from 0 to 100' '--min-complete=nan|from 0 to 100' \
		'--frequency=1.5|whole number' '--pid=1|either a command or --pid' \
		'--folded=no/such|cannot write no/such' '--format=sarif|text or json'; do
		run -2 fpcheck run "${case%|*}" touch ran
		[[ $output == *"${case#*|}"* ]]
	done
	run -2 fpcheck run --pid=2147483647
	[[ $output == *"there is no process 2147483647"* ]]
	gcc "$programs/forbid_sampling.c" -o forbid
	run -2 ./forbid fpcheck run touch ran
	[[ $output == *"sampling is not permitted"*"kernel.perf_event_paranoid"* && ! -e ran ]]
}
