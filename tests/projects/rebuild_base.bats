#!/usr/bin/env bats
# scripts/rebuild-base, with the real mmdebstrap, sbuild and buildah.

load ../e2e/helpers

SCRIPT=$ROOT/scripts/rebuild-base

setup() {
	enter_sandbox
	# The user IDs of a build root must be able to reach it.
	export TMPDIR=/tmp
}

@test "one package goes through to a repository and an image, past another that fails" {
	unshare --user --map-root-user --mount true || skip "sbuild needs user namespaces"
	# shellcheck disable=SC2016 # the script expands it
	script quick-cc 'exec gcc "$@" -O0 -fno-lto'
	suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	CC=$PWD/quick-cc run -1 "$SCRIPT" --mirror="${FPCC_MIRROR:-http://deb.debian.org/debian}" \
		--for=hostname --skip=glibc "$suite" 'my 100%' no-such-source
	says 'hostname lacks frames' '[1/2] no-such-source: FAILED' '[2/2] hostname: built' \
		'without frames: no-such-source'
	cd 'my 100%'
	grep -qx 'Version: .*+bfp1' repository/Packages
	grep -a '^USER=' logs/hostname.build | grep -vx USER=root
	[[ $(jq -r 'select(.event == "link" and (.probe | not)).status' logs/hostname.fpcc.log) == pass ]]
	run -1 fpcheck --format=json image.tar
	[[ $(jq -r '.files[] | select(.path | test("bin/(hostname|sed)\\)")).status' <<<"$output" |
		sort -u | paste -sd ' ') == 'fail pass' ]]

	run -0 "$SCRIPT" --mirror="${FPCC_MIRROR:-http://deb.debian.org/debian}" --no-image "$suite" . hostname
	says 'hostname: built already'
	run -2 "$SCRIPT" other .
	says "was made with 'suite=$suite"
}

@test "bad arguments get their cause, and change nothing" {
	mkdir used
	touch used/file
	while IFS='|' read -r arguments cause; do
		# shellcheck disable=SC2086
		run -2 "$SCRIPT" $arguments
		says "$cause"
	done <<-'END'
		bookworm|name a suite and an output directory
		--fast bookworm out|--fast
		bookworm out Zlib;|'Zlib;' is not the name
		--suffix=-1 bookworm out|'-1' cannot be added
		--for=./absent bookworm out|no program ./absent
		--bundle=absent bookworm out|no bundle absent
	END
	[[ $(find . -mindepth 1 | sort | paste -sd ' ') == './used ./used/file' ]]
}
