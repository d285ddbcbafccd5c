# shellcheck shell=bash
# Set-up that the other scripts share. They run from the project's root.

install_packages() {
	local package missing=() as_root=()
	for package; do
		[[ $package == rustc ]] && command -v rustc >/dev/null && continue
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0
	echo "Installing: ${missing[*]}"
	((EUID == 0)) || as_root=(sudo)
	"${as_root[@]}" apt-get -qq update
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install --no-install-recommends "${missing[@]}"
}

# usage: build DIR [meson option...]. Exports FPCC_BUILD, and FPCC_BIN with every program in it.
build() {
	FPCC_BUILD=$(realpath -m "$1")
	export FPCC_BUILD FPCC_BIN=$FPCC_BUILD/bin
	[[ -f $FPCC_BUILD/build.ninja ]] || meson setup "$FPCC_BUILD" "${@:2}"
	ninja -C "$FPCC_BUILD"
	mkdir -p "$FPCC_BIN"
	ln -sfr "$FPCC_BUILD"/wrappers/{fpcc,fpc++,fpld,fprustc} "$FPCC_BUILD/tools/fpcheck/fpcheck" \
		"$FPCC_BIN"
}
