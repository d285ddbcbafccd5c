#!/usr/bin/env bats
# Assembly that a frame turns into wrong code is always an error.
# shellcheck disable=SC2016 # a dollar sign in assembly is no variable

load helpers
load links

setup() {
	enter_sandbox
	write_sum 'mov %1, %%rbp; mov (%%rbp), %0' '"rbp"'
}

# usage: write_sum ASSEMBLY CLOBBER [USE]. The assembly loads 40, and the program prints 42.
write_sum() {
	cat >a.c <<-C
		int printf(const char *, ...);
		__attribute__((noinline)) static long add(const long *p)
		{
			long r;
			${3-volatile} long two = 2;
			__asm__ volatile("$1" : "=&r"(r) : "r"(p) : $2, "memory");
			return two + r;
		}
		int main(void) { static long v[] = { 7, 7, 40 }; printf("%ld\n", add(v + 2)); }
	C
}

@test "it is refused in every way of building, and the printed exemption cures it" {
	for flags in "" -s -g -flto "-flto -s" -fuse-ld=lld -c "-c -flto"; do
		rm -f .fpcc.ini
		# shellcheck disable=SC2086
		FPCC_MODE=warn run -1 fpcc clang -O2 $flags a.c -o made
		says "error: made: with frame pointers, the program " "be wrong" "source = a.c" "made was removed"
		[[ ! -e made && $output != *FPCC_MODE* ]]
		paste_exemption
		# shellcheck disable=SC2086
		silently fpcc clang -O2 $flags a.c -o made
		[[ $flags != -c* ]] || { mv made a.o && clang a.o -o made; }
		[[ $(./made) == 42 ]]
	done
}

@test "no other exemption, and no severity, excuses it" {
	clang -O2 "${FRAME_FLAGS[@]}" -c a.c
	printf '%s\n' '[severity]' 'assembly = ignore' 'compiled = ignore' >.fpcc.ini
	for key in 'symbol = add' 'object = a.o' 'output = *'; do
		printf '[exempt %s]\n%s\nreason = none\n' "${key%% *}" "$key" >>.fpcc.ini
	done
	FPCC_LOG=log run -1 fpcc a.o
	says "would be wrong" "in a.o:" "add+0x" "source = a.c"
	[[ $(last_link '.functions[0].wrong_code') == true ]]
	run -1 fpcc clang -O2 -c a.c
}

@test "only the wrong one of several objects is removed, and a probe is left alone" {
	echo 'int fine(void) { return 1; }' >b.c
	run -1 fpcc clang -O2 -c a.c b.c
	[[ ! -e a.o && -e b.o ]]
	cp a.c conftest.c
	silently fpcc clang -O2 -c conftest.c
	script configure 'fpcc clang -O2 -c a.c'
	silently ./configure
	[[ a.o -nt b.c ]]
}

@test "assembly only warns if it puts the register back, or nothing relies on it" {
	for body in 'mov %%rbp, %%r11; mov %1, %%rbp; mov (%%rbp), %0; mov %%r11, %%rbp' \
		'mov %%rbp, %%r11; lea 8(%1), %%rbp; mov -8(%%rbp), %0; mov %%r11, %%rbp' \
		'mov %1, %%r11; xchg %%r11, %%rbp; mov (%%rbp), %0; xchg %%r11, %%rbp' \
		'sub $128, %%rsp; push %%rbp; mov %1, %%rbp; mov (%%rbp), %0; pop %%rbp; add $128, %%rsp'; do
		write_sum "$body" '"r11"'
		silently fpcc clang -O2 -c a.c
		run -0 fpcc clang -O2 a.c
		says "warning" "add+0x"
		[[ $(./a.out) == 42 ]]
	done
	write_sum 'mov %1, %%rbp; mov (%%rbp), %0' '"rbp"' ''
	run -0 fpcc clang -O2 a.c
	[[ $(./a.out) == 42 ]]
}

@test "a move of the whole stack, an inline clone and a note of the stack pointer are right" {
	cat >right.c <<-'C'
		#if defined __x86_64__
		#define PICK(x86, arm, riscv) x86
		#elif defined __aarch64__
		#define PICK(x86, arm, riscv) arm
		#else
		#define PICK(x86, arm, riscv) riscv
		#endif
		#define STACK(to) __asm__ volatile(PICK("mov %%rsp, %0", "mov %0, sp", "mv %0, sp") : "=r"(to))
		struct note { const void *stack, *other; };
		void use(struct note *, volatile int *);
		int moves_stack(long by) {
			volatile int kept = 1;
			void *frame;
			__asm__ volatile(PICK("mov %%rbp, %0", "str x29, %0", "sd s0, %0") : "=m"(frame));
			__asm__ volatile(PICK("add %0, %%rsp; add %0, %%rbp", "add sp, sp, %0; add x29, x29, %0",
				"add sp, sp, %0; add s0, s0, %0") :: "r"(by));
			use(0, &kept);
			__asm__ volatile(PICK("mov %0, %%rbp", "ldr x29, %0", "ld s0, %0") :: "m"(frame));
			return kept;
		}
		int clones(void (*child)(void)) {
			volatile int kept = 1;
			__asm__ volatile(PICK("syscall; test %%eax, %%eax; jnz 1f; xor %%ebp, %%ebp; call *%0; syscall; 1:",
				"svc 0; cbnz x0, 1f; mov x29, 0; blr %0; svc 0; 1:",
				"ecall; bnez a0, 1f; li s0, 0; jalr %0; ecall; 1:") :: "r"(child));
			use(0, &kept);
			return kept;
		}
		int notes_name(struct note *n) { volatile int kept = 1; STACK(n->stack); n->other = "main"; use(n, &kept); return kept; }
		int notes_place(struct note *n) {
			volatile int kept = 1;
			__asm__ volatile(PICK("lea 0(%%rip), %0", "adr %0, .", "auipc %0, 0") : "=r"(n->other));
			STACK(n->stack);
			use(n, &kept);
			return kept;
		}
		int plain(struct note *n, int asks) {
			volatile int kept = 1;
			if (asks) { n->stack = __builtin_alloca(64); n->other = "main"; use(n, &kept); }
			return kept;
		}
	C
	for cc in "clang" "clang --target=aarch64-linux-gnu" "clang --target=riscv64-linux-gnu" \
		aarch64-linux-gnu-gcc riscv64-linux-gnu-gcc; do
		# shellcheck disable=SC2086
		silently fpcc $cc -O2 -c right.c
	done
	run -0 fpcc gcc -O2 -fPIC -shared right.c
}

@test "assembly that returns before an unreachable end is wrong, and bitcode is found by its name" {
	echo 'long f(long a) { __asm__ volatile("ret"); __builtin_unreachable(); }' >returns.c
	run -1 fpcc riscv64-linux-gnu-gcc -O2 -c returns.c
	says "would be wrong"
	run -1 fpcc clang -O2 -c -emit-llvm a.c
	says "a.bc was removed"
}

@test "a prologue that no compiler wrote is not taken for one" {
	local body='push %rbp; mov %rsp, %rbp; mov %rdi, %rbp; mov -8(%rbp), %rax; pop %rbp; ret'
	assembly by_hand "$body" >hand.s
	echo "__attribute__((naked)) void naked(void) { __asm__(\"$body\"); }" >naked.c
	echo "__asm__($(assembly top_level "$body" | sed '$d' | jq -Rs .));" >>naked.c
	silently fpcc clang -O2 -c naked.c
	classes_are "by_hand=assembly naked=assembly top_level=assembly" fpcc clang -O2 -shared naked.c hand.s
	[[ $(last_link .status) == warn ]]
}

@test "gcc for x86-64 is not waited for" {
	script gcc 'echo $$'
	run -0 sh -c 'echo $$; exec fpcc ./gcc --target=x86_64-linux-gnu -c a.c'
	[[ ${lines[0]} == "${lines[1]}" ]]
}

@test "generated programs fail to build, or run as they do without fpcc" {
	run -0 "$ROOT/tests/generated/inline_assembly.py" 0 60
	says "the same" "refused by fpcc, and wrong with frames"
	# It saves a context on AArch64.
	run -0 "$ROOT/tests/generated/inline_assembly.py" 1444 1
	says "refused by fpcc, and wrong with frames"
}
