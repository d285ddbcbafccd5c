#!/usr/bin/env bats
# A compiler that the build itself makes and then runs by its path, as GCC does with xgcc.
# shellcheck disable=SC2016 # make and the inner shells expand these

load helpers
load roots

setup() {
	enter_sandbox
	write_program
	rm old.o
	cat >Makefile <<-'END'
		libold.so: xgcc
		>$(STAGE_CC_WRAPPER) ./xgcc -B$(dir $(shell gcc -print-libgcc-file-name)) \
		> -B$(dir $(shell gcc -print-prog-name=cc1)) -O2 -fPIC -shared old.c -o $@
		xgcc:
		>cp $(realpath /usr/bin/gcc) $@
	END
	sed -i 's/^>/\t/' Makefile
	printf '%s\n' '[exempt copy]' 'output = xgcc' 'reason = it is the system compiler' >.fpcc.ini
}

inject_root_with_make() {
	make_root root
	mkdir -p root/usr/local/bin
	cp "$FPCC_BIN"/{fpcc,fpenv} root/usr/local/bin
	ln -s fpcc root/usr/local/bin/fpcc-launch
	cp -p /usr/bin/make root/usr/bin
	root/usr/local/bin/fpenv --root root --install
}

@test "under fpenv its code has frames" {
	FPCC_LOG=$PWD/log silently fpenv make -s
	[[ $(verdict_of old libold.so) == framed ]]
	[[ $(jq -r 'select(.event == "link") | "\(.tool) \(.status)"' log) == './xgcc pass' ]]
}

@test "a cache that the user names stays behind the wrapper" {
	STAGE_CC_WRAPPER=ccache silently fpenv make -s
	[[ $(verdict_of old libold.so) == framed && $(ccache --print-stats) == *$'called_for_link\t1'* ]]
}

@test "in an injected root its code has frames, with no environment" {
	need_own_mounts
	inject_root_with_make
	# The launcher is named by its path in the root.
	mkdir -p lib/fpcc
	ln -s "$PWD/root/usr/local" lib/fpcc/prefix
	"${UNSHARE[@]}" sh -c 'mount --bind lib /var/lib && env -i PATH=/usr/bin root/usr/bin/make'
	[[ $(verdict_of old libold.so) == framed ]]
}

@test "an injected make is otherwise itself, also as a script's interpreter" {
	printf '%s\n' "#!$PWD/root/usr/bin/make -f" 'all: ; @$(MAKE) -f rules inner' \
		'inner: ; @echo $(MAKE) $(MAKELEVEL) $(X); exit 3' >rules
	chmod +x rules
	inject_root_with_make
	cmp "$FPCC_BIN/fpcc" root/usr/bin/make
	run -2 ./rules -j2 X=@x
	injected=$output
	says "$PWD/root/usr/bin/make 1 @x"
	root/usr/local/bin/fpenv --root root --uninstall
	cmp /usr/bin/make root/usr/bin/make
	run -2 ./rules -j2 X=@x
	[[ $output == "$injected" ]]
}
