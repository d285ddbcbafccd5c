#!/usr/bin/env bats
# The manual pages, the completions and the packaging keep up with the programs.

load helpers

setup() {
	enter_sandbox
}

options_of() {
	"$1" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u
}

# usage: complete_line WORD... The last is the one under the cursor; bash makes = a word too.
complete_line() {
	bash -c '
		. /usr/share/bash-completion/bash_completion
		. "$0/$1"
		compopt() { :; }
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
		COMP_LINE=${COMP_LINE// = /=}
		COMP_POINT=${#COMP_LINE}
		"_$1"
		printf "%s\n" "${COMPREPLY[@]}" | sort -u | xargs' "$ROOT/packaging/completion" "$@"
}

@test "each option and setting is in its manual page" {
	for program in fpcheck fpenv; do
		for option in $(options_of $program); do
			grep -qF -- "*$option*" "$ROOT/docs/man/$program.1.scd" || { echo "$option" && false; }
		done
	done
	for key in $(fpenv --show-config | grep -oE '^[a-z-]+'); do
		grep -qF "*$key*" "$ROOT/docs/man/fpcc.ini.5.scd" || { echo "$key" && false; }
	done
}

@test "each option is completed" {
	offered=" $(complete_line fpenv --) "
	for option in $(options_of fpenv); do
		[[ $offered == *" $option "* ]]
	done
	offered=" $(for command in scan run; do complete_line fpcheck $command --; done | xargs) "
	for option in $(options_of fpcheck); do
		[[ $offered == *" $option"[\ =]* ]]
	done
}

@test "each subcommand is in the manual page, and is completed" {
	commands=$(fpcheck --help | sed -n 's/^       fpcheck \([a-z]*\) .*/\1/p')
	[[ $commands == *explain* ]]
	for command in $commands; do
		grep -qF "*fpcheck $command*" "$ROOT/docs/man/fpcheck.1.scd"
		[[ $(complete_line fpcheck "${command%?}") == "$command" ]]
	done
}

@test "values, files, subcommands and commands are completed" {
	mkdir rootfs
	touch report.log
	[[ $(complete_line fpcheck re) == 'report report.log' ]]
	[[ $(complete_line fpcheck --format = s) == sarif && -z $(complete_line fpcheck run --format = s) ]]
	[[ $(complete_line fpcheck run --frequency 9 fpen) == fpenv ]]
	[[ $(complete_line fpenv --install --root r) == rootfs ]]
	[[ $(complete_line fpenv --install --preset = b) == buildroot ]]
	[[ $(complete_line fpenv CC = gcc fpche) == fpcheck ]]
}

@test "the packages have the programs' version" {
	version=$(fpenv --version)
	[[ $version == "fpenv $(dpkg-parsechangelog -l "$ROOT/debian/changelog" -S Version)" ]]
	[[ $version == "fpenv $(rpmspec -q --srpm --qf '%{version}' "$ROOT/packaging/fpcc.spec")" ]]
}
