#!/usr/bin/env bats
# What a report says that a pass rests on, and attestations.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

sha256() {
	sha256sum | cut -c -64
}

# "name=digest" for each subject.
subjects() {
	fpcheck --format=attestation "$@" | jq -r '[.subject[] | "\(.name)=\(.digest[])"] | join(" ")'
}

@test "each format names the exemptions, build logs and baseline of a pass, with their counts" {
	printf '[exempt unused]\nsymbol = none\nreason = never\n[exempt legacy]\noutput = old*\nreason = temporary\n' >.fpcc.ini
	gcc -O2 -fomit-frame-pointer main.c parse.c -o old
	cp bad older
	echo '.globl parse; .type parse, @function; parse: call *%rax; ret; .section .note.GNU-stack' >parse.s
	FPCC_LOG=$PWD/build.log fpcc -O2 main.c parse.s -o logged
	fpcheck --write-baseline=known.json bad
	for inputs in 'old older logged bad' .; do
		read -ra arguments <<<"--build-log=build.log --baseline=known.json $inputs"
		for format in text sarif sarif-github; do
			run -0 fpcheck --format=$format "${arguments[@]}"
			[[ $output == *"exemption legacy: 3 functions in 2 files; reason (.fpcc.ini:4): temporary"* ]]
			[[ $output == *"build log build.log: 1 function in 1 file"* ]]
			[[ $output == *"baseline known.json: 1 function in 1 file"* && $output != *unused* ]]
		done
		for format in json attestation; do
			same "$(fpcheck --format=$format "${arguments[@]}" |
				jq -r '(.predicate // .).accepted_by | map([.kind, .file, .functions, .reason] | join(" ")) | join(",")')" \
				"build-log build.log 1 ,baseline known.json 1 ,exemption .fpcc.ini 3 temporary"
		done
	done
	same "$(report '.files[0].exemptions | tojson' --sframe old)" '[{"name":"legacy","functions":2,"problems":1}]'
}

@test "JSON has the version, and each file's digest and build id wherever the file lies" {
	gcc "${FRAMES[@]}" -Wl,--build-id=0x12ab34cd main.c parse.c -o app
	gcc "${FRAMES[@]}" -c parse.c
	ar rc lib.a parse.o
	cp good core
	printf '\4' | dd of=core bs=1 seek=16 conv=notrunc status=none
	expected=$(printf '%s\n' "$(sha256 <app) 12ab34cd" "$(sha256 <parse.o) null" | sort)
	tar -cf app.tar app lib.a core
	gzip -k app.tar
	for inputs in 'app lib.a core' app.tar app.tar.gz; do
		# shellcheck disable=SC2086 # one or three files
		fpcheck --format=json $inputs >report.json
		same "$(jq -r '.files[] | select(.status == "pass") | "\(.sha256) \(.build_id)"' report.json | sort)" "$expected"
		same "$(jq -r '.files[] | select(.status == "unverified").sha256' report.json)" "$(sha256 <core)"
	done
	[[ $(fpcheck --version) == *" $(jq -r .version report.json)" ]]
}

@test "an attestation names files by sha256sum's digests, and a directory by in-toto's dirHash" {
	place good root/lib/b.so root/lib-a
	place parse.c root/Notes
	touch root/empty
	ln -s lib root/link
	tar -czf app.tgz -C root .
	directory=$(cd root && find . -type f | cut -c3- | LC_ALL=C sort | xargs -r sha256sum | sha256)
	same "$(subjects good app.tgz root)" "good=$(sha256 <good) app.tgz=$(sha256 <app.tgz) root=$directory"
	same "$(subjects - <app.tgz) $(subjects - <good)" "-=$(sha256 <app.tgz) -=$(sha256 <good)"
	same "$(subjects --exclude=bad good bad)" "good=$(sha256 <good)"
}

@test "an input in which nothing was verified is no subject, so that it cannot borrow a pass" {
	{ cat bad && printf 'UPX!%032d' 0; } >packed
	bsdtar -cf app.7z --format=7zip bad
	make_tar sources.tar parse.c=parse.c
	make_tar vendor.tar vendor/a.so=bad
	same "$(subjects --exclude=vendor packed app.7z good sources.tar vendor.tar good 2>warnings)" "good=$(sha256 <good)"
	same "$(grep -c 'is no subject of the attestation' warnings)" 4

	gcc "${FRAMES[@]}" main.c parse.c -o app
	objcopy --add-section pydata=bad app
	run -2 --separate-stderr fpcheck --format=attestation --deps app
	same "$output" ""
}

@test "an attestation is a Statement around the JSON report, the same on each run, and absent after an error" {
	make_tar app.tar a=good b=bad c=good vendor/d=bad
	run -1 fpcheck --format=attestation --exclude=vendor app.tar
	same "$(taskset -c 0 fpcheck --format=attestation --exclude=vendor app.tar)" "$output"
	jq -e 'keys == ["_type", "predicate", "predicateType", "subject"] and
		._type == "https://in-toto.io/Statement/v1" and .predicateType == "urn:fpcc:check:v1" and
		(.subject[0] | keys == ["digest", "name"] and (.digest.sha256 | test("^[0-9a-f]{64}$"))) and
		.predicate.status == "fail" and .predicate.options == ["--exclude=vendor"]' <<<"$output"
	same "$(jq -c .predicate <<<"$output")" "$(report tojson --exclude=vendor app.tar)"
	run -2 --separate-stderr fpcheck --format=attestation app.tar missing
	same "$output" ""
}

@test "an attestation names an image by skopeo's digest, unless a blob is not what its manifest says" {
	make_tar 1.tar app=good
	skopeo copy -q tarball:1.tar oci:layout
	skopeo copy -q oci:layout oci-archive:oci.tar
	skopeo copy -q oci:layout dir:flat
	skopeo copy -q oci:layout docker-archive:docker.tar
	gzip -k oci.tar
	for image in oci:layout oci-archive:oci.tar oci-archive:oci.tar.gz dir:flat; do
		same "$(subjects "${image#*:}")" "${image#*:}=$(skopeo inspect --format '{{.Digest}}' $image | cut -d: -f2)"
	done
	same "$(subjects docker.tar)" "docker.tar=$(sha256 <docker.tar)"

	layer=$(skopeo inspect --raw oci:layout | jq -r '.layers[0].digest[7:]')
	make_tar "layout/blobs/sha256/$layer" other=good
	tar -czf changed.tgz -C layout .
	for image in layout changed.tgz; do
		run -2 fpcheck --format=attestation $image
		[[ $output == *"blob sha256:$layer: its bytes do not have that digest"* && $output != *Statement* ]]
	done
}

# make_index FILE: a layout with good for amd64, and that file for arm64.
make_index() {
	rm -rf layout
	make_tar 1.tar app=good
	make_tar 2.tar "other=$1"
	skopeo copy -q tarball:1.tar oci:layout:amd64
	skopeo copy -q tarball:2.tar oci:layout:arm64
	jq '.mediaType = "application/vnd.oci.image.index.v1+json" |
		.manifests[] |= (.platform = {os: "linux", architecture: .annotations[]} | del(.annotations))' \
		layout/index.json >index
	cp index "layout/blobs/sha256/$(sha256 <index)"
	jq --arg digest "sha256:$(sha256 <index)" --argjson size "$(stat -c %s index)" \
		'.manifests = [{mediaType, $digest, $size}]' index >layout/index.json
	read -r first second < <(jq -r '[.manifests[].digest[7:]] | join(" ")' index)
}

@test "an index is a subject only if all its platforms were checked" {
	make_index good
	same "$(subjects layout)" "layout=$(skopeo inspect --raw oci:layout | sha256) layout[amd64]=$first layout[arm64]=$second"
	same "$(subjects --platform=arm64 layout)" "layout[arm64]=$second"
	cp bad foreign
	printf '\25' | dd of=foreign bs=1 seek=18 conv=notrunc status=none
	make_index foreign
	same "$(subjects layout)" "layout[amd64]=$first"
}
