#!/usr/bin/env bats
# --deps and --root, against what the dynamic loaders do.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

libraries() {
	report '.files[].libraries // empty | .[]' --deps "$@" | sort
}

agrees_with_loader() {
	same "$(libraries "$1")" "$(ldd "$1" | grep -o '/[^ ]*' | xargs realpath | sort -u)"
}

@test "a clean program's blind spots are libc and libm" {
	echo 'double cos(double); int main(int argc, char **argv) { return cos(argc) > 0; }' >cos.c
	gcc "${FRAMES[@]}" cos.c -lm -o app
	run -0 fpcheck app
	run -1 fpcheck --deps app
	[[ $output == *"Blind spots"*/libc.so.6:*/libm.so.6:* ]]
	agrees_with_loader ./app
}

# shellcheck disable=SC2016 # the loader expands $ORIGIN
@test "RPATH, RUNPATH, LD_LIBRARY_PATH and other architectures are taken as the loader does" {
	place good {first,second,variable}/libparse.so
	mkdir foreign
	aarch64-linux-gnu-gcc -shared parse.c -o foreign/libparse.so
	gcc -shared -xc /dev/null -Wl,--no-as-needed -Lfirst -lparse -o second/libmiddle.so
	gcc main.c -Lfirst -lparse -Wl,--enable-new-dtags,-rpath,'$ORIGIN/foreign:${ORIGIN}/first' -o runpath
	for tags in disable enable; do
		gcc -xc - -Wl,--no-as-needed -Lsecond -lmiddle \
			-Wl,--$tags-new-dtags,-rpath-link,first,-rpath,'$ORIGIN/second' -o $tags <<<'int main(void) {}'
	done
	mkdir elsewhere
	ln -s ../runpath elsewhere/link
	agrees_with_loader ./runpath
	agrees_with_loader ./disable
	same "$(libraries elsewhere/link)" "$(libraries runpath)"
	# RUNPATH is not inherited.
	run -127 ./enable
	run -2 fpcheck --deps enable
	[[ $output == *"its library libparse.so was not found"* ]]
	export LD_LIBRARY_PATH=$PWD/variable
	agrees_with_loader ./runpath
	agrees_with_loader ./disable
}

@test "--root has its own cache and links, and nothing outside it is used" {
	gcc -shared -fPIC parse.c -Wl,-soname,libparse.so.1 -o libparse.so.1
	gcc "${FRAMES[@]}" main.c libparse.so.1 -Wl,--dynamic-linker=/lib/ld.so -o app
	place libparse.so.1 root/opt/libparse.so.1
	place good root/lib/ld.so root/real
	place app root/bin/app
	mkdir root/etc
	echo /opt >root/etc/ld.so.conf
	ln -s /real root/lib/libc.so.6
	for form in new compat; do
		/sbin/ldconfig -X -r root -c $form
		for path in app root/bin/app root; do
			same "$(libraries --root root $path | xargs realpath --relative-to=root | xargs)" \
				"lib/ld.so opt/libparse.so.1 real"
		done
	done
	tar -cf package.tar app
	same "$(libraries --root root package.tar)" "$(libraries --root root app)"
	run -2 fpcheck --deps package.tar
	[[ $output == *"a package needs --root"* ]]
	for target in "$PWD/good" ../../good libc.so.6; do
		ln -sf "$target" root/lib/libc.so.6
		run -2 fpcheck --deps --root root app
		[[ $output == *"its library libc.so.6 was not found"* ]]
	done
	run -2 fpcheck --deps --root missing app
	[[ $output == *"--root missing: No such file"* ]]
}

@test "musl's loader is its C library, and has a search path of its own" {
	cp good libparse.so
	gcc main.c -L. -lparse -Wl,--dynamic-linker=/lib/ld-musl-x86_64.so.1 -o app
	place good root/lib/ld-musl-x86_64.so.1 root/{lib,opt}/libparse.so
	echo /opt | place /dev/stdin root/etc/ld-musl-x86_64.path
	same "$(libraries --root root app | xargs realpath --relative-to=root | xargs)" \
		"lib/ld-musl-x86_64.so.1 opt/libparse.so"
}

@test "a file that patchelf rewrote keeps its verdicts and finds its libraries" {
	for i in {1..150}; do echo "int exported_function_number_$i(void) { return $i; }"; done >many.c
	place good lib/libparse.so
	patchelf --add-needed libm.so.6 lib/libparse.so
	for kind in -no-pie -pie; do
		gcc "${FRAMES[@]}" $kind -fPIE -rdynamic main.c many.c -Llib -lparse -o app
		before=$(report '.files[0].counts | tojson' app)
		# shellcheck disable=SC2016 # for the loader
		patchelf --set-rpath '$ORIGIN/lib' app
		./app
		same "$(report '.files[0].counts | tojson' app)" "$before"
		same "$(statuses --deps --only=app --only='*/libparse.so' app | sed "s|$PWD/||")" "lib/libparse.so=pass app=pass"
	done
	patchelf --set-rpath /opt/app/with/a/long/path --add-needed libm.so.6 good
	same "$(statuses good)" good=pass
}
