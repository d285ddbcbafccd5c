#!/usr/bin/env bats
# A stack that has reached its true bottom is complete, and no other is.
# shellcheck source=tests/audit/sampling.bash
source "$BATS_TEST_DIRNAME/sampling.bash"

# is_complete true|false PROGRAM: by `run`, and by `mend` from a recording without stack bytes.
is_complete() {
	local verdict="if $1 then .complete > 0.7 * .samples else .complete < 0.3 * .samples end"
	sample --user-only --format=json "$2" | tee /dev/stderr | jq -e "$verdict"
	record -g "$2"
	fpcheck mend --format=json perf.data | tee /dev/stderr | jq -e "$verdict"
}

@test "a std::thread is complete at libstdc++'s frameless start" {
	need_sampling
	write_burner
	echo '#include "burn.h"
		#include <thread>
		int main() { std::thread([] { burn(); sink++; }).join(); }' >thread.cpp
	g++ "${FRAMES[@]}" thread.cpp -o thread
	is_complete true ./thread
}

@test "a stripped static program is complete in main and in a thread, with glibc and musl" {
	need_sampling
	write_burner
	echo '#include "burn.h"
		#include <pthread.h>
		void *work(void *none) { burn(); return none; }
		int main(void) { pthread_t id; burn(); pthread_create(&id, 0, work, 0); return pthread_join(id, 0); }' >both.c
	for compiler in gcc musl-gcc; do
		$compiler "${FRAMES[@]}" -static -s both.c -o both
		is_complete true ./both
	done
}

@test "a fiber of makecontext() is complete, whatever its first frame register holds" {
	need_sampling
	write_burner
	cat >fiber.c <<-'END'
		#include "burn.h"
		#include <ucontext.h>
		static ucontext_t home, fiber;
		static char stack[1 << 16];
		static void enter(void) { burn(); sink++; }
		APART void create(void) {
			getcontext(&fiber);
			fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
			fiber.uc_link = &home;
			makecontext(&fiber, enter, 0);
		}
		APART void overwrite(void) { volatile char junk[4096] = { 0 }; sink += junk[0]; }
		int main(void) { create(); overwrite(); return swapcontext(&home, &fiber); }
	END
	gcc "${FRAMES[@]}" -s fiber.c -o fiber
	is_complete true ./fiber
}

@test "a coroutine is complete at a zero, a planted function, a trap, or a row without a return address" {
	need_sampling
	write_burner
	cat >coroutine.c <<-'END'
		#include "burn.h"
		#include <unistd.h>
		_Alignas(16) static char stack[1 << 16];
		void enter(void) { burn(); _exit(0); }
		void begin(void *stack);
		int main(void) { begin(stack + sizeof(stack) - 64); return 1; }
	END
	gcc "${FRAMES[@]}" -c coroutine.c
	# shellcheck disable=SC2016 # this is assembly
	for entry in 'push $0; jmp enter' 'lea finish(%rip), %rax; push %rax; jmp enter' 'call enter; ud2' \
		'.cfi_startproc; .cfi_undefined rip; push $1; push $1; call enter; ret; .cfi_endproc'; do
		echo ".globl begin; .type begin, @function; begin: mov %rdi, %rsp; mov \$1, %ebp; jmp first
			.size begin, .-begin; .type first, @function; first: $entry; .size first, .-first
			.skip 8, 0x90; .type finish, @function; finish: .cfi_startproc; jmp _exit; .cfi_endproc" >begin.s
		gcc -s -Wa,--noexecstack coroutine.o begin.s -o coroutine
		is_complete true ./coroutine
	done
}

@test "frameless code that calls through a pointer is no bottom, however it ends" {
	need_sampling
	write_burner
	echo '#include "burn.h"
		#include <unistd.h>
		void apply(void (*)(void)), (*volatile by_pointer)(void (*)(void)) = apply;
		void work(void) { burn(); _exit(0); }
		int main(void) { by_pointer(work); return 1; }' >user.c
	gcc "${FRAMES[@]}" -c user.c
	for ending in '' 'getpid();' 'function();'; do
		echo "int getpid(void); void apply(void (*function)(void)) {
			__asm__ volatile(\"xor %%ebp, %%ebp\" ::: \"rbp\"); function(); $ending __asm__(\"\"); $ending }" >apply.c
		gcc -O2 -fomit-frame-pointer -static -s user.o apply.c -o user
		is_complete false ./user
	done
}
