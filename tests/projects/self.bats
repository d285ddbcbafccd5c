#!/usr/bin/env bats
# The project itself.

load ../e2e/helpers

setup() {
	enter_sandbox
}

# bundle.bats has fpcc compile all of its own source.
@test "under fpcc the default build keeps to shared libraries, which its link will accept" {
	CC=fpcc meson setup build "$ROOT"
	run -0 ninja -C build -t commands -s wrappers/fpcc
	[[ $output == *libshim.a* && $output != *' -static'* ]]
}

@test "an installed tree works from any place, with its own configuration" {
	# With a log of its own, since the build's belongs to the user's real install.
	mkdir -p view/meson-logs
	cp -r "$FPCC_BIN/../meson-private" view
	find "$FPCC_BIN/.." -mindepth 1 -maxdepth 1 ! -name 'meson-*' -exec ln -s -t view {} +
	meson install -C view --no-rebuild --destdir "$PWD/installed"
	mv installed/usr/local moved
	PATH=$PWD/moved/bin:$PATH
	for program in fpc++ fpld fprustc fpcheck fpenv; do
		moved/bin/$program --version
	done
	write_program
	run -1 fpcc main.c old.o
	run -1 fpenv sh -c '/usr/bin/clang main.c old.o'
	sed -i 's/^;mode = .*/mode = inject/' moved/etc/fpcc/fpcc.ini
	silently fpcc main.c old.o
}

@test "the demo shows one link passing and one refused" {
	run -0 "$ROOT/scripts/demo" "$FPCC_BIN/.."
	says "make CC=fpcc" "framed" "without fpcc" "fpcc: error: hello:" "in greet.o:"
}
