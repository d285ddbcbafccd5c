#include "case.inc"

case frameless_call, violation, call-without-frame
	sub $8, %rsp; fault; call outside; add $8, %rsp; ret
end
case frameless_indirect_call, violation, call-without-frame
	push %rbx; mov (%rdi), %rax; fault; call *(%rax); pop %rbx; ret
end
case calls_first, violation, call-without-frame
	stripped framed
	fault; call outside; push %rbp; mov %rsp, %rbp; pop %rbp; ret
end
case recurses, violation, call-without-frame
	dec %edi; jz 1f; fault; call recurses
1:	ret
end
case saved_but_not_set, violation, call-without-frame
	push %rbp; fault; call outside; pop %rbp; ret
end
case one_path_skips_the_prologue, violation, call-without-frame
	stripped unknown, unproven-path
	test %edi, %edi; jz 1f
	push %rbp; mov %rsp, %rbp
1:	fault; call abort
end
case calls_after_its_epilogue, violation, call-without-frame
	stripped unknown, unproven-path
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; fault; call outside; ret
end
case call_in_a_switch_case, violation, call-without-frame
	stripped leaf
	jmp *(%rsi, %rdi, 8)
	ret
	push %rax; fault; call outside; pop %rax; ret
end
case one_case_has_no_frame, violation, call-without-frame
	.cfi_startproc
	jmp *(%rsi, %rdi, 8)
	push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16
	mov %rsp, %rbp; .cfi_def_cfa_register %rbp
	call outside; pop %rbp; .cfi_def_cfa %rsp, 8; .cfi_restore %rbp; ret
	fault; call abort
	.cfi_endproc
end
case frameless_cold_part, violation, call-without-frame
	.cfi_startproc; .cfi_def_cfa_offset 32
	fault; call abort
	.cfi_endproc
end
case leaf_computes_in_rbp, violation, clobbered
	push %rbp; fault; xor %ebp, %ebp; add %edi, %ebp; mov %ebp, %eax; pop %rbp; ret
end
case leaf_loads_rbp, violation, clobbered
	push %rbp; fault; mov (%rdi), %rbp; mov (%rbp), %rax; pop %rbp; ret
end
case keeps_rbp_in_a_register, violation, clobbered
	mov %rbp, %r11; fault; mov %rdi, %rbp; mov (%rbp), %rax; mov %r11, %rbp; ret
end
case loads_rbp_before_a_switch, violation, clobbered
	push %rbp; fault; mov (%rdi), %rbp; jmp *%rsi
	pop %rbp; ret
end
case loads_rbp_and_spins, violation, clobbered
	push %rbp; fault; mov (%rdi), %rbp
1:	pause; jmp 1b
end
case writes_the_low_byte, violation, clobbered
	push %rbp; fault; sete %bpl; pop %rbp; ret
end
case vector_unit_writes_rbp, violation, clobbered
	push %rbp; mov %rsp, %rbp; vpaddd %zmm0, %zmm1, %zmm2; fault; vpmovmskb %ymm0, %ebp; pop %rbp; ret
end
case clobbered_after_a_prologue, violation, clobbered
	push %rbp; mov %rsp, %rbp; call outside; fault; mov $1, %ebp; call outside; pop %rbp; ret
end
case reloaded_after_a_prologue, violation, clobbered
	push %rbp; mov %rsp, %rbp; call outside; fault; mov (%rax), %rbp; pop %rbp; ret
end
case realigns_inside_its_prologue, violation, bad-frame
	push %rbp; mov %rsp, %rax; sub $4, %rsp; and $-16, %rsp; mov %rax, (%rsp)
	fault; mov %rsp, %rbp; pop %rsp; pop %rbp; ret
end
case points_at_a_buffer, violation, bad-frame
	push %rbp; sub $64, %rsp; fault; mov %rsp, %rbp; add $64, %rsp; pop %rbp; ret
end
case record_lacks_the_return_address, violation, bad-frame
	stripped unknown, unproven-path
	push %r12; push %rbp; mov %rsp, %rbp; fault; call outside; pop %rbp; pop %r12; ret
end
case one_path_pushes_more, violation, bad-frame
	push %rbp; test %edi, %edi; jz 1f; push %rax
1:	fault; mov %rsp, %rbp; call abort
end
case one_path_is_deeper_and_comes_first, violation, bad-frame
	push %rbp; test %edi, %edi; je 1f; sub $88, %rsp
1:	fault; mov %rsp, %rbp; call outside; ud2
end
case one_path_is_deeper_and_comes_last, violation, bad-frame
	push %rbp; test %edi, %edi; jne 2f
1:	fault; mov %rsp, %rbp; call outside; ud2
2:	sub $88, %rsp; jmp 1b
end
case second_prologue, violation, bad-frame
	stripped framed
	push %rbp; mov %rsp, %rbp; push %rbp; fault; mov %rsp, %rbp; call abort
end
case passes_a_push_along, leaf
	push %rbx; jmp .Lshared
end
case entered_with_a_push, violation, bad-frame
	stripped framed
	xor %eax, %eax
.Lshared:
	push %rbp; mov %rsp, %rbp; fault; call abort
end
case restores_its_stack_from_memory, violation, clobbered
	push %rbp; mov %rsp, %rax; and $-64, %rsp; push %rax; fault; mov %rdi, %rbp
	mov (%rsp), %rsp; pop %rbp; ret
end
case moves_data_in_and_returns, violation, clobbered
	push %rbp; mov %rsp, %rbp; fault; mov %rbx, %rbp; add $8, %rsp; ret
end
case returns_with_its_frame_up, violation, bad-frame
	stripped unknown, unproven-path
	push %rbp; mov %rsp, %rbp; pop %rax; fault; ret
end
case table_claims_a_frame, violation, call-without-frame
	.cfi_startproc
	push %rbp; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16; fault; call abort
	.cfi_endproc
end
	.globl table_claims_a_frame_from_the_start
case table_claims_a_frame_from_the_start, violation, call-without-frame
	.cfi_startproc; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16
	push %rax; fault; call abort
	.cfi_endproc
end
	.globl untyped_global
label untyped_global, violation, clobbered
	movq %rbp, %xmm0; xor %ebp, %ebp; movq %xmm0, %rbp; ret
case unknown_instruction, unknown, undecodable
	stripped unknown, no-function
	xor %eax, %eax; fault; .byte 0xd6; ret
end
case too_many_prefixes, unknown, undecodable
	stripped unknown, no-function
	fault; .fill 15, 1, 0x64; xor %eax, %eax; ret
end
case cut_off, unknown, undecodable
	stripped leaf
	fault; .byte 0x48, 0xb8, 1, 2
end
case nothing_leads_to_the_call, unknown, unproven-path
	stripped leaf
	ret; fault; call outside
end
label untyped_loop, violation, clobbered
	push %rbp; push %rbx; mov (%rdi), %rbp
local_label:
	add $8, %rbp; dec %esi; jnz local_label; pop %rbx; pop %rbp; ret
label untyped_caller, violation, call-without-frame
	push %rbx; call untyped_loop; pop %rbx; ret
label constants, unknown, no-function
	.long 0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4
	.long 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe

	.globl empty
	.type empty, @function
	.p2align 4
empty:	.size empty, 0
case shares_its_address_with_an_empty_function, violation, call-without-frame
	stripped framed
	fault; call abort
end
case __cpu_indicator_init, leaf
	ret
end
case finds_the_cpu_but_is_no_resolver, violation, call-without-frame
	push %rax; fault; call __cpu_indicator_init; pop %rax; ret
end
case saves_the_register_though_it_claims_no_caller, violation, clobbered
	.cfi_startproc; .cfi_undefined %rip
	push %rbp; fault; xor %ebp, %ebp; call outside; hlt
	.cfi_endproc
end
case clears_the_register_after_a_system_call_and_returns, violation, clobbered
	push %rbp; syscall; fault; xor %ebp, %ebp; add $8, %rsp; ret
end
case switches_at_too_many_depths, unknown, too-many-states
	mov %rbp, %r11; mov %r11, %rbp
	.rept 5
	push %rax; test %edi, %edi; jz 1f; jmp *%rsi
1:
	.endr
	ud2
end
case saves_the_register_in_too_many_ways, unknown, too-many-states
	mov %rbp, %r11; mov %r11, %rbp
	.irp slot, 8, 16, 24, 32, 40, 48
	test %edi, %edi; jz 1f; mov %rbp, -\slot(%rsp)
1:
	.endr
	ret
end
case data_after_a_jump_is_no_proof, unknown, unproven-path
	.cfi_startproc
	jmp *%rsi
	push %rbp; mov %eax, %ebp; in (%dx), %al; ret
	.cfi_endproc
end
case invalid_bytes_after_a_jump_are_no_proof, unknown, unproven-path
	.cfi_startproc
	jmp *%rsi
	push %rbp; mov %eax, %ebp; inc %eax; mov %eax, %ebp; .byte 0xd6
	.cfi_endproc
end
case call_to_nowhere_is_no_proof, unknown, unproven-path
	.cfi_startproc
	jmp *%rsi
	.byte 0xe8; .long 0x7000000; ret
	.cfi_endproc
end
case jump_to_nowhere_is_no_proof, unknown, unproven-path
	.cfi_startproc
	jmp *%rsi
	push %rbp; mov %eax, %ebp; .byte 0xe9; .long 0x7000000
	.cfi_endproc
end
case branch_to_nowhere_is_no_proof, unknown, unproven-path
	.cfi_startproc
	jmp *%rsi
	push %rbp; mov %eax, %ebp; .byte 0x0f, 0x84; .long 0x7000000; ret
	.cfi_endproc
end
case switch_case_spoils_the_frame, violation, clobbered
	.cfi_startproc
	push %rbp; mov %rsp, %rbp; jmp *%rsi
	fault; mov %eax, %ebp; call outside; ud2
	.cfi_endproc
end
case call_in_the_frame_that_a_dead_block_runs_into, unknown, unproven-path
	test %edi, %edi; js 1f
	push %rbp; mov %rsp, %rbp; jmp 2f
1:	test %esi, %esi; jz 3f; incq (%rdi)
2:	call abort
3:	ret
end
case profiles_after_a_push, violation, call-without-frame
	push %rbx; fault; call __fentry__; pop %rbx; ret
end
case overwrites_its_saved_register, violation, bad-frame
	stripped unknown, unproven-path
	push %rbp; mov %rax, (%rsp); fault; mov %rsp, %rbp; call abort
end
case points_at_what_it_has_popped, violation, bad-frame
	stripped unknown, unproven-path
	push %rbp; add $8, %rsp; sub $8, %rsp; fault; mov %rsp, %rbp; call abort
end
case loses_its_stack_pointer, violation, bad-frame
	push %rbp; not %rsp; fault; mov %rsp, %rbp; call abort
end
case frees_an_array_and_spoils_the_register, violation, clobbered
	push %rbp; mov %rsp, %rbp; mov %rbx, %rsp; test %edi, %edi; jz 1f
1:	fault; mov %eax, %ebp; call abort
end
case gets_its_stack_back_and_spoils_the_register, violation, clobbered
	push %rbp; mov %rsp, %rbp; mov %rbx, %rsp; mov %rbp, %rsp; fault; mov %eax, %ebp; call abort
end
case jumps_into_the_middle_without_a_frame, leaf
	test %edi, %edi; jmp .Lexpects_a_frame
end
case is_entered_without_a_frame, violation, call-without-frame
	stripped framed
	.cfi_startproc
	push %rbp; mov %rsp, %rbp
.Lexpects_a_frame:
	fault; call abort
	.cfi_endproc
end
case calls_a_label, framed
	push %rbp; mov %rsp, %rbp; call runs_on_after_a_push; pop %rbp; ret
end
label runs_on_after_a_push, leaf
	push %rbx
packed
	.globl is_run_into
case is_run_into, violation, bad-frame
	push %rbp; mov %rsp, %rbp; fault; call abort
end
case calls_the_next, framed
	push %rbp; mov %rsp, %rbp; call jumps_past_a_prologue; pop %rbp; ret
end
case jumps_past_a_prologue, leaf
	jmp .Lpast_prologue
end
case entered_past_its_prologue, violation, call-without-frame
	push %rbp; mov %rsp, %rbp
.Lpast_prologue:
	call outside; pop %rbp; ret
end
case calls_code_that_follows_data, framed
	push %rbp; mov %rsp, %rbp; call first_after_data; call broken_after_data
	call jumps_far_after_data; call framed_after_data; call last_after_data; pop %rbp; ret
end
adjacent
label data_before_code, unknown, no-function
	.fill 32, 1, 0xd6
adjacent
case first_after_data, leaf
	.fill 40, 2, 0xc0ff; ret
end
adjacent
case broken_after_data, violation, call-without-frame
	push %rax; fault; call outside; pop %rax; ret
end
adjacent
case jumps_far_after_data, leaf
	jmp last_after_data
end
adjacent
case uncalled_after_a_far_jump, leaf
	inc %eax; ret; .p2align 4, 0xcc
end
adjacent
case framed_after_data, framed
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
end
adjacent
case last_after_data, leaf
	ret
end
case rounds_the_frame_register, violation, bad-frame
	push %rbp; mov %rsp, %rbp; fault; and $-32, %rbp; call outside; leave; ret
end
case loads_the_frame_register_before_a_call, violation, clobbered
	push %rbp; mov %rsp, %rbp; fault; mov (%rdi), %rbp; call outside; leave; ret
end
case switches_after_its_epilogue, violation, call-without-frame
	stripped framed
	push %rbp; mov %rsp, %rbp; pop %rbp; jmp *%rsi
	push %rax; fault; call outside; ud2
end
case has_a_frameless_case_that_starts_with_a_loop, violation, call-without-frame
	push %rbp; mov %rsp, %rbp; pop %rbp; jmp *%rsi
1:	dec %edi; jnz 1b; push %rax; fault; call outside; ud2
end
case has_a_frameless_second_entry, violation, call-without-frame
	stripped framed
	push %rbp; mov %rsp, %rbp; mov %edi, %eax; pop %rbp; ret
	push %rax; fault; call outside; ud2
end
case has_a_second_entry_after_a_body, violation, call-without-frame
	.cfi_startproc
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
	push %rax; fault; call abort; ud2
	.cfi_endproc
end
case has_a_second_entry_that_returns, violation, call-without-frame
	stripped framed
	push %rbp; mov %rsp, %rbp; call outside; pop %rbp; ret
	sub $8, %rsp; fault; call outside; add $8, %rsp; ret
end
case overwrites_its_record, violation, bad-frame
	.cfi_startproc
	push %rbp; mov %rsp, %rbp; call outside; mov %rbp, (%rbp); fault; pop %rbp; ret
	.cfi_endproc
end
case pushes_its_frame_and_pops_it_again, violation, bad-frame
	stripped unknown, unproven-path
	push %rbp; mov %rsp, %rbp; call outside; push %rbp; pop %rbp; add $8, %rsp; fault; ret
end
case spins_after_an_epilogue_that_misses, violation, clobbered
	push %rbp; mov %rsp, %rbp; call outside; push %rax; fault; pop %rbp
1:	jmp 1b
end
case tail_calls_past_its_neighbours, framed
	push %rbp; mov %rsp, %rbp; call is_a_called_neighbour; pop %rbp; jmp lies_past_the_neighbours
end
adjacent
case is_an_uncalled_neighbour, violation, call-without-frame
	push %rax; fault; call outside; ud2
end
adjacent
case is_a_called_neighbour, framed
	push %rbp; mov %rsp, %rbp; pop %rbp; ret
end
adjacent
case lies_past_the_neighbours, leaf
	ret
end
