#include "case.inc"

.macro push_record
	stp x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	.cfi_offset x29, -32
	.cfi_offset x30, -24
.endm
.macro pop_record
	ldp x29, x30, [sp], #32
	.cfi_restore x29
	.cfi_restore x30
	.cfi_def_cfa_offset 0
.endm

case proved, signed
	hint #25
	.cfi_negate_ra_state
	push_record; bl g; pop_record; hint #29
	.cfi_negate_ra_state
	ret
end

case wrong, signed_in_silence
	hint #25
fault;	push_record; bl g; pop_record; hint #29; ret
end

case wrong, still_signed
	hint #25
	.cfi_negate_ra_state
	hint #29
fault;	ret
end

case wrong, popped_slot
	push_record; bl g; ldp x29, x30, [sp], #32
	.cfi_def_cfa_offset 0
fault;	ret
end

case wrong, link_not_saved
fault;	bl g; brk #0
end

case proved, floats
	stp d8, d9, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset d8, -16
	.cfi_offset d9, -8
	fmov d9, d0; ldp d8, d9, [sp], #16
	.cfi_restore d8
	.cfi_restore d9
	.cfi_def_cfa_offset 0
	ret
end

case wrong, floats
	stp d8, d9, [sp, #-16]!
	.cfi_def_cfa_offset 16
	fcmp d0, #0.0; ld1 {v6.16b-v8.16b}, [x0]
fault;	ldp d8, d9, [sp], #16
	.cfi_def_cfa_offset 0
	ret
end

case proved, large_frame
	mov x12, #0x10; movk x12, #1, lsl #16; sub sp, sp, x12
	.cfi_def_cfa_offset 0x10010
	add sp, sp, x12
	.cfi_def_cfa_offset 0
	ret
end

case proved, probe_loop
	sub x12, sp, #0x80, lsl #12
	.cfi_def_cfa x12, 0x80000
1:	sub sp, sp, #0x10, lsl #12; str xzr, [sp, #1024]; cmp sp, x12; b.ne 1b
	.cfi_def_cfa_register sp
	add sp, sp, #0x80, lsl #12
	.cfi_def_cfa_offset 0
	ret
end

case proved, probe_loop_that_stores_last
	sub x9, sp, #0x1e, lsl #12
	.cfi_def_cfa x9, 0x1e000
1:	sub sp, sp, #1, lsl #12; cmp sp, x9; str xzr, [sp]; b.ne 1b
	.cfi_def_cfa_register sp
	brk #0
end

case undecided, probe_loop_with_a_counter
	sub x9, sp, #0x1e, lsl #12
	.cfi_def_cfa x9, 0x1e000
1:	sub sp, sp, #1, lsl #12; sub x0, x0, #1; cbnz x0, 1b
	.cfi_def_cfa_register sp
	brk #0
end

case wrong, first_row_of_a_local_function
	.local wrong_first_row_of_a_local_function
	.cfi_def_cfa_offset 16
fault;	sub sp, sp, #16; add sp, sp, #16; ret
end

case proved, literal
	ldr x0, 1f; ret
1:	.inst 0xd10043ff, 0xd65f03c0
end

/* The call does not return, and the store after it is for the path that has not changed x19. */
case proved, store_after_a_call
	push_record; str x19, [sp, #16]
	.cfi_offset x19, -16
	cbz x0, 1f; mov x19, x0; bl g
1:	str x20, [sp, #24]
	.cfi_restore x19
	bl g; brk #0
end

case proved, second_store_after_a_call
	push_record; str x19, [sp, #16]
	.cfi_offset x19, -16
	cbz x0, 1f; mov x19, x0; bl g
1:	str x19, [sp, #16]
	.cfi_restore x19
	bl g; brk #0
end

case proved, path_that_overruns_an_array
	push_record; sub x1, sp, #64; cbz x0, 1f; stp x0, x28, [x1, #64]
1:	pop_record; ret
end

case undecided, outlined_tail
	add sp, sp, #48; mov x0, x1; ret
end

case undecided, chooses_its_return
	push_record; bl g; str x0, [sp, #8]; pop_record; ret
end

bare missing, calls
	mov x15, x30; bl g; ret x15
end
