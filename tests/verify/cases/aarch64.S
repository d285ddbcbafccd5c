#include "case.inc"

	.arch armv8.5-a+sve

case plain, framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl outside; ldp x29, x30, [sp], #16; ret
end
case frameless_leaf, leaf
	sub sp, sp, #16; add x0, x0, x29; add sp, sp, #16; ret
end
case signed_return, framed
	bti c; paciasp; stp x29, x30, [sp, #-16]!; mov x29, sp; blr x1; ldp x29, x30, [sp], #16; retaa
end
case record_in_the_middle, framed
	sub sp, sp, #96; stp x19, x20, [sp, #80]; stp x29, x30, [sp, #48]; add x29, sp, #48
	bl outside; ldp x29, x30, [sp, #48]; add sp, sp, #96; ret
end
case large_and_scalable_frame, framed
	mov x12, #40000; sub sp, sp, x12; addvl sp, sp, #-2; stp x29, x30, [sp]; mov x29, sp
	sub sp, sp, x1; bl outside; add sp, sp, x1; ldp x29, x30, [sp]; addvl sp, sp, #2; add sp, sp, x12; ret
end
case record_through_another_register, framed
	addvl sp, sp, #-3; addvl x11, sp, #1; stp x29, x30, [x11]; addvl x29, sp, #1; bl abort
end
case jumps_with_ret, framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; ret x16
	bl outside; ldp x29, x30, [sp], #16; ret
end
case return_address_saved_late, framed
	str x29, [sp, #-16]!; mov x29, sp; str x30, [sp, #8]; bl outside; ldp x29, x30, [sp], #16; ret
end
case prologue_after_abort, framed
	stripped leaf
	br x1
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl abort
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl outside; ldp x29, x30, [sp], #16; ret
end
case literal_pool, leaf
	ldr x0, 1f; ret
1:	.quad 0x94000000aa0003fd
end
case cold_by_its_table, framed
	.cfi_startproc; .cfi_def_cfa_offset 32; .cfi_offset 29, -32; .cfi_offset 30, -24
	bl abort
	.cfi_endproc
end
case tls_descriptor, framed
	stp x29, x30, [sp, #-16]!
	adrp x0, :tlsdesc:variable; ldr x1, [x0, #:tlsdesc_lo12:variable]
	add x0, x0, #:tlsdesc_lo12:variable; .tlsdesccall variable; blr x1
	mov x29, sp; ldp x29, x30, [sp], #16; ret
end
case long_jump, exempt, context-switch
	ldp x29, x30, [x0]; ldr x2, [x0, #16]; mov sp, x2; br x30
end
case new_thread_clears_the_register, framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; mov x8, #220; svc #0; cbnz x0, 1f
	mov x29, #0; blr x1; mov x8, #93; svc #0; brk #0
1:	ldp x29, x30, [sp], #16; ret
end
case ordered_pair_makes_the_record, framed
	.inst 0xd91e0bfd /* stilp x29, x30, [sp, #-16]! */; mov x29, sp; bl abort
end

case status_of_a_64_byte_store, violation, clobbered
	str x29, [sp, #-16]!; fault; .inst 0xf83db020 /* st64bv x29, x0, [x1] */; ldr x29, [sp], #16; ret
end
case one_path_is_deeper, violation, bad-frame
	stp x29, x30, [sp, #-16]!; cbz x0, 1f; sub sp, sp, #96
1:	fault; mov x29, sp; bl abort
end
case returns_with_its_frame_up, violation, bad-frame
	stripped unknown, unproven-path
	stp x29, x30, [sp, #-16]!; mov x29, sp; fault; ret
end
case frameless_call, violation, call-without-frame
	str x30, [sp, #-16]!; fault; bl outside; add x0, x0, #1; ldr x30, [sp], #16; ret
end
case saved_but_not_set, violation, call-without-frame
	stp x29, x30, [sp, #-16]!; fault; blr x1; ldp x29, x30, [sp], #16; ret
end
case table_shows_a_record_that_nothing_points_at, violation, call-without-frame
	.cfi_startproc
	stp x29, x30, [sp, #-16]!; .cfi_def_cfa_offset 16; .cfi_offset 29, -16; .cfi_offset 30, -8; br x1
	fault; bl abort
	.cfi_endproc
end
case leaf_computes_in_x29, violation, clobbered
	str x29, [sp, #-16]!; fault; umov w29, v0.s[1]; mov x0, x29; ldr x29, [sp], #16; ret
end
case clobbered_after_a_prologue, violation, clobbered
	stp x29, x30, [sp, #-16]!; mov x29, sp; fault; ldr x29, [x0]; bl outside; ldp x29, x30, [sp], #16; ret
end
case points_beside_the_record, violation, bad-frame
	stp x29, x30, [sp, #-32]!; fault; add x29, sp, #16; ldp x29, x30, [sp], #32; ret
end
case record_is_swapped, violation, bad-frame
	stp x30, x29, [sp, #-16]!; add x29, sp, #8; fault; bl abort
end
case unknown_instruction, unknown, undecodable
	stripped unknown, no-function
	fault; .inst 0x02000000; ret
end
case checks_a_tag_before_its_prologue, leaf
	bl __hwasan_check_x0_2_short_v2; ret
end
case asks_for_the_vector_length_in_its_prologue, framed
	stp x29, x30, [sp, #-16]!; bl __arm_get_current_vg; mov x29, sp; bl abort
end
case resolves_clones, exempt, compiler-helper
	.type resolves_clones, %gnu_indirect_function
	str x30, [sp, #-16]!; bl __init_cpu_features_resolver; ldr x30, [sp], #16; ret
end
	.data; .balign 8; .quad resolves_clones; .text
case dead_block_branches_to_the_end, framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; cbz x0, 1f; ldp x29, x30, [sp], #16; ret
1:
end
packed
case follows_a_dead_block, violation, call-without-frame
	stripped nothing
	str x30, [sp, #-16]!; fault; bl abort
end
case literal_pool_in_two_parts, leaf
	ldr x1, 2f; ldr x0, 1f; ret
1:	.inst 0x02000000, 0x02000000
2:	.inst 0x02000000, 0x02000000
end
case stack_moved_by_an_unknown_amount, framed
	add sp, sp, x0; stp x29, x30, [sp, #-16]!; mov x29, sp; bl abort
end
case jumps_past_a_type_signature, framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl outside; ldp x29, x30, [sp], #16; b 1f
end
	.inst 0xc105cafe, 0xb3ba277d
packed
case follows_a_type_signature, leaf
1:	ret
end
case cold_part_is_no_piece, violation, call-without-frame
	.cfi_startproc
	nop; .cfi_def_cfa_offset 32; .cfi_offset 30, -8; mov x20, x0; fault; bl abort
	.cfi_endproc
end
case calls_a_piece_of_its_prologue, framed
	stp x29, x30, [sp, #-32]!; bl OUTLINED_FUNCTION_0; bl abort
end
case OUTLINED_FUNCTION_0, exempt, outlined
	mov x29, sp; str x19, [sp, #16]; ret
end
adjacent
case OUTLINED_FUNCTION_1, exempt, outlined
	str x30, [sp, #-16]!; bl outside; ldr x30, [sp], #16; ret
end
adjacent
case calls_the_second_piece, framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl OUTLINED_FUNCTION_1; bl OUTLINED_FUNCTION_2; bl OUTLINED_FUNCTION_3
	bl small_function_with_a_branch; bl named_function_among_pieces; bl abort
end
adjacent
case OUTLINED_FUNCTION_2, exempt, outlined
	str x30, [sp, #-16]!; bl outside; ldr x30, [sp], #16; ret
end
adjacent
case OUTLINED_FUNCTION_3, leaf
	mov x0, x19; ret
end
adjacent
case small_function_with_a_branch, violation, call-without-frame
	cbz x0, 1f; str x30, [sp, #-16]!; fault; bl outside; ldr x30, [sp], #16
1:	ret
end
case named_function_among_pieces, violation, call-without-frame
	str x30, [sp, #-16]!; fault; bl outside; ldr x30, [sp], #16; ret
end
case forgets_the_return_address_in_a_call, violation, bad-frame
	bl __hwasan_check_x0_2_short_v2; stp x29, x30, [sp, #-16]!; mov x29, sp; fault; bl abort
end
case jumps_to_code_that_does_not_jump_back, violation, clobbered
	str x29, [sp, #-16]!; fault; mov x29, x0; b 1f
end
case is_no_veneer, leaf
	stripped nothing
1:	nop; b outside
end
case has_a_frameless_second_entry, violation, call-without-frame
	stripped framed
	stp x29, x30, [sp, #-16]!; mov x29, sp; mov x0, x1; ldp x29, x30, [sp], #16; ret
	str x30, [sp, #-16]!; fault; bl outside; brk #0
end
case jumps_through_a_pointer, leaf
	br x16
end
	.p2align 4, 0
adjacent
case follows_a_filler_of_zeros, leaf
	mov x0, #0; ret
end
case calls_a_piece_with_unwind_rows, framed
	stp x29, x30, [sp, #-32]!; bl OUTLINED_FUNCTION_4; bl abort
end
case OUTLINED_FUNCTION_4, exempt, outlined
	stripped unknown, unproven-path
	.cfi_startproc; .cfi_def_cfa x29, 32; .cfi_offset x29, -32; .cfi_offset x30, -24
	str x19, [sp, #16]; mov x29, sp; ret
	.cfi_endproc
end
case has_a_second_entry, violation, call-without-frame
	.cfi_startproc
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl outside; ldp x29, x30, [sp], #16; ret
	str x30, [sp, #-16]!; fault; bl abort; brk #1000
	.cfi_endproc
end
case overwrites_its_record, violation, bad-frame
	.cfi_startproc
	stp x29, x30, [sp, #-16]!; mov x29, sp; bl outside; str x29, [x29]
	fault; ldp x29, x30, [sp], #16; ret
	.cfi_endproc
end
