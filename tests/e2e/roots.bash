# shellcheck shell=bash
# A small root to inject, made from this machine's gcc driver and linker. Its tools are run from
# outside it, so no test needs a chroot.

# usage: make_root DIR. Sets GCC and LD to the tools' files, as seen from inside.
make_root() {
	GCC=$(realpath /usr/bin/gcc) LD=$(realpath /usr/bin/ld.bfd)
	mkdir -p "$1"/{etc/alternatives,usr/bin,usr/lib,var/lib}
	cp -p "$GCC" "$LD" "$1/usr/bin"
	ln -s usr/bin "$1/bin"
	ln -s "${GCC##*/}" "$1/usr/bin/gcc"
	ln -s "${LD##*/}" "$1/usr/bin/ld"
	ln -s /etc/alternatives/cc "$1/usr/bin/cc"
	ln -s /usr/bin/gcc "$1/etc/alternatives/cc"
	# gcc looks for its parts from where its file is.
	ln -s /usr/lib/gcc "$1/usr/lib/gcc"
	ln -s /usr/libexec "$1/usr/libexec"
}

# usage: add_dpkg DIR
add_dpkg() {
	mkdir -p "$1"/{etc/dpkg/dpkg.cfg.d,var/lib/dpkg/{info,updates}}
	touch "$1/var/lib/dpkg/status"
	dpkg-divert --quiet --root "$1" --no-rename --package other --add /usr/bin/other
}

# Sets UNSHARE to a command that has root's rights and mounts of its own. Chroots, containers and
# some distributions allow no user namespace.
need_own_mounts() {
	local way
	for way in 'unshare -rm' 'unshare -m' 'sudo -n unshare -m'; do
		read -ra UNSHARE <<<"$way"
		! "${UNSHARE[@]}" true || return 0
	done
	skip "no mount namespace: it needs root, sudo without a password or a user namespace"
}

# All that an uninstall must restore: everything but the times of directories.
snapshot() (
	cd "$1" || return
	find . -type d -printf '%p %m %U:%G\n' -o -printf '%p %m %U:%G %n %T@ %l\n' | sort
	find . -type f ! -path './usr/local/*' -exec cksum {} + | sort
)
