#include "case.inc"

.macro save_link
	addi sp, sp, -16
	.cfi_def_cfa_offset 16
	sd ra, 8(sp)
	.cfi_offset ra, -8
.endm
.macro restore_link
	ld ra, 8(sp)
	.cfi_restore ra
	addi sp, sp, 16
	.cfi_def_cfa_offset 0
.endm

case proved, floats
	save_link; fsd fs0, 0(sp)
	.cfi_offset fs0, -16
	fmv.d fs0, fa0; call g; fld fs0, 0(sp)
	.cfi_restore fs0
	restore_link; ret
end

case wrong, floats
	save_link; fsd fs2, 0(sp); fmadd.d fs2, fa0, fa0, fa0
fault;	fld fs2, 0(sp); restore_link; ret
end

case wrong, other_slot
	save_link; sd s1, 0(sp)
	.cfi_offset s1, -24
fault;	restore_link; ret
end

case proved, large_frame
	li t0, -8208; add sp, sp, t0
	.cfi_def_cfa_offset 8208
	sub sp, sp, t0
	.cfi_def_cfa_offset 0
	ret
end

case proved, probe_loop
	lui t1, 8; sub t1, sp, t1
	.cfi_def_cfa t1, 0x8000
	lui t2, 1
1:	sub sp, sp, t2; sd zero, 0(sp); bne sp, t1, 1b
	.cfi_def_cfa_register sp
	lui t1, 8; add sp, sp, t1
	.cfi_def_cfa_offset 0
	ret
end

case undecided, helper_makes_the_frame
	call t0, g
	.cfi_def_cfa_offset 16
	tail g
end

bare missing, moves_the_stack
	addi sp, sp, -16; addi sp, sp, 16; ret
end
