#!/usr/bin/env bats
# Directories, tar files and packages, whole and damaged.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

make_root() {
	place good root/usr/lib/good.so
	place bad root/usr/lib/bad.so
	ln root/usr/lib/bad.so root/usr/lib/twin.so
	ln -s bad.so root/usr/lib/link.so
	echo notes | gzip >root/usr/notes.gz
	echo notes >root/usr/README.deb
}
ROOT_STATUSES="usr/lib/bad.so=fail usr/lib/twin.so=fail usr/lib/good.so=pass"

@test "a directory gives a row for each file, worst first, and a total" {
	make_root
	for i in 1 2; do echo ".type f$i, @function; f$i: call *%rax; ret"; done | as -o worst.o
	ar rc root/worst.a worst.o
	mkfifo root/pipe
	run -1 fpcheck root/
	same "$(awk '/root/ { print $1, $2, $5 }' <<<"$output" | xargs)" \
		"fail 2 root/worst.a fail 1 root/usr/lib/bad.so fail 1 root/usr/lib/twin.so pass 0 root/usr/lib/good.so"
	same "${lines[-2]}" "4 files: 1 pass, 3 fail, 0 unverified"
	[[ ${lines[-1]} == *" functions: 4 violations, 0 unknown" ]]
	same "$(report '.files[0] | del(.path, .member)' root)" "$(report '.files[0] | del(.path)' worst.o)"
	run -1 fpcheck --all root
	[[ $output == *"parse+0x"*": call without a frame"* ]]
}

@test "a tar file gives its directory's result, however it is compressed, and from a pipe" {
	make_root
	same "$(statuses root)" "$ROOT_STATUSES"
	for compressor in cat gzip zstd xz bzip2 lzma lz4 lzip; do
		tar -c -C root . | "$compressor" >packed
		same "$(results packed)" "$(results root)"
	done
	same "$(tar -cz -C root . | results -)" "$(results root)"
	same "$(report '.files[0].path' packed)" "packed(usr/lib/bad.so)"
}

@test "a .deb and an .rpm give the files that they install" {
	make_root
	cat >app.spec <<-SPEC
		Name: app
		Version: 1
		Release: 1
		Summary: test
		License: MIT
		AutoReqProv: no
		%description
		%install
		cp -a $PWD/root/usr %{buildroot}
		%files
		/usr/*
	SPEC
	for payload in w1.gzdio w1.zstdio w1.lzdio w1.xzdio w1.bzdio w.ufdio; do
		rpmbuild --quiet -bb -D "_topdir $PWD/rpm" -D "_dbpath $PWD/db" -D "_binary_payload $payload" \
			-D '__os_install_post %nil' -D '_build_id_links none' app.spec
		same "$(results rpm/RPMS/*/app-*.rpm)" "$(results root)"
	done
	for compressor in cat zstd; do
		python3 "$BATS_TEST_DIRNAME/tools/number_rpm.py" rpm/RPMS/*/app-*.rpm $compressor >six.rpm
		same "$(results six.rpm)" "$(results root)"
		head -c -150 six.rpm >cut.rpm
		run -2 fpcheck cut.rpm
	done
	mkdir -m 755 root/DEBIAN dist
	printf 'Package: app\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: test\n' >root/DEBIAN/control
	for compressor in xz zstd; do
		dpkg-deb -Z$compressor -z1 -b root dist/app.deb
		same "$(results dist/app.deb)" "$(results root)"
	done
	same "$(report '.files[0].path' dist)" "dist/app.deb(usr/lib/bad.so)"
	head -c -200 dist/app.deb >cut.deb
	run -2 fpcheck cut.deb
}

@test "a package of apk 3 gives the files that it installs, and an index is passed over" {
	make_root
	for compression in none deflate zstd; do
		python3 "$BATS_TEST_DIRNAME/tools/make_apk.py" root $compression >app.apk
		same "$(results app.apk)" "$(results root)"
		for size in 6 20 $(($(stat -c %s app.apk) - 30)); do
			head -c $size app.apk >cut.apk
			run -2 fpcheck cut.apk
		done
	done
	printf 'ADBc\0\0ADB.indx' >root/packages.adb
	same "$(statuses root)" "$ROOT_STATUSES"
	printf 'ADBc\7\0' >root/later.apk
	run -2 fpcheck root
	[[ $output == *"later.apk: the package has a compression that is not read"* ]]
}

@test "a tar file without its end marker is damaged, and so is one that goes on after it" {
	head -c 2048 /dev/zero >zeros
	long=$(printf %0200d 0)
	make_tar whole.tar good=good zeros=zeros "$long=parse.c"
	fpcheck whole.tar
	# In the marker, before it, after the long name, and after a member that looks like a marker.
	for lost in 512 1024 2048 3072; do
		head -c -$lost whole.tar >cut.tar
		gzip -kf cut.tar
		for input in cut.tar cut.tar.gz; do
			run -2 fpcheck $input
			[[ $output == *"damaged archive"* ]]
		done
	done
	make_tar second.tar bad=bad
	cat whole.tar second.tar >both.tar
	{ bsdtar -cf - --format=newc good && gzip <second.tar; } >initrd
	for input in both.tar initrd; do
		run -2 fpcheck $input
		[[ $output == *"more data follows its end"* ]]
	done
	cat zeros second.tar >blank.tar
	run -2 fpcheck blank.tar good
	cat zeros parse.c | place /dev/stdin root/database
	fpcheck root good
}

@test "a packed program is called packed and is unverified, and so is a file system" {
	gcc "${FRAMES[@]}" main.c parse.c -o app
	cp app appimage
	printf 'AI\2' | dd of=appimage bs=1 seek=8 conv=notrunc status=none
	objcopy --add-section pydata=parse.c app pyinstaller
	{ cat bad && printf 'UPX!%032d' 0; } >upx-library
	cp bad upx
	headers=$(readelf -h upx | awk '/Number of program headers/ { print $NF }')
	printf 'UPX!' | dd of=upx bs=1 seek=$((64 + 56 * headers + 4)) conv=notrunc status=none
	for file in appimage pyinstaller upx upx-library; do
		run -2 fpcheck $file
		[[ $output == "$file: unverified: it is packed "* ]]
	done
	{ head -c 1024 /dev/zero && printf '\xe2\xe1\xf5\xe0' && cat bad; } >erofs
	same "$(statuses erofs good)" "erofs=unverified good=pass"
}

@test "an installer's payload and a disk's image are named as not read, and a plain script is not" {
	place bad files/bad
	place good root/good
	script() { printf '#!/bin/sh\n' && seq 3000 | sed 's/^/# licence /' && echo exit; }
	for packer in 'tar -c' 'tar -cz' 'tar -cj' 'bsdtar -c --format=zip'; do
		{ script && $packer -f - files; } >"root/${packer// /}.run"
	done
	{ script && cat bad; } >root/program.sh
	gzexe files/bad
	mv files/bad root/gzexe
	bsdtar -cf root/cd.iso --format=iso9660 files
	PATH=$PATH:/sbin mke2fs -q -t ext4 -d files root/disk 1M
	{ script && printf 'a\0b\n'; } >root/plain.sh
	echo 'ISO 8859' >root/notes.iso
	tar -czf root.tgz -C root .
	for input in root root.tgz; do
		same "$(report '[.files[] | select(.cause // "" | test("not opened")).member] | join(" ")' $input)" \
			"bsdtar-c--format=zip.run cd.iso disk gzexe program.sh tar-c.run tar-cj.run tar-cz.run"
	done
	gzip <root/plain.sh >failed.tar.gz
	run -2 fpcheck failed.tar.gz good
	run -2 fpcheck - good <root/plain.sh
}

# Runs fpcheck in 200 MB. A sanitizer cannot start in that, so it refuses large allocations instead.
in_little_memory() (
	if grep -q __asan_init "$FPCC_BIN/fpcheck"; then ulimit -v $((2 ** 46)); else ulimit -v 200000; fi
	ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=60:detect_leaks=0 fpcheck "$@"
)

@test "a core file or a program of another architecture is passed over by its header" {
	cp good core
	cp good foreign
	printf '\4' | dd of=core bs=1 seek=16 conv=notrunc status=none
	printf '\25' | dd of=foreign bs=1 seek=18 conv=notrunc status=none
	truncate -s 1G core foreign
	tar -cSf app.tar core foreign good
	run -0 in_little_memory app.tar core
	[[ $output == *"app.tar(core): it is not an executable"*"app.tar(foreign): there is no decoder"*"1 pass"* ]]
}

@test "running out of memory names the file, and the others are still reported" {
	cp good large
	truncate -s 1G large
	# Its list of functions takes many times its size.
	python3 -c 'open("calls", "wb").write(b"\xe8\1\0\0\0\xc3" * 2500000 + b"\xc3")'
	echo '.globl _start; _start: .incbin "calls"' | as -o many.o
	ld -s many.o -o many
	tar -cSf app.tar large many good bad
	run -2 in_little_memory app.tar
	[[ $output == *"app.tar(large): out of memory"* && $output == *"app.tar(many): out of memory"* ]]
	[[ $output == *"1 pass, 1 fail, 0 unverified; 2 errors"* ]]
}

@test "a damaged member is reported, and the rest is still checked" {
	head -c 3000 good >cut.so
	tar -cf app.tar cut.so bad good
	run -2 fpcheck app.tar
	[[ $output == *"app.tar(cut.so): truncated ELF file"* ]]
	same "$(statuses app.tar)" "cut.so=error bad=fail good=pass"

	tar -cf header.tar good parse.c bad
	printf XXXX | dd of=header.tar bs=1 seek=$((($(stat -c %s good) + 1023) / 512 * 512 + 148)) conv=notrunc status=none
	same "$(statuses header.tar)" "header.tar=error bad=fail good=pass"

	tar -cf - good bad | head -c $(($(stat -c %s good) + 4000)) >short.tar
	[[ $(statuses short.tar) == *"short.tar(bad)=error good=pass" ]]
	tar -czf - good | head -c -100 >short.tgz
	run -2 fpcheck short.tgz
	[[ $output == *"short.tgz"*"truncated"* ]]
}

@test "a wrong checksum is noticed, and gzip may come in several members" {
	head -c 300000 /dev/zero >filler
	tar -cf app.tar good filler
	{ head -c 5000 app.tar | gzip && tail -c +5001 app.tar | gzip; } >parts.tgz
	run -0 fpcheck parts.tgz
	for case in 'gzip 8' 'zstd 4' 'xz 32'; do
		"${case% *}" <app.tar >packed
		printf XXXX | dd of=packed bs=1 seek=$(($(stat -c %s packed) - ${case#* })) conv=notrunc status=none
		run -2 fpcheck packed
		[[ $output == *damaged* ]]
	done
}

@test "nothing to check exits with 2" {
	mkdir empty
	tar -cf sources.tar parse.c
	for path in empty sources.tar; do
		run -2 fpcheck "$path"
		[[ $output == *"no ELF file was found"* ]]
	done
	gzip parse.c
	run -2 fpcheck parse.c.gz
	[[ $output == *"cannot be read as a tar file, a package or an image"* ]]
	same "$(statuses empty missing good)" "missing=error good=pass"
}

@test "paths and links stay inside an archive or a directory" {
	make_tar app.tar ../../up=good /absolute=good "out->$PWD" out/through=good "leak->$PWD/bad" loop-\>loop
	same "$(statuses app.tar | tr ' ' '\n' | sort)" \
		"$(printf '%s=pass\n' absolute "${PWD#/}/through" up | sort)"
	[[ ! -e through ]]
	make_tar hard.tar good=good "leak=>$PWD/bad"
	run -2 fpcheck hard.tar
	[[ $output == *"hard link to a file that is not there"* ]]
	place good root/good
	ln -s "$PWD/bad" root/file
	ln -s .. root/directory
	ar rcT root/thin.a bad
	same "$(statuses root)" "thin.a=unverified good=pass"
}

@test "sizes and nesting past the limits are refused" {
	make_tar large.tar good=good huge=good:$((4 * 2 ** 30 + 1))
	run -2 fpcheck large.tar
	[[ $output == *"large.tar(huge): it is larger than the limit of 4 GiB"* ]]
	make_tar bomb.tar zeros=parse.c:$((2 ** 50))
	run -2 fpcheck bomb.tar
	[[ $output == *"it unpacks to more than 4 GiB"* ]]
	make_tar name.tar "$(printf %05000d 0)=good"
	run -2 fpcheck name.tar
	[[ $output == *"longer than the limit of 4096 bytes"* ]]
	cp good 0.tar
	for depth in {1..17}; do tar -cf "$depth.tar" $((depth - 1)).tar; done
	run -0 fpcheck 16.tar
	run -2 fpcheck 17.tar
	[[ $output == *"nested deeper than the limit of 16"* ]]
}

@test "names from an archive stay text" {
	make_tar app.tar $'a\033[2J"\n\377[x](y)=bad'
	run -1 fpcheck app.tar
	[[ $output == *'app.tar(a\x1b[2J"\x0a\xff[x](y))'* ]]
	same "$(report '.files[0].member' app.tar)" $'a\033[2J"\n\xef\xbf\xbd[x](y)'
	run -1 fpcheck --format=sarif app.tar
	[[ $(jq -r '.runs[0].results[0].message.text' <<<"$output") == *$'\xbd''\[x\](y)): parse: '* ]]
	run -0 fpcheck --write-baseline=known.json app.tar
	run -0 fpcheck --baseline=known.json app.tar
}

@test "a terminal gets a progress bar and colour, unless NO_COLOR is set" {
	make_root
	run -1 env TERM=xterm script -qec 'fpcheck root' /dev/null </dev/null
	[[ $output == *"% of "*$'\033[31mfail'* ]]
	run -1 env TERM=xterm NO_COLOR=1 script -qec 'fpcheck root' /dev/null </dev/null
	[[ $output == *fail* && $output != *$'\033[3'* ]]
	run -1 env TERM=xterm fpcheck root
	[[ $output != *[$'\033\r']* ]]
}
