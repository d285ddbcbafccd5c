#include "case.inc"

.macro save reg
	push \reg
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset \reg, 0
.endm
.macro unsave reg
	pop \reg
	.cfi_adjust_cfa_offset -8
.endm
.macro frame
	save %rbp
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
.endm

case proved, popped_slot_in_red_zone
	save %rbx; mov %rdi, %rbx; call g; unsave %rbx; ret
end

case wrong, silent_push
	push %rbx
fault;	pop %rbx; ret
end

case wrong, silent_pop
	save %rbx; pop %rbx
fault;	ret
end

case wrong, unnamed_slot
	push %r12
	.cfi_adjust_cfa_offset 8
	mov (%rdi), %r12
fault;	unsave %r12; ret
end

case wrong, swapped_slots
	push %rbx
	.cfi_adjust_cfa_offset 8
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_offset %rbx, -24
	.cfi_offset %rbp, -16
fault;	unsave %rbp; unsave %rbx; ret
end

case wrong, early_restore
	save %rbx; xor %ebx, %ebx
	.cfi_restore %rbx
fault;	unsave %rbx; ret
end

case wrong, slot_reused
	save %rbx; unsave %rbx; push %rax
	.cfi_adjust_cfa_offset 8
fault;	unsave %rax; ret
end

case wrong, cpuid
	mov %rbx, %rsi; cpuid
fault;	mov %rsi, %rbx; ret
end

case wrong, implicit_write
	mov %rsp, %rax
	.cfi_def_cfa_register %rax
	mul %rdi
fault;	nop
	.cfi_def_cfa_register %rsp
	ret
end

case proved, convention_of_its_own
	mov %rdi, %rbx; ret
end

case proved, return_address_in_register
	pop %rdi
	.cfi_adjust_cfa_offset -8
	.cfi_register %rip, %rdi
	syscall; push %rdi
	.cfi_adjust_cfa_offset 8
	.cfi_offset %rip, -8
	ret
end

case proved, outermost
	.cfi_undefined %rip
	pop %rsi; and $-16, %rsp; call g; hlt
end

case wrong, one_path_only
	test %edi, %edi; jz 1f
	save %rbx; call g; unsave %rbx
1: fault; ret
end

case wrong, loop_that_pushes
1: fault; dec %edi; jz 2f; push %rax
	.cfi_adjust_cfa_offset 8
	jmp 1b
2:	ud2
end

case proved, alloca
	frame; sub %rdi, %rsp; call g; leave
	.cfi_def_cfa %rsp, 8
	ret
end

case wrong, aligned_without_copy
	save %rbp; mov %rsp, %rbp; and $-32, %rsp
fault;	leave
	.cfi_def_cfa %rsp, 8
	ret
end

case proved, stored_stack_pointer
	mov %rsp, %rax
	.cfi_def_cfa_register %rax
	sub $64, %rsp; and $-32, %rsp; mov %rax, 16(%rsp)
	.cfi_escape 0x0f, 5, 0x77, 16, 0x06, 0x23, 8
	call g; mov 16(%rsp), %rsp
	.cfi_def_cfa %rsp, 8
	ret
end

case wrong, stored_stack_pointer
	mov %rsp, %rax
	.cfi_def_cfa_register %rax
	sub $64, %rsp; and $-32, %rsp; mov %rax, 16(%rsp)
	.cfi_escape 0x0f, 5, 0x77, 16, 0x06, 0x23, 16
fault;	mov 16(%rsp), %rsp
	.cfi_def_cfa %rsp, 8
	ret
end

.macro realigned
	lea 8(%rsp), %r10
	.cfi_def_cfa %r10, 0
	and $-32, %rsp; push -8(%r10); push %rbp; mov %rsp, %rbp
	.cfi_escape 0x10, 6, 2, 0x76, 0
	push %r10
	.cfi_escape 0x0f, 3, 0x76, 0x78, 0x06
	call g; mov -8(%rbp), %r10
	.cfi_def_cfa %r10, 0
	leave
.endm

case proved, realigned
	realigned
	.cfi_restore %rbp
	lea -8(%r10), %rsp
	.cfi_def_cfa %rsp, 8
	ret
end

case wrong, realigned_rule_left_standing
	realigned
fault;	lea -8(%r10), %rsp
	.cfi_def_cfa %rsp, 8
	ret
end

case proved, probe_loop
	lea -0x8000(%rsp), %r11
	.cfi_def_cfa %r11, 0x8008
1:	sub $0x1000, %rsp; orq $0, (%rsp); cmp %r11, %rsp; jne 1b
	.cfi_def_cfa_register %rsp
	add $0x8000, %rsp
	.cfi_def_cfa_offset 8
	ret
end

case proved, probe_call
	mov $0x8000, %eax; call g; sub %rax, %rsp
	.cfi_adjust_cfa_offset 0x8000
	add $0x8000, %rsp
	.cfi_def_cfa_offset 8
	ret
end

case proved, fetches_its_address
	call 1f
	.cfi_adjust_cfa_offset 8
1:	unsave %rax; ret
end

case proved, call_that_does_not_return
	test %edi, %edi; jz 1f
	.cfi_remember_state
	save %rbx; call g
	.cfi_restore_state
1:	ret
end

case proved, case_after_such_a_call
	test %edi, %edi; jz 1f; jmp *%rsi
	.cfi_remember_state
1:	save %rbx; call g
	.cfi_restore_state
	ret
end

case wrong, row_after_a_call
	save %rbx; call g
	.cfi_adjust_cfa_offset 8
fault;	unsave %rbx; ret
end

case wrong, rows_of_a_case
	save %rbx; jmp *%rsi
	pop %rbx
fault;	ret
end

case undecided, bytes_that_nothing_leads_to
	ret
	.byte 0x53, 0x53, 0xc3
end

case undecided, expression
	.cfi_escape 0x0f, 4, 0x77, 8, 0x12, 0x13
	ret
end

case undecided, operation
	nop
	.cfi_escape 0x2f, 0, 0
	ret
end

case proved, size_in_a_register
	mov $64, %ecx; sub %rcx, %rsp
	.cfi_adjust_cfa_offset 64
	add %rcx, %rsp
	.cfi_adjust_cfa_offset -64
	ret
end

case wrong, alloca_without_copy
	sub %rdi, %rsp
fault;	add %rdi, %rsp; ret
end

case undecided, stack_pointer_kept_across_a_call
	mov %rsp, %r8; call g; mov %r8, %rsp; ret
end

case undecided, saved_in_a_vector
	movq %rbx, %xmm0; xor %ebx, %ebx; movq %xmm0, %rbx; ret
end

case undecided, switches_stacks
	mov %rdi, %rsp; ret
end

case undecided, cannot_be_decoded
	.byte 0x06
end

case proved, with_cold_part
	save %rbx; test %edi, %edi; jnz .Lcold
1:	unsave %rbx; ret
end
	int3
cold proved_with_cold_part
	nop /* gcc's, before a landing pad */
	.cfi_def_cfa_offset 16
	.cfi_offset %rbx, -16
.Lcold:	call g; jmp 1b
end_cold proved_with_cold_part

.macro signal_return name, rbx
	.type \name, @function
\name:	.cfi_startproc simple
	.cfi_signal_frame
	.cfi_escape 0x0f, 4, 0x77, 0xa0, 1, 0x06
	.cfi_escape 0x10, 16, 3, 0x77, 0xa8, 1, 0x10, 3, 3, 0x77, \rbx, 1, 0x10, 6, 3, 0x77, 0xf8, 0
	.cfi_escape 0x10, 12, 3, 0x77, 0xc8, 0, 0x10, 13, 3, 0x77, 0xd0, 0
	.cfi_escape 0x10, 14, 3, 0x77, 0xd8, 0, 0x10, 15, 3, 0x77, 0xe0, 0
	nop
\name\().fault:
	mov $15, %rax; syscall
	.cfi_endproc
	.size \name, . - \name
.endm
signal_return proved_signal_frame, 0x80
signal_return wrong_signal_frame, 0x88

bare proved, leaf_without_entry
	mov %rdi, %rax; ret
end

bare missing, pushes
	push %rbx; pop %rbx; ret
end

bare missing, calls
	call g; ud2
end

bare missing, pushes_in_a_case
	jmp *%rsi
	push %rbx; pop %rbx; ret
end
