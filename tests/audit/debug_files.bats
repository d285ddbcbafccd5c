#!/usr/bin/env bats
# Names and lines from separate debug files.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# split NAME FUNCTION [FLAG...]: a stripped program NAME with one frameless function, and NAME.debug.
split() {
	printf 'int puts(const char *);\n%s\n' \
		"int $2(const char *text) { return puts(text) + 1; }" >"$2.c"
	gcc -O2 -g -fomit-frame-pointer -c "$2.c"
	gcc -g "${FRAMES[@]}" -Dparse="$2" "${@:3}" main.c "$2.o" -o "$1"
	objcopy --only-keep-debug --compress-debug-sections "$1" "$1.debug"
	strip "$1"
}

by_build_id() {
	readelf -n "$1" | sed -nE 's|.*Build ID: (..)(.*)|usr/lib/debug/.build-id/\1/\2.debug|p'
}

culprits() {
	report '[.files[].functions[]? | select(.verdict == "violation") | .name // "?"] | join(" ")' "$@"
}

# layered LOWER UPPER: the culprits in an image of two layers.
layered() {
	echo "[{\"Config\": \"config.json\", \"Layers\": [\"$1\", \"$2\"]}]" >manifest.json
	echo '{}' >config.json
	tar -cf image.tar manifest.json config.json "$@"
	culprits image.tar
}

@test "a debug link gives names and lines from each place where gdb looks" {
	for id in sha1 none; do
		split app parse -Wl,--build-id=$id
		objcopy --add-gnu-debuglink=app.debug app
		for debug in usr/bin usr/bin/.debug usr/lib/debug/usr/bin; do
			rm -rf root
			place app root/usr/bin/app
			same "$(culprits root/usr/bin/app)" '?'
			place app.debug root/$debug/app.debug
			same "$(culprits root/usr/bin/app)" parse
		done
	done
	run -1 fpcheck root/usr/bin/app
	[[ $output == *parse+0x*parse.c:2* ]]
	run -1 fpcheck explain root/usr/bin/app parse
	[[ $output == *parse.c:2* ]]
}

@test "a build id finds the debug file inside a root, also one that eu-strip made" {
	split app parse -Wl,--build-id
	place app root/usr/bin/app
	place app.debug "root/$(by_build_id app)"
	same "$(culprits root)" parse
	gcc -g "${FRAMES[@]}" -Wl,--build-id main.c parse.o -o app
	eu-strip -f app.debug app
	place app other/usr/bin/app
	place app.debug "other/$(by_build_id app)"
	same "$(culprits other/usr/bin)" parse
}

@test "in a tar file or an image, a debug file counts wherever it comes, unless a layer replaced it" {
	printf '[exempt parser]\nsymbol = parse\nreason = vendored\n' >exempt.ini
	for id in sha1 none; do
		split app parse -Wl,--build-id=$id
		split other wrong -Wl,--build-id=$id
		objcopy --add-gnu-debuglink=app.debug app
		debug=$(by_build_id app)
		debug=${debug:-usr/lib/debug/usr/bin/app.debug}
		rm -rf root
		place app root/usr/bin/app
		place app.debug "root/$debug"
		tar -C root -cf first.tar "$debug" usr/bin/app
		tar -C root -cf last.tar usr/bin/app "$debug"
		same "$(culprits first.tar) $(culprits - <last.tar)" 'parse parse'
		FPCC_CONFIG=$PWD/exempt.ini fpcheck last.tar
		place other.debug "root/$debug"
		tar -C root -cf upper.tar "$debug"
		same "$(layered last.tar upper.tar) $(layered upper.tar last.tar)" '? parse'
	done
}

@test "a debug file of another build, or a damaged one, gives no names" {
	for id in sha1 none; do
		split app parse -Wl,--build-id=$id
		split other wrong -Wl,--build-id=$id
		objcopy --add-gnu-debuglink=app.debug app
		head -c 1000 app.debug >short
		for debug in other.debug short main.c; do
			cp $debug app.debug
			same "$(culprits app)" '?'
		done
	done
}

@test "debug names serve exemptions, and change neither --require-symbols nor a baseline" {
	split app parse
	objcopy --add-gnu-debuglink=app.debug app
	mv app.debug away
	fpcheck --write-baseline=without.json app
	mv away app.debug
	fpcheck --baseline=without.json app
	fpcheck --write-baseline=with.json app
	cmp with.json without.json
	same "$(report '.files[0].problems[0].kind' --require-symbols app)" no-symbols
	printf '[exempt parser]\nsymbol = parse\nreason = vendored\n' >exempt.ini
	FPCC_CONFIG=$PWD/exempt.ini fpcheck app
}

@test "libc6-dbg names libc's static functions, and exported ones keep their names" {
	libc=$(gcc -print-file-name=libc.so.6)
	report '.files[0].functions[].name' --all "$libc" >names
	grep -qx _int_malloc names
	# The debug file alone has names with versions, such as fopen@@GLIBC_2.2.5.
	run -1 grep @@ names
	run -1 fpcheck explain "$libc" _int_malloc
	[[ $output == *malloc.c:* ]]
}

# embed NAME: as rpm does it, the symbols of functions go into the section .gnu_debugdata.
embed() {
	nm "$1.debug" --format=posix --defined-only | awk '$2 ~ /[Tt]/ { print $1 }' >keep
	objcopy -S --keep-symbols=keep "$1.debug" small
	xz -f small
	objcopy --add-section .gnu_debugdata=small.xz "$1"
}

@test ".gnu_debugdata gives names on disk and in an archive, and satisfies --require-symbols" {
	split app parse
	fpcheck --write-baseline=stored.json app
	embed app
	tar -cf app.tar app
	same "$(culprits app) $(culprits app.tar)" 'parse parse'
	run -1 fpcheck explain app parse
	fpcheck --require-symbols --baseline=stored.json app app.tar
	objcopy --add-gnu-debuglink=app.debug app
	fpcheck --require-symbols --baseline=stored.json app
}

@test "a .gnu_debugdata that is damaged, or unpacks without end, gives no names" {
	split app parse
	embed app
	head -c -20 small.xz >short
	{ xz -dc small.xz && head -c 5M /dev/zero; } | xz -0 >bomb
	for data in short bomb main.c; do
		objcopy --update-section .gnu_debugdata=$data app
		same "$(culprits app) $(report '.files[0].problems[0].kind' --require-symbols app)" '? no-symbols'
	done
}
