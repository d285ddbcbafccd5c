#!/usr/bin/env bats
# Several processes at once, processes in containers, and what to rebuild first.
# shellcheck source=tests/audit/sampling.bash
source "$BATS_TEST_DIRNAME/sampling.bash"

teardown() {
	stop_started
	[[ -z ${cgroup-} ]] || await "${AS_ROOT[@]}" rmdir "$cgroup"
}

# library FILE TIMES FLAG...: its run() burns that often. Without frames, it breaks the stack.
library() {
	write_burner
	echo "#include \"burn.h\"
		void run(void) { for (register int i __asm__(\"ebp\") = 0; i < $2; i++) {
			__asm__ volatile(\"\" : \"+r\"(i)); burn(); } }" >library.c
	mkdir -p "$(dirname "$1")"
	gcc -O2 -fomit-frame-pointer -shared -fPIC "${@:3}" library.c -o "$1"
}

# A program with frames, one whose library has none, and in box/ a busier one of that kind.
make_workloads() {
	echo 'void run(void); int getchar(void); int main(void) { run(); return getchar() > 0; }' >user.c
	library small/libsmall.so 2 "$@"
	gcc "${FRAMES[@]}" user.c "$PWD/small/libsmall.so" -o small/user
	library box/opt/libhot.so 6 -Wl,-soname,/opt/libhot.so "$@"
	gcc "${FRAMES[@]}" user.c box/opt/libhot.so -o box/boxed
	for file in $(ldd /bin/true | grep -o '/[^ ]*'); do
		place "$file" "box$file"
	done
	mkdir -p box/var/lib/dpkg/info
	(cd box && md5sum opt/libhot.so >var/lib/dpkg/info/libhot1.md5sums)
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
}

BOXED=(unshare --mount --pid --fork --kill-child --root=box /boxed)

# The container stays until fpcheck has read its library, as a server would.
# shellcheck disable=SC2016 # the inner shell expands it
ALL_THREE='./spin main & small/user &
	timeout 300 sh -c "until grep -q libhot /proc/$PPID/maps; do sleep 0.1; done" | "$@"; wait'

@test "--system-wide ranks the library in a container first, with the container's package" {
	need_sampling
	need_root
	make_workloads
	"${AS_ROOT[@]}" fpcheck run --system-wide --frequency=299 --format=json --folded=stacks \
		sh -c "$ALL_THREE" sh "${BOXED[@]}" >report.json
	# Whatever else the machine is running is ranked too.
	jq -e --arg small "$PWD/small/libsmall.so" '[.rebuild[] | select(.paths[0] | . == "/opt/libhot.so" or . == $small)] |
		.[0].package == "libhot1" and .[0].root_of_pid and .[1].paths == [$small] and .[1].package == null and
		all(.brings == .breaks)' report.json
	grep -q '^boxed;.*main;run;burn' stacks
	grep -q '^spin;.*main;descend;spin;work' stacks
}

@test "--cgroup samples its members alone, and the report ends with the ranking" {
	need_sampling
	need_root
	make_workloads
	cgroup=$(findmnt -nft cgroup2 -o TARGET)$(sed -n 's/^0:://p' /proc/self/cgroup)/fpcc-test-$$
	"${AS_ROOT[@]}" mkdir "$cgroup"
	cp spin outsider
	start ./outsider forever
	run -1 --separate-stderr "${AS_ROOT[@]}" fpcheck run --cgroup="$cgroup" --frequency=999 --min-complete=90 \
		--folded=stacks sh -c "echo \$\$ >$cgroup/cgroup.procs; $ALL_THREE" sh "${BOXED[@]}"
	[[ $output =~ "in this order:"$'\n'[^$'\n']*$'\n'[\ 0-9.%]*"package libhot1: /opt/libhot.so, in the root of process "[0-9]+$'\n'[\ 0-9.%]*"$PWD/small/libsmall.so" ]]
	same "$(total stacks ^outsider)" 0
}

@test "a process in a container has names after it has ended, if another has shown that root" {
	need_sampling
	need_root
	make_workloads
	cp spin box
	# shellcheck disable=SC2016 # the inner shell expands it
	"${AS_ROOT[@]}" fpcheck run --frequency=999 --folded=stacks sh -c "$ALL_THREE"'
		kill -STOP $PPID; chroot box /spin child; kill -CONT $PPID' sh "${BOXED[@]}"
	run -1 grep -F '[spin]' stacks
}

@test "--pid may be given several times" {
	need_sampling
	make_workloads -DFOREVER
	start ./spin forever
	first=$pid
	start small/user
	await has_ticks "$pid" 2
	sample_running "$first,$pid" --folded=stacks --output=report
	grep -q '^spin;.*spin;work' stacks
	grep -q '^user;.*main;run;burn' stacks
	grep -A 2 'Rebuild with frames' report | grep -q libsmall.so
}

@test "a library that was loaded and then deleted is checked by --pid, and has names for root" {
	need_sampling
	need_root
	library plugin.so 1 -DFOREVER
	gcc "${FRAMES[@]}" "$programs/use_library.c" -o user
	start ./user ./plugin.so 'touch loaded'
	await test -e loaded
	run -1 fpcheck --pid="$pid"
	[[ $output == *"$PWD/plugin.so"*run* && $output == *"$PWD/user: pass"* ]]
	rm plugin.so
	run -1 "${AS_ROOT[@]}" fpcheck --pid="$pid" --only='*map_files*'
	[[ $output == *fail*"/proc/$pid/map_files/"* ]]
	"${AS_ROOT[@]}" bash -c "$(declare -f); sample_running $pid --folded=stacks"
	grep -q 'main;run;burn' stacks
	run -2 fpcheck --pid=2147483647
	[[ $output == *"there is no process 2147483647"* ]]
}

@test "files keep their names in a time namespace, whose clock is not that of the samples" {
	need_sampling
	need_root
	gcc "${FRAMES[@]}" "$programs/spin.c" -o spin
	"${AS_ROOT[@]}" unshare --time --monotonic 1000000000 --fork fpcheck run --frequency=999 --min-complete=80 ./spin main
}
