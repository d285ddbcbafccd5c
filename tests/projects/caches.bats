#!/usr/bin/env bats
# ccache, sccache and distcc, on either side of the wrapper.

load ../e2e/helpers
load recipes

setup() {
	enter_sandbox
	write_program
}

teardown() {
	stop_own_sccache
	[[ -z ${distccd-} ]] || kill "$distccd"
}

enter_bzip2() {
	"$ROOT/scripts/fetch-source" bzip2 bzip2 --skip-patches
	cd bzip2 || return
	grep -qx CC=gcc Makefile
}

ccache_count() {
	ccache --print-stats | awk -v name="$1" '$1 ~ name { sum += $2 } END { print sum }'
}

sccache_hits() {
	sccache --show-stats --stats-format=json | jq '[.stats.cache_hits.counts[]] | add // 0'
}

# With a bare environment, so that it cannot reach fpcc.
start_distccd() {
	local port
	port=$(free_port)
	env -i PATH=/usr/bin:/bin distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 \
		--port "$port" --jobs 2 --log-stderr --log-level info >"$BATS_TEST_TMPDIR/distccd" 2>&1 3>&- &
	distccd=$!
	export DISTCC_HOSTS=127.0.0.1:$port DISTCC_FALLBACK=0 DISTCC_SKIP_LOCAL_RETRY=1
	wait_for_server "$distccd" "$port"
}

remote_compiles() {
	grep -c COMPILE_OK "$BATS_TEST_TMPDIR/distccd"
}

@test "bzip2, whose Makefile sets CC=gcc, gets frames and a whole log under make -j" {
	enter_bzip2
	recipe Report >report
	all_pass x86_64 bzip2 bzip2recover
	grep -x 'Links: 2 pass' report
	[[ $(jq -r '.sources[]?' build.log | sort -u | wc -l) == 9 ]]
}

@test "a build through distccd has frames, and a rebuild through ccache hits for every file" {
	enter_bzip2
	start_distccd
	CCACHE_PREFIX=distcc recipe ccache
	all_pass x86_64 bzip2 bzip2recover
	[[ $(remote_compiles) == 9 && $(ccache_count ^cache_miss) == 9 ]]

	make clean
	ccache --zero-stats
	CCACHE_PREFIX=distcc recipe ccache
	all_pass x86_64 bzip2 bzip2recover
	[[ $(ccache_count 'cache_hit$') == 9 && $(ccache_count '^cache_miss') == 0 ]]
	[[ $(remote_compiles) == 9 ]]
}

@test "the remote host gets the final flags however distcc is named" {
	start_distccd
	printf '%s\n' 'CFLAGS = -O2 -fomit-frame-pointer' 'main: main.o old.o' >Makefile
	rm old.o
	recipe distcc
	all_pass x86_64 main
	expected=2
	for command in 'fpenv distcc' 'fpcc distcc gcc' 'env FPCC_LAUNCHER=distcc fpcc' \
		"env PATH=/usr/lib/distcc:$PATH fpenv gcc"; do
		rm old.o
		read -ra words <<<"$command"
		silently "${words[@]}" -O2 -c old.c
		[[ $(verdict_of old old.o) == framed && $(remote_compiles) == $((++expected)) ]]
	done
}

@test "both orders share hits with the flags typed by hand" {
	ccache gcc -O2 -c old.c
	ccache gcc -O2 -c old.c "${FRAME_FLAGS[@]}"
	fpenv ccache gcc -O2 -c old.c
	fpenv fpcc ccache gcc -O2 -c old.c
	[[ $(ccache_count 'cache_hit$') == 2 && $(verdict_of old old.o) == framed ]]

	use_own_sccache
	sccache gcc -O2 -c old.c -o old.o
	sccache gcc -O2 -c old.c -o old.o "${FRAME_FLAGS[@]}"
	fpenv sccache gcc -O2 -c old.c -o old.o
	fpcc sccache gcc -O2 -c old.c -o old.o
	[[ $(sccache_hits) == 2 && $(verdict_of old old.o) == framed ]]
}

@test "a cache in front of the shim keeps modes apart, and still hits" {
	use_own_sccache
	for cache in /usr/bin/ccache /usr/bin/sccache; do
		for _ in cold warm; do
			FPCC_MODE=off fpenv $cache gcc -O2 -c old.c -o old.o
			[[ $(verdict_of old old.o) == violation ]]
			fpenv $cache gcc -O2 -c old.c -o old.o
			[[ $(verdict_of old old.o) == framed ]]
		done
	done
	[[ $(ccache_count 'cache_hit$') == 2 && $(sccache_hits) == 2 ]]
}

@test "ccache's own extra files stay in its keys" {
	ccache --set-config extra_files_to_hash="$PWD/main.c"
	run -0 fpenv printenv CCACHE_EXTRAFILES
	[[ $output == "$PWD/main.c:"*/fpcc-settings-* ]]
}

@test "sccache as Cargo's configured wrapper keeps its hits" {
	use_own_sccache
	use_offline_cargo
	printf '%s\n' '[build]' 'rustc-wrapper = "sccache"' >>"$CARGO_HOME/config.toml"
	mkdir src
	printf '%s\n' '[package]' 'name = "p"' 'version = "0.1.0"' >Cargo.toml
	echo '#[inline(never)] #[no_mangle] pub fn greet() { print!("a"); println!("b"); }' >src/lib.rs
	echo 'extern crate p; fn main() { p::greet() }' >src/main.rs
	cargo build --release
	for hits in 0 1; do
		recipe Cargo
		[[ $(verdict_of greet target/release/p) == framed && $(sccache_hits) == "$hits" ]]
		rm -r target
	done
}

@test "a stale cached object's violation says how to clear the cache, and that works" {
	run -1 fpcc main.c old.o
	[[ $output != *stale* ]]

	FPCC_MODE=off ccache fpcc -O2 -c old.c
	ccache fpcc -O2 -c old.c
	run -1 fpcc main.c old.o
	says "in old.o:" "stale object from ccache" "ccache --clear"
	ccache --clear
	ccache fpcc -O2 -c old.c
	silently fpcc main.c old.o

	use_own_sccache
	sccache gcc -O2 -c old.c -o old.o
	run -1 fpcc main.c old.o
	says "sccache --stop-server" "remove $SCCACHE_DIR"
}
