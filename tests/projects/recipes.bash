# shellcheck shell=bash
# What the tests of whole builds share.

# usage: recipe_text HEADING LANGUAGE. The blocks in that language under a heading of docs/builds.md.
recipe_text() {
	awk -v heading="### $1" -v fence="\`\`\`$2" '!inside && /^#+ / { found = $0 == heading }
		/^```/ { inside = !inside; wanted = $0 == fence; next } found && wanted' "$ROOT/docs/builds.md"
}

# Runs the commands under a heading, so that the manual cannot go stale.
recipe() {
	local commands
	commands=$(recipe_text "$1" sh)
	[[ -n $commands ]]
	[[ $commands != *meson* ]] || use_own_sccache
	bash -ec "$commands"
}

# usage: all_pass ARCH FILE...
all_pass() {
	fpcheck "${@:2}"
	fpcheck --format=json "${@:2}" | jq -e --arg arch "$1" \
		'.files | length > 0 and all(.status == "pass" and .arch == $arch and .counts.framed > 0)'
}

# usage: logged_links STATUS. Prints how many of the links in $FPCC_LOG have it.
logged_links() {
	jq -s --arg status "$1" 'map(select(.event == "link" and (.probe | not) and .status == $status)) | length' "$FPCC_LOG"
}

free_port() {
	python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# usage: wait_for_server PID PORT. Fails if the process ends, or has not listened within a minute.
wait_for_server() {
	local deadline=$((SECONDS + 60))
	until (: <"/dev/tcp/127.0.0.1/$2") 2>/dev/null; do
		kill -0 "$1" && ((SECONDS < deadline)) || return
		sleep 0.05
	done
}

# Meson starts an sccache wherever it finds one, and that must not be the user's.
use_own_sccache() {
	SCCACHE_SERVER_PORT=$(free_port)
	export SCCACHE_SERVER_PORT SCCACHE_DIR=$XDG_CACHE_HOME/sccache SCCACHE_IDLE_TIMEOUT=120
	# Not by --start-server: a server that is up before that listens for it gives up.
	SCCACHE_START_SERVER=1 SCCACHE_NO_DAEMON=1 sccache </dev/null >>"$BATS_TEST_TMPDIR/sccache.log" 2>&1 3>&- &
	wait_for_server $! "$SCCACHE_SERVER_PORT"
}

stop_own_sccache() {
	[[ ${SCCACHE_DIR-} != "$XDG_CACHE_HOME/sccache" ]] || sccache --stop-server >/dev/null
}

use_offline_cargo() {
	export CARGO_HOME=$XDG_CACHE_HOME/cargo CARGO_NET_OFFLINE=true
	unset RUSTC RUSTC_WRAPPER RUSTFLAGS CARGO_TARGET_DIR
	mkdir -p "$CARGO_HOME"
	printf '%s\n' '[source.crates-io]' 'replace-with = "debian"' '[source.debian]' \
		'directory = "/usr/share/cargo/registry"' >"$CARGO_HOME/config.toml"
}

use_own_go_cache() {
	export GOCACHE=$BATS_FILE_TMPDIR/go-cache GOPATH=$XDG_CACHE_HOME/go GOENV=off GOFLAGS=
	export CGO_ENABLED=1
}
