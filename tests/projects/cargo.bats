#!/usr/bin/env bats
# A workspace with real crates, under the first Cargo on PATH and under the distribution's.

load ../e2e/helpers
load recipes

# usage: crate NAME MANIFEST_LINE...
crate() {
	mkdir -p "$1/src"
	printf '%s\n' '[package]' "name = \"$1\"" 'version = "0.1.0"' 'edition = "2021"' "${@:2}" \
		>"$1/Cargo.toml"
}

setup() {
	enter_sandbox
	use_offline_cargo
	export FPCC_LOG=$PWD/log
}

write_workspace() {
	printf '%s\n' '[workspace]' 'members = ["app", "plugin"]' 'resolver = "2"' >Cargo.toml
	crate plugin '[lib]' 'crate-type = ["cdylib"]'
	echo '#[no_mangle] pub extern "C" fn plug() { print!("a"); println!("b"); }' >plugin/src/lib.rs
	crate app '[dependencies]' 'itoa = "1"' '[build-dependencies]' 'cc = "1"' 'autocfg = "1"' \
		'rustc_version = "0.4"' 'version_check = "0.9"'
	echo 'int puts(const char *); int old(void) { return puts("old") < 0; }' >app/old.c
	# The first three read rustc -vV.
	cat >app/build.rs <<-'END'
		fn main() {
		    assert!(autocfg::new().probe_rustc_version(1, 60));
		    assert!(rustc_version::version_meta().unwrap().semver.minor >= 60);
		    assert_eq!(version_check::is_min_version("1.60.0"), Some(true));
		    cc::Build::new().file("old.c").flag("-fomit-frame-pointer").compile("old");
		}
	END
	cat >app/src/main.rs <<-'END'
		extern "C" { fn old() -> i32; }
		#[inline(never)] #[no_mangle]
		fn greet() { println!("{}", itoa::Buffer::new().format(unsafe { old() })); }
		fn main() { greet() }
	END
}

write_small_crate() {
	crate small
	cd small || return
	echo '#[inline(never)] #[no_mangle] fn greet() { print!("a"); println!("b"); }
		fn main() { greet() }' >src/main.rs
}

verdicts() {
	verdict_of '(greet|old)' target/release/app
	verdict_of plug target/release/libplugin.so
}

@test "fpenv rebuilds a warm workspace once, with its cdylib and its build script's C" {
	write_workspace
	cargo build --release
	[[ $(verdicts | xargs) == 'violation violation violation' ]]
	recipe Cargo
	[[ $(verdicts | xargs) == 'framed framed framed' && $(logged_links pass) == 2 ]]
	[[ $(target/release/app | sort | xargs) == '0 old' ]]
	run -0 recipe Cargo
	[[ $output == *Finished* && $output != *Compiling* ]]
}

@test "each way of switching the wrapper on rebuilds once" {
	write_small_crate
	ways=('fpenv' 'env RUSTC=fprustc' "env PATH=$FPCC_BIN:/usr/bin:/bin fpenv"
		"env PATH=$FPCC_BIN:/usr/bin:/bin RUSTC=fprustc" "env RUSTC=$(command -v rustc) fpenv")
	for way in "${ways[@]}"; do
		read -ra words <<<"$way"
		rm -rf Cargo.lock target
		FPCC_MODE=off CARGO_CACHE_RUSTC_INFO=0 "${words[@]}" cargo build --release
		[[ $(verdict_of greet target/release/small) == violation ]]
		"${words[@]}" cargo build --release
		[[ $(verdict_of greet target/release/small) == framed ]]
		run -0 "${words[@]}" cargo build --release
		[[ $output != *Compiling* ]]
	done
}

@test "a warm target is rebuilt also when a script stands between Cargo and rustc" {
	write_small_crate
	# shellcheck disable=SC2016 # the script expands it
	script wrap '"$@"' 'exit $?'
	script own-rustc 'rustc "$@"' 'exit $?'
	for cargo in $(printf '%s\n' "$(command -v cargo)" /usr/bin/cargo | uniq); do
		for variable in RUSTC_WRAPPER="$PWD/wrap" RUSTC="$PWD/own-rustc"; do
			rm -rf target Cargo.lock
			PATH=${cargo%/*}:$PATH env "$variable" cargo build --release
			[[ $(verdict_of greet target/release/small) == violation ]]
			PATH=${cargo%/*}:$PATH fpenv "$variable" cargo build --release
			[[ $(verdict_of greet target/release/small) == framed ]]
		done
	done
}

@test "with nothing to do, Cargo's questions do not start rustc, and get the same answers" {
	write_small_crate
	PATH=$FPCC_BIN:/usr/bin:/bin
	fpenv cargo build
	run -0 strace -f -o calls -e trace=execve fpenv cargo build
	[[ $output != *Compiling* ]]
	run -1 grep 'execve("/usr/bin/rustc".*\(-vV\|--print=cfg\)' calls
	grep 'execve(".*/fpcc".*-vV' calls
	for _ in asked repeated; do
		[[ $(fpenv CARGO=cargo RUSTC_OWN=1 rustc -vV) == "$(rustc -vV)"$'\nfpcc: frame pointers' ]]
	done
}

@test "fprustc works together with a workspace wrapper of any name" {
	write_small_crate
	script stamp "touch $PWD/used" 'exec "$@"'
	RUSTC_WRAPPER=fprustc RUSTC_WORKSPACE_WRAPPER=$PWD/stamp cargo build --release
	[[ -e used && $(logged_links pass) == 1 ]]
}

@test "RUSTC_WRAPPER keeps the user's flags" {
	write_small_crate
	printf '%s\n' '[build]' 'rustflags = ["--cfg", "mine"]' >>"$CARGO_HOME/config.toml"
	echo '#[cfg(not(mine))] compile_error!("the flags were lost");' >>src/main.rs
	cargo build --release
	# An old Cargo does not ask the wrapper for rustc's version, as the manual says.
	(($(cargo -V | cut -d . -f 2) >= 80)) || cargo clean
	recipe 'Cargo, without fpenv'
	[[ $(verdict_of greet target/release/small) == framed ]]
	run -0 recipe 'Cargo, without fpenv'
	[[ $output != *Compiling* ]]
}

@test "clippy lints, and build scripts and doctests are not held against a build" {
	write_small_crate
	echo 'fn main() { print!("a"); println!("b"); }' >build.rs
	printf '%s\n' '/// ```' '/// small::f(); small::f();' '/// ```' 'pub fn f() -> u8 { return 1; }' \
		>src/lib.rs
	run -0 fpenv cargo clippy
	says needless_return
	cargo clean
	RUSTC_WRAPPER=fprustc run -0 cargo clippy
	says needless_return
	run -0 fpenv cargo test --doc
	says "1 passed"
}

@test "fat LTO with strip = true keeps its symbols under the preset" {
	write_small_crate
	printf '%s\n' '[profile.release]' 'lto = "fat"' 'strip = true' >>Cargo.toml
	FPCC_CONFIG=$ROOT/config/profiling.ini recipe Cargo
	[[ $(verdict_of greet target/release/small) == framed && $(logged_links pass) == 1 ]]
}

@test "both phases of PGO" {
	write_small_crate
	# Only the distribution's rustc has an llvm-profdata to match, and it needs clang's runtime.
	PATH=$FPCC_BIN:/usr/bin:/bin
	RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Cprofile-generate=$PWD/profiles -Zno-profiler-runtime \
		-Clinker=clang -Clink-arg=-fprofile-instr-generate -Cdefault-linker-libraries" recipe Cargo
	[[ $(verdict_of greet target/release/small) == framed && $(target/release/small) == ab ]]
	llvm-profdata merge -o merged.profdata profiles
	RUSTFLAGS=-Cprofile-use=$PWD/merged.profdata recipe Cargo
	[[ $(verdict_of greet target/release/small) == framed && $(logged_links pass) == 2 ]]
}

@test "stale C in the target directory is refused, with the way to clear it" {
	write_small_crate
	write_program
	ar rc libold.a old.o
	echo 'extern "C" { fn old(); } fn main() { unsafe { old() } }' >src/main.rs
	echo 'fn main() { println!("cargo:rustc-link-search=.");
		println!("cargo:rustc-link-lib=static=old"); }' >build.rs
	run -101 recipe Cargo
	says "libold.a(old.o):" "cargo clean"
}
