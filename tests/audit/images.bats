#!/usr/bin/env bats
# Container images, from buildah and from layers made to order.
# shellcheck source=tests/audit/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# What it writes is handed back, so that the test can change it and bats can delete it.
buildah() {
	local status=0
	"${as_root[@]}" env buildah --root "$PWD/storage" --runroot "$PWD/run" --storage-driver vfs "$@" ||
		status=$?
	"${as_root[@]}" chown -hR --reference=parse.c .
	chmod -R u+w .
	return "$status"
}

# make_image DIR LAYER...: an OCI layout, whose digests need not be true.
make_image() {
	local layer digest layers=()
	mkdir -p "$1/blobs/sha256"
	for layer in "${@:2}"; do
		digest=$(sha256sum <"$layer" | cut -c -64)
		cp "$layer" "$1/blobs/sha256/$digest"
		layers+=("sha256:$digest")
	done
	echo '{"imageLayoutVersion": "1.0.0"}' >"$1/oci-layout"
	echo '{"config": {"Env": ["LD_LIBRARY_PATH=/opt/lib"]}}' >"$1/blobs/sha256/$(printf %064d 1)"
	jq -n --arg config "sha256:$(printf %064d 1)" '{config: {digest: $config},
		layers: [{digest: $ARGS.positional[]}]}' --args "${layers[@]}" >"$1/blobs/sha256/$(printf %064d 2)"
	printf '{"manifests": [{"digest": "sha256:%064d"}]}' 2 >"$1/index.json"
}

@test "each form of an image from buildah gives the result of its root" {
	as_root=()
	((EUID == 0)) || as_root=(sudo -n)
	"${as_root[@]}" true || skip "buildah needs root, or sudo without a password"
	container=$(buildah from scratch)
	root=$(buildah mount "$container")
	place bad "$root"/{bin/deleted,bin/replaced,bin/kept,old/inside}
	buildah commit -q "$container" lower
	container=$(buildah from --pull-never lower)
	root=$(buildah mount "$container")
	rm -r "$root"/{bin/deleted,bin/replaced,old}
	place good "$root/bin/replaced"
	buildah commit -q "$container" upper
	buildah push -q upper docker-archive:docker.tar
	buildah push -q upper oci-archive:oci.tar
	mkdir dist
	buildah push -q --compression-format zstd upper oci:dist/layout
	gzip -k docker.tar

	same "$(tar -xOf docker.tar manifest.json | jq '.[0].Layers | length')" 2
	same "$(statuses "$root")" "bin/kept=fail bin/replaced=pass"
	for image in docker.tar docker.tar.gz oci.tar dist/layout dist; do
		same "$(results "$image")" "$(results "$root")"
	done
}

@test "whiteouts hide only lower layers, and layers write through links" {
	make_tar 1.tar opaque/old=bad gone/deep/file=bad usr/lib/swapped=bad lib-\>usr/lib first=bad second=\>first turned/file=bad
	make_tar 2.tar opaque/new=good opaque/.wh..wh..opq .wh.gone lib/swapped=good first=good .wh.first turned=good
	make_tar 3.tar
	make_image image 1.tar 2.tar 3.tar
	same "$(statuses image)" "second=fail first=pass opaque/new=pass turned=pass usr/lib/swapped=pass"
}

@test "each image of an index is checked under its platform's name" {
	make_tar 1.tar app=good
	make_tar 2.tar app=bad
	make_image image 1.tar
	mv "image/blobs/sha256/$(printf %064d 2)" "image/blobs/sha256/$(printf %064d 3)"
	make_image image 2.tar
	printf '{"manifests": [{"digest": "sha256:%064d", "platform": {"architecture": "amd64"}},
		{"digest": "sha256:%064d", "platform": {"architecture": "arm64"}}, {"digest": "sha256:%064d"}]}' \
		2 3 4 >"image/blobs/sha256/$(printf %064d 4)"
	printf '{"manifests": [{"digest": "sha256:%064d"}]}' 4 >image/index.json
	same "$(report '[.files[] | .path, .status] | join(" ")' image)" "image[amd64](app) fail image[arm64](app) pass"
}

# two_platforms: as containerd exports them, with the first alone in Docker's manifest.json.
two_platforms() {
	local blobs=blobs/sha256
	make_tar 1.tar app=good
	make_tar 2.tar app=bad
	make_image image 1.tar
	mv "image/$blobs/$(printf %064d 2)" "image/$blobs/$(printf %064d 3)"
	make_image image 2.tar
	printf '{"manifests": [{"digest": "sha256:%064d", "platform": {"architecture": "amd64"}},
		{"digest": "sha256:%064d", "platform": {"architecture": "arm", "variant": "v7"}}]}' 3 2 >image/index.json
	printf '[{"Config": "%s/%064d", "RepoTags": ["app:1"], "Layers": ["%s/%s"]}]' \
		$blobs 1 $blobs "$(sha256sum <1.tar | cut -c -64)" >image/manifest.json
}

@test "each platform of containerd's export is checked once, or left out on request" {
	two_platforms
	same "$(report '[.files[] | .path, .status] | join(" ")' image)" "image[arm/v7](app) fail image[app:1](app) pass"
	run -0 fpcheck --platform=linux/amd64 image
	same "${lines[-1]}" "Left out: 0 by name, 0 from packages, 1 platform"
	same "$(statuses --platform=linux/amd64/v1 image)" app=pass
	same "$(report '[.files[].status, .left_out.platforms] | join(" ")' --platform=amd64 --platform=arm image)" "fail pass "
	fpcheck --write-baseline=known.json image
	run -2 fpcheck --platform=amd64 --baseline=known.json --prune-baseline image
}

@test "a platform that Docker did not save is named, and one that a layout lacks is an error" {
	two_platforms
	for lost in "$(sha256sum <2.tar | cut -c -64)" "$(printf %064d 2)"; do
		rm "image/blobs/sha256/$lost"
		run -0 fpcheck image
		[[ $output == *"image[arm/v7]: the index lists this platform, but it was not saved"* ]]
	done
	rm image/manifest.json
	run -2 fpcheck image
	fpcheck --platform=amd64 image
}

@test "a layer of an unknown type is an error, and a signature is passed over" {
	make_tar 1.tar app=good
	manifest=image/blobs/sha256/$(printf %064d 2)
	for case in '0 parse.c application/vnd.in-toto+json' '0 parse.c application/vnd.cncf.notary.payload.v1+json' \
		'2 parse.c application/vnd.erofs.layer.v1' '2 bad application/octet-stream' '2 bad text/plain' \
		'2 parse.c application/vnd.oci.image.layer.v1.tar+gzip+encrypted'; do
		read -r expected layer type <<<"$case"
		make_image image 1.tar "$layer"
		jq --arg type "$type" '.layers[1].mediaType = $type' "$manifest" >typed
		mv typed "$manifest"
		run -"$expected" fpcheck image
	done
}

@test "no cut of an image passes" {
	make_tar 1.tar app=good
	make_tar 2.tar "$(printf %0200d 0)=parse.c"
	skopeo copy -q tarball:1.tar:2.tar docker-archive:docker.tar
	skopeo copy -q tarball:1.tar:2.tar oci-archive:oci.tar
	for image in docker.tar oci.tar; do
		python3 "$BATS_TEST_DIRNAME/tools/cut_image.py" $image
	done
}

@test "an image with a missing or damaged part never passes" {
	make_tar 1.tar app=good
	make_image image 1.tar parse.c
	run -2 fpcheck image
	[[ $output == *"it is not a tar file"*"pass "*"image(app)"* ]]
	rm "image/blobs/sha256/$(sha256sum <parse.c | cut -c -64)"
	run -2 fpcheck image
	[[ $output == *"layer blobs/sha256/"*": it is missing"* ]]
	make_image bare 1.tar
	rm "bare/blobs/sha256/$(printf %064d 1)"
	run -2 fpcheck bare
	[[ $output == *"configuration blobs/sha256/"*": it is missing"* ]]
	echo '{' >image/index.json
	run -2 fpcheck image
	[[ $output == *"index index.json: "* ]]
	echo '[{"Config": "c", "Layers": ["../1.tar"]}]' | place /dev/stdin saved/manifest.json
	run -2 fpcheck saved
	[[ $output == *"layer ../1.tar: it is missing"* ]]
}

@test "--deps looks inside the image, with the image's LD_LIBRARY_PATH" {
	cp bad libparse.so
	gcc "${FRAMES[@]}" main.c -L. -lparse -Wl,--dynamic-linker=/lib/ld.so -o app
	make_tar 1.tar bin/app=app opt/lib/libparse.so=bad usr/lib/libparse.so=good usr/lib/ld.so=good lib-\>usr/lib
	make_tar 2.tar usr/lib/real=good usr/lib/libc.so.6-\>/lib/real
	make_image image 1.tar 2.tar
	same "$(report '.files[].libraries // empty | join(" ")' --deps image)" \
		"image(usr/lib/ld.so) image(opt/lib/libparse.so) image(usr/lib/real)"
	make_image lacking 1.tar
	run -2 fpcheck --deps lacking
	[[ $output == *"lacking(bin/app): its library libc.so.6 was not found"* ]]
}

@test "skopeo's dir: form is an image, with its whiteouts applied" {
	make_tar 1.tar app=good vendor/bad.so=bad
	make_tar 2.tar vendor/.wh.bad.so
	skopeo copy -q tarball:1.tar:2.tar dir:image
	skopeo copy -q --dest-compress --format v2s2 dir:image dir:compressed
	tar -cf image.tar image
	for form in image compressed image.tar; do
		same "$(statuses $form)" app=pass
	done
	digest=$(sha256sum <image/manifest.json | cut -c -64)
	mv image/manifest.json "image/$digest.manifest.json"
	printf '{"manifests": [{"digest": "sha256:%s"}]}' "$digest" >image/manifest.json
	same "$(statuses image)" app=pass
	rm "image/$(sha256sum <2.tar | cut -c -64)"
	run -2 fpcheck image
	[[ $output == *"it is missing"* ]]
}
