#!/usr/bin/env bats
# --only, --exclude and --unpackaged, and the package that --deps names.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

make_root() {
	place good root/app/good
	place bad root/usr/lib/bad.so
	ln -s usr/lib root/lib
}

# The root passes as a directory and in an archive, until its library is copied or changed.
holds_only_what_was_installed() {
	tar -cf root.tar -C root .
	gzip -1kf root.tar
	for input in root root.tar root.tar.gz; do
		run -0 fpcheck --unpackaged $input
		same "${lines[-1]}" "Left out: 0 by name, 1 from packages"
	done
	cp bad root/app/bad.so
	echo >>root/usr/lib/bad.so
	tar -cf root.tar -C root .
	for input in root root.tar; do
		same "$(statuses --unpackaged $input)" "app/bad.so=fail usr/lib/bad.so=fail app/good=pass"
	done
}

# install_deb NAME DIRECTORY
install_deb() {
	mkdir -m 755 "$2/DEBIAN"
	printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: test\n' "$1" >"$2/DEBIAN/control"
	dpkg-deb -Znone -b "$2" "$1.deb"
	mkdir -p root/var/lib/dpkg
	PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/root" --log=/dev/null --force-not-root -i "$1.deb"
}

@test "--exclude and --only choose files, in a directory and in an archive" {
	make_root
	tar -cf root.tar -C root .
	for input in root root.tar; do
		for glob in 'usr/*' usr usr/ /usr/lib ./usr '*.so' '*/ba?.so'; do
			same "$(statuses --exclude="$glob" $input)" app/good=pass
			same "$(statuses --only="$glob" $input)" usr/lib/bad.so=fail
		done
		same "$(statuses --only=app --only=usr --exclude='*.so' $input)" app/good=pass
		same "$(statuses --exclude=us --exclude=bad.so $input)" "usr/lib/bad.so=fail app/good=pass"
	done
	same "$(statuses --exclude='b*' good bad)" good=pass
}

@test "what was left out is counted in each format" {
	make_root
	run -0 fpcheck --exclude=usr root
	same "${lines[-1]}" "Left out: 1 by name, 0 from packages"
	same "$(report '.left_out | tojson' --exclude=usr root)" '{"by_name":1,"packaged":0}'
	same "$(report .left_out root)" null
	run -0 fpcheck --exclude=usr --format=sarif root
	[[ $output == *"Left out: 1 by name"* ]]
	run -1 fpcheck --unpackaged root/usr/lib/bad.so --root=root
	[[ $output == *"(no package database was found)"* ]]
}

@test "a filter that leaves nothing is an error, and a glob that chooses nothing is named" {
	make_root
	for filter in --only=nothing '--exclude=*'; do
		run -2 fpcheck "$filter" --write-baseline=known.json root
		[[ $output == *"the filter left nothing to check"* && ! -e known.json ]]
	done
	run -0 fpcheck --only=app --only=sevrer root
	[[ $output == *"warning: no binary matches --only=sevrer"* ]]
	run -2 fpcheck --exclude='miss*' good missing
}

@test "an --exclude that misses by its start is named, and one that is merely unused is not" {
	make_root
	for glob in root/usr bad.so 'lib/*'; do
		run -1 fpcheck --exclude="$glob" root
		[[ $output == *"warning: no binary matches --exclude=$glob;"*"such as usr/lib/bad.so"* ]]
	done
	run -1 fpcheck --exclude='/dev/*' --exclude=/lib root
	[[ $output != *warning* ]]
}

@test "a glob applies at each level, and damage counts unless it is excluded" {
	make_root
	(cd root/usr && zip -qr ../app/x.whl lib)
	same "$(statuses --only=app root)" "lib/bad.so=fail app/good=pass"
	same "$(statuses --only=lib/bad.so root)" lib/bad.so=fail
	same "$(statuses --exclude=usr --exclude='*.whl' root)" app/good=pass
	head -c 100 root/app/x.whl >root/usr/cut.zip
	run -2 fpcheck --only=app/good root
	run -0 fpcheck --only=app/good --exclude='*.zip' root
}

@test "--unpackaged leaves out what dpkg installed, also through a link" {
	mkdir -p root/usr/lib
	ln -s usr/lib root/lib
	place good root/app/good
	place bad package/lib/bad.so
	install_deb vendor package
	run -0 fpcheck --unpackaged --root=root root/usr root/lib/bad.so good
	same "${lines[-1]}" "Left out: 0 by name, 2 from packages"
	holds_only_what_was_installed
}

@test "--unpackaged follows a diversion, and leaves out a package's archives, even damaged ones" {
	place good root/app/good
	place bad package/usr/bin/tool
	zip -q package/usr/x.jar bad
	head -c 100 package/usr/x.jar >package/usr/cut.zip
	install_deb vendor package
	dpkg-divert --root="$PWD/root" --local --rename --divert /usr/bin/tool.real /usr/bin/tool
	place good root/usr/bin/tool
	tar -cf root.tar -C root .
	same "$(statuses --unpackaged root)" "app/good=pass usr/bin/tool=pass"
	same "$(statuses --unpackaged root.tar)" "app/good=pass usr/bin/tool=pass"
	same "$(statuses --unpackaged --root=root root/usr/bin/tool.real good)" good=pass
}

@test "--unpackaged reads a distroless image's database" {
	make_root
	(cd root && md5sum usr/lib/bad.so) | place /dev/stdin root/var/lib/dpkg/status.d/vendor.md5sums
	holds_only_what_was_installed
}

@test "--unpackaged reads apk's database, with each of its checksums" {
	for sum in "Q1 sha1 20" "Q2 sha256 32" "Q1 sha256 20"; do
		read -r mark algorithm size <<<"$sum"
		rm -rf root
		make_root
		encoded=$("${algorithm}sum" <bad | cut -c -$((2 * size)) | tr a-f A-F | basenc -d --base16 | base64)
		printf '%s\n' P:base F:app R:good Z:Q1AAAA '' C:Q1x P:vendor V:1-r0 F:usr F:usr/lib R:bad.so \
			a:0:0:755 "Z:$mark$encoded" '' | place /dev/stdin root/lib/apk/db/installed
		holds_only_what_was_installed
	done
}

@test "--unpackaged reads pacman's database, and a damaged one is an error" {
	make_root
	mkdir -p root/var/lib/pacman/local/vendor-1.0-1
	list=root/var/lib/pacman/local/vendor-1.0-1/mtree
	cp bad 'root/usr/lib/a b.so'
	# As makepkg writes it.
	bsdtar -cf - -C root --format=mtree --options='!all,use-set,type,uid,gid,mode,time,size,sha256,link' usr | gzip >$list
	same "$(statuses --unpackaged root)" app/good=pass
	rm 'root/usr/lib/a b.so'
	holds_only_what_was_installed
	truncate -s -20 $list
	run -2 fpcheck --unpackaged root
	[[ $output == *"package database /var/lib/pacman/local/vendor-1.0-1/mtree: "*truncated* ]]
}

@test "--unpackaged asks rpm about a copy of its database" {
	make_root
	printf '%s\n' 'Name: vendor' 'Version: 1' 'Release: 1' 'Summary: test' 'License: MIT' 'AutoReqProv: no' \
		%description %install "install -D $PWD/bad %{buildroot}/usr/lib/bad.so" %files /usr/lib/bad.so >x.spec
	rpmbuild --quiet -bb -D "_topdir $PWD/rpm" -D "_dbpath $PWD/db" -D '__os_install_post %nil' \
		-D '_build_id_links none' x.spec
	rpm --dbpath "$PWD/root/usr/lib/sysimage/rpm" -i --justdb --nodeps rpm/RPMS/*/vendor-*.rpm
	before=$(find root -type f -exec md5sum {} +)
	run -2 env PATH="$FPCC_BIN" fpcheck --unpackaged root
	[[ $output == *"rpmdb.sqlite: it needs an rpm program"* ]]
	run -0 fpcheck --unpackaged root
	same "$(find root -type f -exec md5sum {} +)" "$before"
	holds_only_what_was_installed
	rm root/usr/lib/sysimage/rpm/*
	cp bad root/usr/lib/sysimage/rpm/rpmdb.sqlite
	run -2 fpcheck --unpackaged root
}

@test "--deps names a blind spot's package and the ways out, and --unpackaged leaves it out" {
	gcc "${FRAMES[@]}" main.c parse.c -o app
	run -1 fpcheck --deps app
	[[ $output == *"libc.so.6: "*"from the package libc6"*rebuild-base*"Ubuntu 24.04"*"Fedora 38"* ]]
	same "$(statuses --deps --unpackaged app)" app=pass
	cp bad libparse.so
	gcc "${FRAMES[@]}" main.c -L. -lparse -Wl,-rpath,"$PWD" -o app
	run -1 fpcheck --deps --unpackaged app
	[[ $output == *"libparse.so: 1 of "*"1 program"$'\n'* && $output != *rebuild-base* ]]
}
