#!/usr/bin/env bats
# fpcheck unwind as a user meets it, and what the wrappers and --sframe say of tables.
# shellcheck source=tests/unwind/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

@test "a finding names the instruction, the row, the truth and a directive that mends it" {
	build_library
	run -1 fpcheck unwind lib.so
	same "${lines[0]}" 'lib.so: fail: 1 proved, 1 wrong, 1 missing'
	# shellcheck disable=SC2016 # the message has them
	[[ ${lines[1]} == *'+0x1: wrong: after instruction 53 ([rsp-8] = rbx; rsp = rsp-8) the row says that the CFA is rsp+8, but it is rsp+16; add `.cfi_def_cfa_offset 16`' ]]
	[[ ${lines[2]} == '  mute: missing: '* ]]
}

@test "following the advice, one directive after another, gives a function that is proved" {
	for code in 'x86_64 push %rbp|mov %rsp, %rbp|push %rbx|and $-32, %rsp|xor %ebx, %ebx|call g|mov -8(%rbp), %rbx|leave|ret' \
		'aarch64 hint #25|stp x19, x30, [sp, #-16]!|mov x19, x0|bl g|ldp x19, x30, [sp], #16|hint #29|ret'; do
		arch=${code%% *}
		tr '|' '\n' <<<"${code#* }" | awk '{ print "at" NR ": " $0 }' >body.s
		for _ in {1..12}; do
			write_function f '.cfi_startproc; .include "body.s"
				.cfi_endproc' | "$arch-linux-gnu-as" -o f.o
			read -r at directive < <(query '.problems[] | "\(.at) \(.message | split("`")[1])"' f.o) || break
			label=$(llvm-nm f.o | awk -v at="$(printf %016x "$at")" '$1 == at && $3 ~ /^at/ { print $3 }')
			sed -i "s/^$label:/$directive\n&/" body.s
		done
		run -0 fpcheck unwind f.o
	done
}

@test "JSON has the counts and the problems, also for a member of an archive in a package" {
	build_library
	same "$(query '.unwind | tojson' lib.so)" '{"proved":1,"wrong":1,"missing":1,"undecided":0}'
	gcc -c lib.s
	ar rc lib.a lib.o
	tar czf package.tgz lib.a lib.so
	same "$(query '.problems[] | [.kind, .section, .address, .at] | join(" ")' --only='*.a' package.tgz)" \
		$'unwind-wrong .text 0x0 0x1\nunwind-missing .text 0x3 '
	run -1 fpcheck unwind package.tgz
	[[ ${lines[1]} =~ ^fail\ +1\ +1\ +0\ +3\  && ${lines[-1]} == '6 functions: 2 wrong, 2 missing, 0 undecided' ]]
	same "$(fpcheck unwind --format=sarif lib.so | jq -r '.runs[0].results[].ruleId' | xargs)" 'unwind-wrong unwind-missing'
	same "$(fpcheck unwind --format=attestation lib.so | jq -r '.predicate.options[0]')" unwind
}

@test "exemptions take any name of a function, and one baseline serves both subcommands" {
	build_library
	printf '[exempt known]\nsymbol = %s\nsymbol = mute\nreason = test\n' liar >one.ini
	printf '[exempt known]\nsymbol = %s\nsymbol = mute\nreason = test\n' alias >other.ini
	FPCC_CONFIG=one.ini run -0 fpcheck unwind lib.so
	FPCC_CONFIG=other.ini run -0 fpcheck unwind lib.so
	run -0 fpcheck unwind --write-baseline=known.json lib.so
	run -0 fpcheck --baseline=known.json --prune-baseline lib.so
	run -0 fpcheck unwind --baseline=known.json lib.so
	write_function new 'push %rax; pop %rax; ret' | cat - lib.s | gcc -shared -nostdlib -xassembler - -o lib.so
	run -1 fpcheck unwind --baseline=known.json lib.so
	[[ ${#lines[@]} == 3 && ${lines[1]} == '  new: missing: '* ]]
}

@test "a damaged table is one error, and the other files are still checked" {
	build_library
	for directive in '.cfi_escape 0x0b' '.cfi_escape 0x0f, 0x7f'; do
		for name in f g; do
			write_function $name ".cfi_startproc; nop; $directive; ret; .cfi_endproc"
		done | gcc -c -xassembler - -o damaged.o
		run -2 --separate-stderr fpcheck unwind damaged.o lib.so
		# shellcheck disable=SC2154 # bats sets it
		[[ ${#stderr_lines[@]} == 1 && $stderr == *'damaged.o: damaged ELF file: .eh_frame has bad rows'* ]]
		[[ $output == 'lib.so: fail'* ]]
	done
}

@test "explain --unwind shows the row beside the truth" {
	build_library
	run -1 fpcheck explain --unwind lib.so liar
	[[ ${lines[4]} =~ ^\ +\+0x1\ +rsp\+8\ +\[CFA-8\]\ +rbp\ +rsp\+16\ .*'<-- wrong: the CFA'$ ]]
	run -1 fpcheck explain --unwind lib.so mute
	run -0 fpcheck explain --unwind lib.so fine
	run -2 fpcheck explain --unwind lib.so absent
}

@test "SFrame rows are compared too, and a link only warns of them" {
	echo 'int liar(void); int main(void) { return liar(); }' >main.c
	write_function liar '.cfi_startproc; stp x0, x1, [sp, #-16]!; add sp, sp, #16; ret; .cfi_endproc' >aarch64.s
	write_function liar '.cfi_startproc; push %rbx; pop %rbx; ret; .cfi_endproc' >x86_64.s
	for arch in aarch64 x86_64; do
		echo '.section .note.GNU-stack, "", %progbits' >>$arch.s
		"$arch-linux-gnu-gcc" -Wa,--gsframe -c $arch.s -o liar.o
		"$arch-linux-gnu-gcc" -Wa,--gsframe main.c liar.o -o app
		for file in liar.o app; do
			same "$(fpcheck --sframe --format=json $file | jq -r '.files[0].problems[] | .kind, .name' | xargs)" 'sframe-wrong liar'
		done
	done
	FPCC_SFRAME=yes run -0 fpcc main.c x86_64.s -o app
	[[ $output == *'warning: app: sframe = yes, but its table has wrong rows'*'liar+0x1: wrong SFrame row'* ]]
	printf '[severity]\nassembly = error\n' >strict.ini
	FPCC_CONFIG=strict.ini FPCC_SFRAME=yes run -1 fpcc main.c x86_64.s -o app
}

@test "a link's warning about assembly says whether its tables are right" {
	echo 'int f(void); int g(void) { return 0; } int main(void) { return f(); }' >main.c
	local up='.cfi_adjust_cfa_offset 8' down='.cfi_adjust_cfa_offset -8'
	for case in "right .cfi_startproc; push %rax; $up; call g; pop %rcx; $down; ret; .cfi_endproc" \
		'wrong .cfi_startproc; push %rax; call g; pop %rcx; ret; .cfi_endproc' \
		'missing push %rax; call g; pop %rcx; ret'; do
		write_function f "${case#* }" >f.s
		run -0 fpcc -Wa,--noexecstack main.c f.s -o app
		[[ $output == *"note: the assembly's unwind tables are ${case%% *}"* ]]
	done
}
