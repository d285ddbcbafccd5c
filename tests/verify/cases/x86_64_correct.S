#include "case.inc"

case plain, framed
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
end
case frameless_leaf, leaf
	push %rbx; lea 1(%rdi), %rbx; mov %rbx, %rax; pop %rbx; ret
end
case tail_call, leaf
	test %edi, %edi; jne outside; jmp *%rsi
end
case shrink_wrapped, framed
	test %edi, %edi; jz 1f
	push %rbp; xor %eax, %eax; mov %rdi, %rsi; mov %rsp, %rbp; call outside; leave
1:	ret
end
case markers_first, framed
	endbr64; nop; nop; push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
end
case made_by_enter, framed
	enter $32, $0; call outside; leave; ret
end
case saved_by_move, framed
	sub $24, %rsp; mov %rbp, 16(%rsp); lea 16(%rsp), %rbp; call outside
	mov 16(%rsp), %rbp; add $24, %rsp; ret
end
case realigned, framed
	lea 8(%rsp), %r10; and $-64, %rsp; push -8(%r10); push %rbp; mov %rsp, %rbp; push %r10
	call outside; pop %r10; pop %rbp; lea -8(%r10), %rsp; ret
end
case saved_and_unchanged, leaf
	push %rbx; push %rbp; add %esi, %edi; pop %rbp; pop %rbx; ret
end
case high_byte_is_not_rbp, leaf
	mov $1, %ch; add %al, %ch; sete %ah; mov %r13d, %r13d; cmp $1, %rbp; ret
end
case copied_and_put_back, framed
	push %rbp; mov %rsp, %rbp; mov %rbp, %r11; push %rbp; cpuid; pop %rbp; mov %r11, %rbp
	call outside; pop %rbp; ret
end
case probes_its_stack, framed
	push %rbp; mov %rsp, %rbp; lea -65536(%rsp), %r11
1:	sub $4096, %rsp; orq $0, (%rsp); cmp %r11, %rsp; jne 1b
	call outside; add $65536, %rsp; pop %rbp; ret
end
case loops_through_its_prologue, framed
1:	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; test %eax, %eax; jnz 1b; ret
end
case prologue_after_abort, framed
	test %edi, %edi; jz 1f
	push %rbp; mov %rsp, %rbp; call abort
	.p2align 4
1:	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
end
case switch_before_prologue, framed
	stripped leaf
	jmp *(%rsi, %rdi, 8)
	push %rbp; mov %rsp, %rbp; call abort
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
	xor %eax, %eax; ret
end
case switch_in_frame_and_tail_call, framed
	test %edi, %edi; jz 1f
	push %rbp; mov %rsp, %rbp; jmp *(%rsi, %rdi, 8)
	call outside; pop %rbp; ret
	call abort
1:	jmp *%rdx
end
case landing_pad, framed
	.cfi_startproc
	push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
	mov %rsp, %rbp; .cfi_def_cfa_register %rbp
	call outside; pop %rbp; .cfi_remember_state; .cfi_def_cfa %rsp, 8; ret; .cfi_restore_state
	mov %rax, %rdi; call _Unwind_Resume
	.cfi_endproc
end
case landing_pad_that_pushes_an_argument, framed
	.cfi_startproc
	push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
	mov %rsp, %rbp; .cfi_def_cfa_register %rbp
	call outside; pop %rbp; .cfi_remember_state; .cfi_def_cfa %rsp, 8; ret; .cfi_restore_state
	push %rax; call abort
	.cfi_endproc
end
case case_that_pushes_an_argument, framed
	.cfi_startproc
	push %rbp; mov %rsp, %rbp; jmp *%rsi
	push %rax; call abort
	.cfi_endproc
end
case moves_its_record, framed
	.cfi_startproc
	push %rbp; mov %rsp, %rbp; and $-64, %rsp; push 8(%rbp); push (%rbp); mov %rsp, %rbp; call abort
	.cfi_endproc
end
case cold_by_its_table, framed
	.cfi_startproc; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16
	call abort
	.cfi_endproc
end
case cold_landing_pad_after_nop, framed
	.cfi_startproc; nop; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16
	call _Unwind_Resume
	.cfi_endproc
end
case dead_block_runs_into_the_frame, framed
	.cfi_startproc
	incq (%rdi); .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16
	call abort
	.cfi_endproc
end
case profiled_in_the_large_model, leaf
	movabs $0, %r10; call *%r10; ret
end
case table_forgets_the_frame, framed
	.cfi_startproc
	push %rbp; mov %rsp, %rbp; jmp *(%rsi, %rdi, 8)
	call outside; pop %rbp; ret
	.cfi_endproc
end
case parent, framed
	push %rbp; mov %rsp, %rbp; test %edi, %edi; jz continued_without_table
.Lback:	pop %rbp; ret
end
case continued_without_table, framed
	call outside; jmp .Lback
end
case return_thunk_inline, leaf
	call 2f
1:	pause; lfence; jmp 1b
2:	lea 8(%rsp), %rsp; ret
end
case fetches_its_address, leaf
	call 1f
1:	pop %rax; ret
end
case profiled, framed
	call *__fentry__@GOTPCREL(%rip); push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
end
case profiled_leaf, leaf
	call __fentry__; ret
end
case tls_descriptor, framed
	push %rbp; lea variable@TLSDESC(%rip), %rax; call *variable@TLSCALL(%rax)
	mov %rsp, %rbp; pop %rbp; ret
end
case long_jump, exempt, context-switch
	mov 8(%rdi), %rax; mov (%rdi), %rbp; mov 16(%rdi), %rsp; jmp *%rax
end
case swaps_coroutines, exempt, context-switch
	stripped framed
	push %rbp; push %rbx; mov %rsp, (%rdi); mov %rsi, %rsp; pop %rbx; pop %rbp; ret
end
case starts_a_coroutine, exempt, context-switch
	mov %rdi, %rsp; xor %ebp, %ebp; call *%rsi; ud2
end
case starts_a_thread, exempt, entry-point
	.cfi_startproc; .cfi_undefined %rip
	xor %ebp, %ebp; pop %rax; call *%rax; hlt
	.cfi_endproc
end
case shared_epilogue, exempt, outlined
	stripped framed
	pop %rbx; pop %rbp; ret
end
label untyped_with_frame, framed
	push %rbp; mov %rsp, %rbp
inner_label:
	call outside; dec %edi; jnz inner_label; pop %rbp; ret
case retpoline, leaf
	call 2f
1:	pause; lfence; jmp 1b
	.p2align 4
2:	mov %r11, (%rsp); ret
end
case case_starts_with_opcode_zero, framed
	push %rbp; mov %rsp, %rbp; lea 1f(%rip), %rax; jmp *%rax
1:	add %dl, %dl; lea 93(%rdx), %edi; call outside; pop %rbp; ret
end
case new_thread_clears_the_register, framed
	push %rbp; mov %rsp, %rbp; mov $56, %eax; syscall; test %eax, %eax; jnz 1f
	xor %ebp, %ebp; pop %rax; pop %rdi; call *%rax; mov %eax, %edi; mov $60, %eax; syscall; hlt
1:	pop %rbp; ret
end
label followed_by_nameless_parts, framed
	push %rbp; mov %rsp, %rbp
.Lrejoin:
	pop %rbp; ret
	.p2align 4, 0xcc
	push %rbp; mov %rsp, %rbp; test %edi, %edi; jz .Lpart; pop %rbp; ret
	push %rbp; mov %rsp, %rbp; pop %rbp; ret
	.p2align 4, 0xcc
.Lpart:
	push %rax; call abort
	.p2align 4, 0xcc
	push %rdi; call outside; pop %rdi; jmp .Lrejoin
	.p2align 4, 0xcc
	push %rdi; mov -8(%rbp), %rdi; call abort
case clang_helper_by_its_code, exempt, compiler-helper
	.cfi_startproc
	push %rax; call __cxa_begin_catch; call _ZSt9terminatev
	.cfi_endproc
end
case tail_calls_through_a_slot_before_its_switch, framed
	test %edi, %edi; jz 1f
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
1:	jmp *outside@GOTPCREL(%rip)
	call abort
end
case dead_block_runs_into_a_plain_return, framed
	stripped exempt, outlined
	test %edi, %edi; jz 1f
	push %rbp; mov %rsp, %rbp; call outside; test %eax, %eax; js 2f; pop %rbp; jmp 1f
2:	incq (%rdi)
1:	ret
end
case dead_block_jumps_out_of_the_frame, framed
	.cfi_startproc
	push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
	mov %rsp, %rbp; .cfi_def_cfa_register %rbp
	test %edi, %edi; jz 1f; pop %rbp; .cfi_def_cfa %rsp, 8
1:	ret
	.cfi_endproc
end
case only_starts_a_thread, exempt, entry-point
	syscall; test %eax, %eax; jnz 1f; xor %ebp, %ebp; call *%rbx; hlt
1:	ret
end
case tail_calls_after_a_call_that_does_not_return, framed
	stripped leaf
	jmp *(%rsi, %rdi, 8)
	push %rbp; mov %rsp, %rbp; call abort
	jmp plain
end
case stack_moved_by_a_register, framed
	sub %rdi, %rsp; push %rax; push %rax; push %rbp; mov %rsp, %rbp; leave; add $16, %rsp; add %rdi, %rsp; ret
end
case goes_to_a_pushed_address, framed
	stripped unknown, unproven-path
	push %rbp; mov %rsp, %rbp; push %rdi; ret
	call outside; pop %rbp; ret
end
case goes_to_a_pushed_address_on_an_aligned_stack, framed
	stripped unknown, unproven-path
	push %rbp; mov %rsp, %rbp; and $-64, %rsp; push %rdi; ret
	call outside; leave; ret
end
case subroutine_makes_a_record, framed
	.cfi_startproc
	call 1f; ret
1:	pop %rax; push %rbp; mov %rsp, %rbp; call abort
	.cfi_endproc
end
case keeps_the_return_address_among_many_constants, framed
	pop %r11; mov $1, %eax; mov $2, %ecx; mov $3, %edx; mov $4, %esi; mov $5, %edi; mov $6, %r8d
	push %r11; push %rbp; mov %rsp, %rbp; call abort
end
case keeps_four_copies_and_drops_a_constant, framed
	pop %r8; mov %r8, %r9; mov %r8, %r10; mov %r8, %r11; mov $1, %eax
	push %r8; push %rbp; mov %rsp, %rbp; call abort
end
case __llvm_gcov_writeout, exempt, compiler-helper
	stripped violation, call-without-frame
	push %rax; call outside; pop %rax; ret
end
case returns_from_a_signal, exempt, entry-point
	.cfi_startproc; .cfi_signal_frame
	push %rax; call outside
	.cfi_endproc
end
case overwrites_a_copy_and_saves_again, framed
	push %rbp; mov %rax, (%rsp); mov %rbp, (%rsp); mov %rsp, %rbp; call abort
end
case runs_on_into_the_next_label, framed
	push %rbp; mov %rsp, %rbp; jmp .Lmiddle
end
case is_entered_in_its_middle, framed
	.cfi_startproc
	push %rbp; mov %rsp, %rbp
.Lmiddle:
	call abort
	.cfi_endproc
end
case frees_an_array_and_then_spoils_nothing, framed
	push %rbp; mov %rsp, %rbp; mov %rbx, %rsp; mov %rbp, %rsp; pop %rbp; ret
end
case probes_before_its_prologue_ends, framed
	push %rbp; mov %rsp, %rbp
1:	sub $4096, %rsp; dec %edi; jnz 1b
	mov %rbp, %r11; mov %r11, %rbp; leave; ret
end
case epilogue_of_single_bytes_before_traps, framed
	push %rbp; mov %rsp, %rbp; call outside
packed
label its_epilogue, nothing
	pop %rbp; ret
	.p2align 4, 0xcc
end
case frees_an_array_and_goes_on, framed
	push %rbp; mov %rsp, %rbp; and $-32, %rsp; mov %rsp, %rbx; sub %rdi, %rsp; call outside
	mov %rbx, %rsp; call outside; leave; ret
end
case leaves_a_frame_on_another_stack, exempt, context-switch
	push %rbp; mov %rsp, %rbp; call outside; mov (%rdi), %rsp; pop %rbp; jmp *%rsi
end
case changes_stacks_after_its_epilogue, framed
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; mov (%rdi), %rsp; jmp 1f
1:	ret
end
