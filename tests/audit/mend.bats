#!/usr/bin/env bats
# fpcheck mend, on recordings by perf and by Go, and on made-up ones whose every sample is known.
# shellcheck source=tests/audit/sampling.bash
source "$BATS_TEST_DIRNAME/sampling.bash"

SKIPPING=('leaf,'{direct,by_tail_call,by_pointer,ambiguous}',main')
MENDED='main;direct;left;leaf
main;by_tail_call;left;leaf
main;by_pointer;right;leaf
main;ambiguous;[caller];leaf'

# build [ARCH [FLAG...]]
build() {
	"${1-x86_64}-linux-gnu-gcc" -O2 -fno-omit-frame-pointer -no-pie -Wl,--build-id "${@:2}" \
		"$programs/callers.c" -o program
}

# make_recording KIND STACK...
make_recording() {
	"$BATS_TEST_DIRNAME/tools/make_recording.py" "$1" "$PWD/program" "${@:2}" >recording
}

# mended ARGUMENT...: the stacks from main on, without their counts.
mended() {
	fpcheck mend --folded=stacks --format=json --output=report.json "$@"
	grep -o '\<main;.*leaf' stacks
}

# Real samples are of these stacks and of no others. A timer in step with the loop may miss some.
same_stacks() {
	[[ -n $1 ]]
	same "$(LC_ALL=C sort -u <<<"$1"$'\n'"$2")" "$(LC_ALL=C sort <<<"$2")"
}

pprof() {
	go tool pprof -symbolize=none "$@"
}

@test "a caller is named if one function alone can have been there, and is otherwise marked" {
	for arch in x86_64 aarch64; do
		build $arch
		make_recording $arch "${SKIPPING[@]}"
		same "$(mended recording)" "$MENDED"
		jq -e '.samples == 4 and .complete == 4 and .skipped == 4 and .inferred == 3 and .marked == 1' report.json
	done
	run -1 fpcheck mend --max-skipped=50 recording
	[[ $output == *"75.0% were mended"*"25.0% have a frame [caller]"*"more than 50% of the stacks skip"* ]]
}

@test "on RISC-V the kernel has the caller from its link register, and the next one is put back" {
	build riscv64
	make_recording riscv64 leaf,left,main
	same "$(mended recording)" 'main;direct;left;leaf'
}

@test "perf's recordings are read from a file or a pipe, and compressed in either way" {
	need_sampling
	build x86_64 -pie -fPIE
	record -gz ./program
	same_stacks "$(mended perf.data)" "$MENDED"
	same_stacks "$(record -g -o - ./program | mended -)" "$MENDED"
	record -g ./program
	cp perf.data before
	same_stacks "$(mended perf.data)" "$MENDED"
	same "$(total stacks)" "$(perf script -i perf.data -F pid -G | wc -l)"
	same_stacks "$(xz -0 <perf.data | mended -)" "$MENDED"
	run -2 fpcheck mend --folded=./perf.data perf.data
	[[ $output == *"it is the input"* ]]
	cmp before perf.data
}

@test "the guide from a perf.data to a flame graph prints what it shows" {
	perf record -qN -g -o /dev/null true || skip "perf may not record this user's call chains"
	build
	mv program app
	HOME=$PWD python3 -B "$BATS_TEST_DIRNAME/../tools/run_page.py" "$BATS_TEST_DIRNAME/../../docs/sampling.md"
	grep -q '<title>left: .*put back' app.svg
}

@test "with stack bytes every caller is put back, and none of those bytes reaches an output" {
	need_sampling
	echo 'void __real_main(void); int __wrap_main(void) { volatile char text[] = "top secret"; __real_main(); return !*text; }' >secret.c
	build x86_64 secret.c -Wl,--wrap=main
	record --call-graph=dwarf,1024 ./program
	grep -q 'top secret' perf.data
	mended --flamegraph=flames.svg --pprof=out.gz perf.data >found
	same_stacks "$(sed 's/ambiguous;\(left\|right\)/ambiguous;either/' found)" "${MENDED/\[caller\]/either}"
	gunzip out.gz
	run -1 grep 'top secret' stacks report.json flames.svg out
}

@test "files are found by build id: in a directory, an image, a root, and perf's cache" {
	build
	make_recording x86_64 "${SKIPPING[@]}"
	id=$(readelf -n program | awk '/Build ID/ { print $3 }')
	place program directory/renamed "root$PWD/program" "home/.debug/.build-id/${id:0:2}/${id:2}/elf"
	tar -C directory -czf layer.tar.gz renamed
	skopeo copy -q tarball:layer.tar.gz oci-archive:image.tar
	rm program
	for option in --binaries=directory --binaries=image.tar --root=root; do
		same "$(mended "$option" recording)" "$MENDED"
	done
	same "$(HOME=$PWD/home mended recording)" "$MENDED"
	run -0 fpcheck mend recording
	[[ $output == *"100.0% pass through $PWD/program, which could not be read: it was not found"* ]]
}

@test "a file with another build id gives no names and no mending, and is counted" {
	build
	make_recording x86_64 "${SKIPPING[@]}"
	build x86_64 -Wl,--build-id=0x1234
	run -1 mended --binaries=program recording
	same "$(cat stacks)" 'program;[incomplete];[program];[program];[program] 4'
	jq -e '.mended == 0 and .unread[0].samples == 4 and (.unread[0].cause | contains("another build id"))' report.json
}

@test "names come from .gnu_debugdata too" {
	build
	make_recording x86_64 "${SKIPPING[@]}"
	objcopy --only-keep-debug program symbols
	xz symbols
	objcopy --strip-all --add-section .gnu_debugdata=symbols.xz program
	same "$(mended recording)" "$MENDED"
}

@test "the ranking names the file that broke a walk, also where the walk ends in a harmless leaf" {
	echo '__attribute__((noinline)) void leaf(void) { __asm__(""); }
		int main(void) { __asm__ volatile("xor %%ebp, %%ebp" ::: "rbp"); leaf(); return 0; }' >breaks.c
	gcc -O2 -fomit-frame-pointer -no-pie -Wl,--build-id breaks.c -o program
	make_recording x86_64 leaf
	fpcheck mend --format=json recording | jq -e --arg path "$PWD/program" '.rebuild[0] | .paths == [$path] and .breaks == 1'
}

@test "a cut or damaged recording gives what could be read, the cause, and exit 2" {
	build
	make_recording x86_64 "${SKIPPING[@]}"
	head -c -9 recording >short
	{ cat recording && printf 'no record'; } >junk
	gzip <recording | head -c -4 >packed
	for case in 'short|3|it is cut off' 'junk|4|it is damaged' 'packed|4|'; do
		IFS='|' read -r file count cause <<<"$case"
		run -2 fpcheck mend --folded=stacks "$file"
		[[ ${lines[0]} == *" of $count stacks"* && ${lines[-1]} == "fpcheck: error: $file: $cause"* ]]
		same "$(total stacks)" "$count"
	done
	make_recording pprof "${SKIPPING[@]}"
	head -c -20 recording >short
	touch empty
	for case in 'short|nor a whole pprof profile' 'program|neither a perf.data' 'empty|it is empty' \
		'.|it is a directory' 'missing|No such file'; do
		run -2 fpcheck mend "${case%|*}"
		[[ $output == *"${case#*|}"* ]]
	done
}

@test "a recording that perf did not finish is read, and one without stacks says what to do" {
	need_sampling
	build
	record -g ./program
	head -c "$(($(od -An -j40 -N16 -tu8 perf.data | awk '{ print $1 + $2 }') - 100))" perf.data >short
	run -2 fpcheck mend --folded=stacks short
	[[ $output == *"it is cut off" ]]
	grep -q 'main;direct;left;leaf' stacks
	run -2 fpcheck mend --event=cycles perf.data
	[[ $output == *"no samples of cycles; its events are cpu-clock:u"* ]]
	record ./program
	run -2 fpcheck mend perf.data
	[[ $output == *"use 'perf record -g'"* ]]
}

@test "go tool pprof opens the output of run and of mend, and its totals are the folded form's" {
	need_sampling
	build x86_64 -g
	record -g ./program
	for command in 'run --frequency=999 ./program' 'mend perf.data'; do
		read -ra words <<<"$command"
		fpcheck "${words[0]}" --pprof=out.gz --folded=stacks "${words[@]:1}"
		pprof -top -sample_index=samples -nodefraction=0 out.gz >top
		grep -q " of $(total stacks) total" top
		for function in leaf left right main; do
			same "$(awk -v name=$function '$6 == name { print $4 }' top)" "$(total stacks ";${function}[; ]")"
		done
		run -0 pprof -raw out.gz
		[[ $output == *"process:[program]"*"thread:[program]"*"pid:["*"tid:["* ]]
		[[ $output =~ 0x40[0-9a-f]+\ M=1\ leaf\ [^\ ]*callers.c:[1-9] ]]
		[[ $output == *"$PWD/program $(readelf -n program | awk '/Build ID/ { print $3 }')"* ]]
	done
}

@test "a pprof profile that was walked by frame pointers gets its callers, and loses nothing" {
	build
	make_recording pprof "${SKIPPING[@]}"
	same "$(mended --pprof=out.gz recording)" "$MENDED"
	run -0 pprof -traces out.gz
	[[ $(xargs <<<"$output") == *"a comment"*"tenant: blue 3 leaf right by_pointer main"* ]]
	same "$(mended out.gz)" "$MENDED"
	# As from `go tool pprof -proto ./program`.
	"$BATS_TEST_DIRNAME/tools/make_recording.py" pprof ./program "${SKIPPING[@]}" >recording
	same "$(mended recording)" "$MENDED"
}

@test "a Go profile goes through with its stacks, counts and labels unchanged" {
	cat >hash.go <<-'END'
		package main
		import ("context"; "crypto/md5"; "os"; "runtime/pprof"; "syscall")
		func main() {
			pprof.StartCPUProfile(os.Stdout)
			pprof.Do(context.Background(), pprof.Labels("tenant", "blue"), func(context.Context) {
				for usage := (syscall.Rusage{}); usage.Utime.Nano() < 1e8; syscall.Getrusage(0, &usage) {
					md5.Sum(data[:])
				}
			})
			pprof.StopCPUProfile()
		}
		var data [1 << 20]byte
	END
	GOCACHE=$BATS_TEST_TMPDIR/go go build -o hash hash.go
	./hash >in.gz
	fpcheck mend --min-complete=50 --max-skipped=0 --pprof=out.gz in.gz
	pprof -raw out.gz | grep -q 'tenant:\[blue\]'
	same "$(pprof -raw out.gz)" "$(pprof -raw in.gz)"
}
