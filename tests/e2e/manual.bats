#!/usr/bin/env bats
# The manual pages, the completions and the packaging keep up with the programs.

load helpers

setup() {
	enter_sandbox
}

# usage: options_of PROGRAM [SUBCOMMAND]
options_of() {
	"$@" --help | grep -oE -- '^  --[a-z-]+'
}

subcommands() {
	fpcheck --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# usage: complete_line WORD... The last is the one under the cursor; bash makes = a word too.
complete_line() {
	bash -c '
		. /usr/share/bash-completion/bash_completion
		. "$0"
		compopt() { :; }
		COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
		COMP_LINE=${COMP_LINE// = /=}
		COMP_POINT=${#COMP_LINE}
		_fpcc_complete
		printf "%s\n" "${COMPREPLY[@]}" | sort -u | xargs' "$ROOT/packaging/completion/fpcc.bash" "$@"
}

@test "each option is in its manual page, and is completed" {
	for command in fpenv $(subcommands | sed 's/^/fpcheck:/'); do
		IFS=: read -ra words <<<"$command"
		offered=" $(complete_line "${words[@]}" --) "
		page=$("${words[0]}" --describe=manual <"$ROOT/docs/man/${words[0]}.1.scd" | scdoc)
		page=${page//\\/}
		[[ $offered == *" --help "* ]]
		for option in $(options_of "${words[@]}"); do
			[[ $offered == *" $option"[\ =]* && $page == *"fB${option}fR"* ]]
		done
	done
}

@test "each setting is in its manual page" {
	for key in $(fpenv --show-config | grep -oE '^[a-z-]+'); do
		grep -qF "*$key*" "$ROOT/docs/man/fpcc.ini.5.scd" || { echo "$key" && false; }
	done
}

@test "each subcommand has its own help with an example, and is completed" {
	[[ $(subcommands | xargs) == 'scan run mend unwind explain report lint'* ]]
	for command in $(subcommands); do
		run -0 fpcheck "$command" -h
		[[ ${lines[0]} == "Usage: fpcheck "*"$command"* && $output == *Example*"  fpcheck "* ]]
		[[ $output != *Subcommands* && $(wc -L <<<"$output") -le 80 ]]
		[[ $(fpcheck "$command" -V) == "$(fpcheck --version)" ]]
		[[ $(complete_line fpcheck "${command%?}") == "$command" ]]
	done
	run -0 fpcheck run --help
	[[ $output == *--min-complete* && $output != *--write-baseline* ]]
	[[ $(fpenv -h) == Usage:* && $(fpenv -V) == "$(fpenv --version)" ]]
}

@test "a mistyped option or subcommand gets a suggestion" {
	while IFS='|' read -r line message; do
		read -ra words <<<"$line"
		run -2 "${words[@]}"
		says "$message"
	done <<-'END'
		fpcheck --basline=x app|did you mean --baseline?
		fpcheck -deps app|did you mean --deps?
		fpcheck --r app|did you mean --root or --require-symbols?
		fpcheck --duration=1|it belongs to fpcheck run
		fpcheck run --zebra|see fpcheck run --help
		fpcheck --deps=yes app|--deps takes no value
		fpcheck lnit .|did you mean fpcheck lint?
		fpcheck explian app f|did you mean fpcheck explain?
		fpcheck rnu --pid=1|did you mean fpcheck run?
		fpcheck help run|did you mean fpcheck --help?
		fpcheck version|did you mean fpcheck --version?
		fpcheck --format=json run true|a subcommand comes before the options
		fpcheck bin|bin: No such file or directory
		fpenv --instal|did you mean --install?
		fpenv --unistall|did you mean --uninstall?
		fpenv --uninstall --root a --root b|--root is given twice
		fpenv --print --show-config|do not go together
	END
	cp /bin/true lnit
	run fpcheck lnit
	[[ $output == lnit:* ]]
}

@test "an abbreviated option is refused, and the message spells it out" {
	run -2 fpcheck --base=file /bin/true
	says "unknown option '--base'; did you mean --baseline"
	run -2 fpenv --vers
	says "did you mean --version?"
}

@test "values, files, subcommands and commands are completed" {
	mkdir rootfs
	touch report.log
	[[ $(complete_line fpcheck re) == 'report report.log' ]]
	[[ $(complete_line fpcheck --format = s) == 'sarif sarif-github' && -z $(complete_line fpcheck run --format = s) ]]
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
