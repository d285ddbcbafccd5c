#!/usr/bin/env bats
# fpcheck run, on programs that spend a fixed CPU time.
# shellcheck source=tests/audit/sampling.bash
source "$BATS_TEST_DIRNAME/sampling.bash"

@test "stacks with frames are complete in main, threads and children, stripped too" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	strip spin -o stripped
	for mode in main thread child; do
		run -0 sample --min-complete=80 -- ./stripped $mode
	done
	run -0 sample --min-complete=80 --folded=stacks sh -c './spin main; true'
	[[ ${lines[0]} == *" stacks reach main or their thread's entry ("*", 999 Hz)" ]]
	grep -qE '^spin;.*main;descend;spin;work [0-9]+$' stacks
	[[ ${lines[0]} == *" of $(total stacks) stacks"* ]]
}

@test "broken stacks are blamed on their file and function, and fail the threshold" {
	need_sampling
	gcc -O2 -fomit-frame-pointer -DBREAKS "$programs/spin.c" -o $'sp;\033in'
	run -1 sample --min-complete=20 --stack-bytes=0 --folded=stacks -- ./sp*in thread
	[[ ${lines[1]} == *"% break in $PWD/"'sp;\x1bin' && ${lines[2]} == *"% work" ]]
	grep -qF 'sp:\x1bin;[incomplete];work ' stacks
	run -0 sample --format=json --output=report.json -- ./sp*in child
	jq -e '.schema == 1 and .breaks[0].functions[0].name == "work" and
		.complete + .truncated + .unmapped + ([.breaks[].samples] | add) == .samples' report.json
}

@test "a leaf without a frame skips its caller, which is counted, gated and put back" {
	need_sampling
	gcc "${FRAMES[@]}" -g -momit-leaf-frame-pointer "$programs/spin.c" -o spin
	run -1 sample --user-only --min-complete=80 --max-skipped=50 --lines --folded=stacks ./spin main
	[[ $output == *"% in a leaf function that has no frame"*"% work at "*"spin.c:"*"% were mended"* ]]
	[[ ${lines[-1]} == "fpcheck: more than 50% of the stacks skip a caller" ]]
	run -1 grep 'descend;work' stacks
	run -0 sample --stack-bytes=0 --folded=stacks --format=json --output=report.json ./spin main
	grep -q 'main;descend;work' stacks
	jq -e '.skips[0].cause == "leaf" and .skips[0].functions[0].name == "work" and .mended == 0 and
		.skipped == ([.skips[].samples] | add) and .short == .skipped and .skipped > .samples / 2' report.json
	clang "${FRAMES[@]}" "$programs/spin.c" -o spin
	sample --user-only --max-skipped=30 ./spin main
}

@test "a stack that breaks is mended, also across a signal, and still counts as broken" {
	need_sampling
	gcc -O2 -fomit-frame-pointer -DBREAKS "$programs/spin.c" -o spin
	run -1 sample --min-complete=20 --stack-bytes=32768 --folded=stacks ./spin signal
	grep -qE '^spin;main;kill;[^;]*;handle;descend;spin;work [0-9]+$' stacks
}

@test "time in the kernel counts by its user stack, or its share is said to be left out" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	sample --user-only --format=json --output=report.json ./spin kernel
	jq -e '.user_only and .in_kernel == 0 and .left_out_percent > 20' report.json
	sample --format=json --output=report.json --folded=stacks ./spin kernel
	if jq -e .user_only report.json; then
		((EUID != 0))
	else
		jq -e '.in_kernel > 0.2 * .samples and .left_out_percent < 10' report.json
		grep -qE ';main;read_zeros;[_a-z]*read;\[kernel\] [0-9]+$' stacks
	fi
}

# for_an_hour SCRIPT: with `echo >>hours`, the script lets an hour pass on fpcheck's clock.
for_an_hour() {
	rm -f hours
	LD_PRELOAD=$PWD/skip_hours.so sample --duration=3000 sh -c "./spin main; $1"
}

# shellcheck disable=SC2016 # the inner shell expands them
@test "--duration ends a command and what it started, and that is no failure" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	gcc -shared -fPIC "$programs/skip_hours.c" -o skip_hours.so
	run -0 for_an_hour 'sleep 1000 & trap "wait $!; echo \$? >ended; exit 3" TERM; echo >>hours; wait'
	same "$(cat ended)" 143
	run -0 for_an_hour 'echo >>hours; exec ./spin forever'
	run -0 for_an_hour './spin forever & echo $! >server; echo >>hours'
	[[ ! -e /proc/$(cat server) ]]
	run -0 for_an_hour 'trap "" TERM; while sleep 0.1; do echo >>hours; done'
	[[ $output == *"went on after SIGTERM, and was killed" ]]
	run -2 for_an_hour 'exit 3'
	run -2 for_an_hour 'trap "kill -SEGV $$" TERM; sleep 1000 & echo >>hours; wait'
}

# library NAME: libNAME.so, whose function NAME has the same address in each.
library() {
	echo "void $1(void) { for (volatile long i = 0; i < 1000000; i++); } void run(void) { $1(); }" >"$1.c"
	gcc -O0 -shared -fPIC -Wl,-Bsymbolic "$1.c" -o "lib$1.so"
}

@test "a library that is removed, replaced or overwritten gives no names rather than wrong ones" {
	need_sampling
	library first
	library other
	gcc "$programs/use_library.c" -o user
	for change in 'rm used/plugin.so' 'mv spare/plugin.so used' 'cat libother.so 1<>used/plugin.so' \
		'mv used old; mv spare used'; do
		place libfirst.so used/plugin.so
		place libother.so spare/plugin.so
		sample --folded=stacks ./user used/plugin.so "sleep 0.02; $change"
		run -1 grep -w other stacks
		grep -qF '[plugin.so]' stacks || grep -qw first stacks
	done
}

# Once fpcheck has mapped a program to name its samples, it has also seen all that came before.
# shellcheck disable=SC2016 # the inner shell expands it
UNTIL_SEEN='./spin main; until grep -qs "$PWD/spin" /proc/*/maps; do sleep 0.01; done'

@test "a library that is overwritten between two runs has its own names, though its time is the same" {
	need_sampling
	library first
	library other
	touch -r libfirst.so libother.so
	cp -p libfirst.so plugin.so
	gcc "$programs/spin.c" -o spin
	gcc "$programs/use_library.c" -o user
	sample --folded=stacks sh -c './user ./plugin.so true; '"$UNTIL_SEEN"'
		cp -p libother.so plugin.so; sleep 0.1; ./user ./plugin.so true'
	grep -qw first stacks
	grep -qw other stacks
}

@test "a library that gets a hard link before its first sample keeps its names" {
	need_sampling
	library first
	gcc "$programs/use_library.c" -o user
	gcc "$programs/spin.c" -o spin
	sample --folded=stacks ./user ./libfirst.so "$UNTIL_SEEN; ln libfirst.so backup"
	grep -qw first stacks
}

@test "the flame graph is well-formed, keeps names as text, and marks broken and mended stacks" {
	need_sampling
	gcc "${FRAMES[@]}" -momit-leaf-frame-pointer "$programs/spin.c" -o spin
	gcc -O2 -fomit-frame-pointer -DBREAKS -fno-asynchronous-unwind-tables "$programs/spin.c" -o broken
	objcopy --redefine-sym $'work=<script>&"\xff\x01\xef\xbf\xbfé' spin
	sample --stack-bytes=8 --flamegraph=flames.svg sh -c './spin main; ./broken main'
	python3 - <<-'END'
		import xml.etree.ElementTree as tree
		root = tree.parse("flames.svg").getroot()
		assert {node.tag.split("}")[1] for node in root.iter()} == {"svg", "style", "rect", "text", "g", "title"}
		boxes = {}
		for box in root.iterfind("{*}g"):
		    boxes.setdefault(box[0].text.split(": ")[0], set()).update(
		        rect.get("class").rstrip("012") for rect in box.iterfind("{*}rect"))
		assert boxes[r'<script>&"\xff\x01\xef\xbf\xbfé'] == {"complete"}, boxes
		assert "mended" in boxes["spin"] and boxes["[incomplete]"] == {"broken"}, boxes
	END
}

@test "libLLVM's functions have names, and a failed gate names its package" {
	need_sampling
	run -1 sample --min-complete=99 --folded=stacks clang -O2 -c "$programs/shapes_of_calls.c"
	[[ $output == *"% break in "*libLLVM*"the distribution's package"*libllvm* ]]
	grep -q ';llvm::' stacks
}

@test "a large stripped file has its exported names, also where there are no unwind rows" {
	need_sampling
	write_bulk
	cat >rowless.s <<-'END'
		.globl rowless
		.type rowless, @function
		rowless: jmp 1f
			.skip 9000, 0xcc
		1:	dec %edi
			jnz 1b
			ret
		.size rowless, .-rowless
		.section .note.GNU-stack, "", @progbits
	END
	cat >large.c <<-'END'
		void rowless(int);
		__attribute__((noinline)) static int hidden(void) { rowless(300000000); return 0; }
		__attribute__((noipa)) int exported(void) { return hidden() + 1; }
		int main(void) { return exported() - 1; }
	END
	gcc "${FRAMES[@]}" -fno-ipa-cp -s -rdynamic large.c rowless.s bulk.s -o large
	sample --folded=stacks ./large
	grep -E ';main;exported;large\+0x[0-9a-f]+;rowless [0-9]+$' stacks
}

@test "in a large file too, the trace corrects rows that inline assembly has made wrong" {
	need_sampling
	write_bulk
	cat >moved.c <<-'END'
		#define KEPT __attribute__((noipa))
		KEPT void nothing(void) {}
		KEPT void innocent(void) { nothing(); __asm__(""); }
		KEPT __attribute__((optimize("omit-frame-pointer"))) void hot(void) {
			__asm__ volatile("sub $16,%%rsp; mov $300000000,%%ecx; 1: dec %%ecx; jnz 1b; add $16,%%rsp" ::: "rcx");
			nothing();
			__asm__("");
		}
		KEPT void caller(void) { innocent(); hot(); __asm__(""); }
		int main(void) { caller(); return 0; }
	END
	gcc "${FRAMES[@]}" moved.c bulk.s -o moved
	sample --folded=stacks ./moved
	grep ';main;caller;hot' stacks
	run -1 grep ';innocent;hot' stacks
}

@test "Go has no unwind rows, and its assembly is mended all the same" {
	need_sampling
	cat >hash.go <<-'END'
		package main
		import ("crypto/md5"; "syscall")
		func main() {
			for usage := (syscall.Rusage{}); usage.Utime.Nano() < 2e8; syscall.Getrusage(0, &usage) {
				md5.Sum(data[:])
			}
		}
		var data [1 << 20]byte
	END
	GOCACHE=$BATS_TEST_TMPDIR/go go build -o hash hash.go
	sample --folded=stacks ./hash
	grep -qE ';main.main;crypto/md5.Sum;[^;]*Write;crypto/md5.block' stacks
	run -1 grep 'incomplete.*md5.block' stacks
}

@test "a stack that the kernel cuts off is not blamed on the code" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	run -0 sample -- ./spin deep
	[[ $output == *"% are cut off at "*"kernel.perf_event_max_stack"* && $output != *"% break in $PWD/spin"* ]]
}

@test "--pid samples the threads that are already running, and leaves them running" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	start ./spin forever
	await has_ticks "$pid" 2
	rm spin
	sample_running "$pid" --format=json --output=report.json
	jq -e '.samples >= 20 and .complete >= 0.8 * .samples' report.json
	kill -0 "$pid"
}

@test "threads keep their names, and the kernel its functions, where an output asks for them" {
	need_sampling
	write_burner
	cat >named.c <<-'END'
		#include "burn.h"
		#include <pthread.h>
		#include <sys/prctl.h>
		void *work(void *name) { prctl(PR_SET_NAME, name); burn(); return 0; }
		int main(void) { pthread_t id; pthread_create(&id, 0, work, "helper"); return pthread_join(id, 0); }
	END
	gcc "${FRAMES[@]}" named.c -o named
	sample --threads --folded=stacks ./named
	grep -q '^named;helper;.*work;burn' stacks
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	sample --kernel-frames --folded=stacks --format=json --output=report.json ./spin kernel
	jq -e .user_only report.json || grep -q '^0* ' /proc/kallsyms ||
		grep -qE ';main;read_zeros;[_a-z]*read;\[kernel\];.*;vfs_read' stacks
}

@test "code that the program has copied to anonymous pages keeps its names" {
	need_sampling
	write_burner
	cat >move.c <<-'END'
		#include <stdlib.h>
		#include <string.h>
		#include <sys/mman.h>
		void move(long from, long to) {
			char *start = (char *)(from & -4096);
			size_t size = ((to + 4095) & -4096) - (long)start;
			char *copy = memcpy(malloc(size), start, size);
			mmap(start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
			mprotect(memcpy(start, copy, size), size, PROT_READ | PROT_EXEC);
		}
	END
	echo '#include "burn.h"
		extern char etext[]; void move(void *, void *);
		int main(void) { move(main, etext); burn(); return 0; }' >moved.c
	gcc "${FRAMES[@]}" -shared -fPIC move.c -o move.so
	gcc "${FRAMES[@]}" moved.c ./move.so -o moved
	sample --folded=stacks ./moved
	grep -q 'main;burn' stacks
	gcc "${FRAMES[@]}" -DFOREVER moved.c ./move.so -o moved
	start ./moved
	await has_ticks "$pid" 2
	sample_running "$pid" --folded=stacks
	grep -q 'main;burn' stacks
}

@test "--pid samples a process whose first thread has ended" {
	need_sampling
	write_burner
	echo '#include "burn.h"
		#include <pthread.h>
		void *work(void *none) { burn(); return none; }
		int main(void) { pthread_t id; pthread_create(&id, 0, work, 0); pthread_exit(0); }' >orphan.c
	gcc "${FRAMES[@]}" -DFOREVER orphan.c -o orphan
	start ./orphan
	await grep -q '^State:.Z' "/proc/$pid/status"
	sample_running "$pid" --min-complete=80
}

@test "records that are lost just before the program ends are counted" {
	need_sampling
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	# shellcheck disable=SC2016 # the inner shell expands it
	start fpcheck run --frequency=2000 --stack-bytes=60000 --format=json --output=report.json \
		sh -c 'echo $$ >command; kill -STOP $PPID; ./spin main; exec ./spin main'
	await test -s command
	await grep -q '^State:.Z' "/proc/$(cat command)/status"
	kill -CONT "$pid"
	wait "$pid"
	jq -e '.lost > 0 and .samples + .lost > 600' report.json
}

@test "a signal's frame is crossed in musl too, which has no unwind rows for it" {
	need_sampling
	write_burner
	cat >alarm.c <<-'END'
		#include "burn.h"
		#include <signal.h>
		#include <sys/time.h>
		static volatile int stage;
		APART void handle(int number) { if (stage == 1) { burn(); stage = 2; } }
		APART void waiting(void) { for (stage = 1; stage == 1;) sink++; }
		int main(void) {
			signal(SIGALRM, handle);
			setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 5000 }, { 0, 5000 } }, 0);
			waiting();
			return 0;
		}
	END
	musl-gcc "${FRAMES[@]}" -static alarm.c -o alarm
	sample --stack-bytes=32768 --folded=stacks ./alarm
	grep -qE 'main;waiting;[^;]*;handle;burn' stacks
}

@test "a command that fails, or gives no samples, never passes" {
	need_sampling
	run -2 fpcheck run -- sh -c 'exit 3'
	[[ $output == *"sh exited with status 3"* ]]
	run -2 fpcheck run -- ./missing
	[[ $output == *"cannot run ./missing: No such file"* ]]
	start sleep 1000
	kill -STOP "$pid"
	await grep -q '^State:.T' "/proc/$pid/status"
	run fpcheck run --pid="$pid" --duration=0.01
	[[ $status == 2 && $output == *"no samples were taken"* ]]
}

@test "bad requests are named before anything runs" {
	for case in '--min-complete=101|from 0 to 100' '--min-complete=nan|from 0 to 100' \
		'--frequency=1.5|whole number' '--pid=1|either a command or --pid' \
		'--folded=no/such|cannot write no/such' '--format=sarif|text or json' \
		'--max-skipped=-1|from 0 to 100' '--stack-bytes=70000|whole number' \
		'--flamegraph=no/such|cannot write no/such' '--pprof=no/such|cannot write no/such' \
		'--cgroup=no/such|there is no cgroup no/such'; do
		run -2 fpcheck run "${case%|*}" touch ran
		[[ $output == *"${case#*|}"* ]]
	done
	run -2 fpcheck run --folded=same --flamegraph=./same touch ran
	[[ $output == *"named for two outputs"* && -z $(compgen -G 'same*') ]]
	run -2 fpcheck run --system-wide --cgroup=/ touch ran
	[[ $output == *"exclude each other"* ]]
	run -2 fpcheck run --pid=2147483647
	[[ $output == *"there is no process 2147483647"* ]]
	gcc "$programs/forbid_sampling.c" -o forbid
	run -2 ./forbid fpcheck run touch ran
	[[ $output == *"sampling is not permitted"*"kernel.perf_event_paranoid"* && ! -e ran ]]
}
