#include "case.inc"

	.option pic

case plain, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; call outside
	ld ra, 8(sp); ld s0, 0(sp); addi sp, sp, 16; ret
end
case frameless_leaf, leaf
	addi a0, a0, 1; tail outside
end
case leaf_saves_no_return_address, framed
	addi sp, sp, -16; sd s0, 8(sp); addi s0, sp, 16; ld s0, 8(sp); addi sp, sp, 16; ret
end
case return_address_saved_late, framed
	addi sp, sp, -32; sd s0, 16(sp); addi s0, sp, 32; sd ra, 24(sp); jalr a1
	ld ra, 24(sp); ld s0, 16(sp); addi sp, sp, 32; ret
end
case large_frame, framed
	addi sp, sp, -2032; sd ra, 2024(sp); sd s0, 2016(sp); addi s0, sp, 2032; li t0, -70000; add sp, sp, t0
	call outside; li t0, 70000; add sp, sp, t0; ld ra, 2024(sp); ld s0, 2016(sp); addi sp, sp, 2032; ret
end
case frame_set_after_a_large_step, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); li t0, 300016; sub sp, sp, t0
	li t0, 300032; add s0, sp, t0; call abort
end
case tail_calls_a_second_prologue, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; ld ra, 8(sp); ld s0, 0(sp); addi sp, sp, 16
	addi sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); addi s0, sp, 32; call abort
end
case frame_set_in_two_halves, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi sp, sp, -2048; addi s0, sp, 2032; addi s0, s0, 32
	call next_in_line
	.size frame_set_in_two_halves, . - frame_set_in_two_halves
next_in_line:
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; call abort
	.purgem fault; .purgem end
case saved_by_a_helper, framed
	call t0, save_helper; addi s0, sp, 32; call outside; tail restore_helper
end
case save_helper, leaf
	addi sp, sp, -112; li t1, 5; sd s0, 96(sp); sd ra, 104(sp); slli t1, t1, 4; add sp, sp, t1; jr t0
end
case restore_helper, exempt, outlined
	stripped framed
	ld s0, 16(sp); ld ra, 24(sp); addi sp, sp, 32; ret
end
case long_jump, exempt, context-switch
	stripped framed
	ld ra, 0(a0); ld s0, 8(a0); ld sp, 104(a0); ret
end
case new_thread_clears_the_register, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; li a7, 220; ecall; bnez a0, 1f
	li s0, 0; jalr a1; li a7, 93; ecall; ebreak
1:	ld ra, 8(sp); ld s0, 0(sp); addi sp, sp, 16; ret
end

case one_path_is_deeper, violation, bad-frame
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); beqz a0, 1f; addi sp, sp, -96
1:	fault; addi s0, sp, 16; call abort
end
case returns_with_its_frame_up, violation, bad-frame
	stripped unknown, unproven-path
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; fault; ret
end
case frameless_call, violation, call-without-frame
	addi sp, sp, -16; sd ra, 8(sp); fault; call outside; ld ra, 8(sp); addi sp, sp, 16; ret
end
case helper_saves_but_nothing_is_set, violation, call-without-frame
	call t0, save_helper; fault; call abort
end
case keeps_data_in_s0, violation, clobbered
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); fault; mv s0, a0; call abort
end
case points_at_the_bottom, violation, bad-frame
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); fault; mv s0, sp; call abort
end
case calls_with_a_leaf_record, violation, bad-frame
	addi sp, sp, -16; sd s0, 8(sp); addi s0, sp, 16; fault; call abort
end
case unknown_instruction, unknown, undecodable
	stripped unknown, no-function
	fault; .insn r CUSTOM_0, 0, 0, a0, a1, a2; ret
end
case frame_set_by_a_shifted_sum, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); .option push; .option arch, +zba
	li a2, -276; sh3add sp, a2, sp; li a2, 278; sh3add s0, a2, sp; .option pop; call abort
end
case saved_by_a_helper_in_another_file, framed
	call t0, __riscv_save_1; addi s0, sp, 16; call abort
end
case unknown_helper_saves_nothing, violation, bad-frame
	stripped unknown, unproven-path
	call t0, outside; fault; addi s0, sp, 16; call abort
end
case helper_for_no_such_count, violation, bad-frame
	stripped unknown, unproven-path
	call t0, __riscv_save_13; fault; addi s0, sp, 112; call abort
end
case calls_through_t0_in_its_frame, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; jalr t0, a0; call abort
end
case second_half_sets_another_register, violation, bad-frame
	addi sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); fault; addi s0, sp, 16; addi a0, s0, 16; call abort
end
case second_half_starts_anew, violation, bad-frame
	addi sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); fault; addi s0, sp, 16; addi s0, a0, 16; call abort
end
case second_half_is_a_load, violation, bad-frame
	addi sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); fault; addi s0, sp, 16; ld s0, 16(s0); call abort
end
case shift_of_an_unknown_value, violation, bad-frame
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); slli a0, a0, 4; sub sp, sp, a0; fault; addi s0, sp, 16; call abort
end
case stack_added_to_an_unknown_value, framed
	add sp, a0, sp; addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; call abort
end
case never_returns, framed
	call t0, __riscv_save_1; addi s0, sp, 16; call abort
end
packed
case saves_by_a_helper_right_after, framed
	call t0, __riscv_save_1; addi sp, sp, -16; addi s0, sp, 32; call abort
end
case constant_comes_first_in_a_sum, framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); li t1, 16; add s0, t1, sp; call abort
end
case first_half_is_a_sum, violation, bad-frame
	addi sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); li t1, 16; fault; add s0, sp, t1; addi s0, s0, 16; call abort
end
case has_a_frameless_second_entry, violation, call-without-frame
	stripped framed
	addi sp, sp, -16; sd ra, 8(sp); sd s0, 0(sp); addi s0, sp, 16; ld ra, 8(sp); ld s0, 0(sp); addi sp, sp, 16; ret
	addi sp, sp, -16; sd ra, 8(sp); fault; call outside; ebreak
end
case has_a_second_entry, violation, call-without-frame
	.cfi_startproc
	addi sp, sp, -16; sd s0, 0(sp); sd ra, 8(sp); addi s0, sp, 16; call outside
	ld ra, 8(sp); ld s0, 0(sp); addi sp, sp, 16; ret
	addi sp, sp, -16; sd ra, 8(sp); fault; call abort; ebreak
	.cfi_endproc
end
case overwrites_its_record, violation, bad-frame
	.cfi_startproc
	addi sp, sp, -16; sd s0, 0(sp); sd ra, 8(sp); addi s0, sp, 16; call outside; sd s0, -16(s0)
	ld ra, 8(sp); fault; ld s0, 0(sp); addi sp, sp, 16; ret
	.cfi_endproc
end
