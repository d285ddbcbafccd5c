#include "piece.inc"

	.option norelax
piece PLAIN; add a0, a0, a1
piece PLAIN; ld a0, -24(s0)
piece PLAIN; sd a0, 24(sp)
piece PLAIN; li a0, 0
piece PLAIN; xori a2, a3, 100
piece PLAIN; fsd fa0, 8(sp)
piece PLAIN; auipc a0, 0
piece MOVE_STACK; addi sp, sp, -16
piece MOVE_STACK; addi sp, sp, 16
piece MOVE_STACK; addi sp, s0, -16
piece MOVE_STACK; sub sp, sp, a0
piece MOVE_STACK; ld ra, 8(sp)
piece MOVE_STACK; addi sp, sp, -2032
piece MOVE_STACK; lui t0, 1; add sp, sp, t0
piece PROLOGUE; addi sp, sp, -16; sd s0, 0(sp); sd ra, 8(sp); addi s0, sp, 16
piece PROLOGUE; addi sp, sp, -32; sd ra, 24(sp); mv a1, a0; sd s0, 16(sp); addi s0, sp, 32
piece PROLOGUE; li a1, -16; add sp, sp, a1; sd s0, 0(sp); sd ra, 8(sp); addi s0, sp, 16
piece PROLOGUE; addi sp, sp, -16; sd s0, 0(sp); addi s0, sp, 16; sd ra, 8(sp)
piece PROLOGUE; sd s0, -16(sp); sd ra, -8(sp); mv s0, sp
piece EPILOGUE; ld ra, 8(sp); ld s0, 0(sp); addi sp, sp, 16
piece EPILOGUE; ld s0, 16(sp); ld ra, 24(sp); addi sp, sp, 32
piece EPILOGUE; ld ra, -8(s0); ld s0, -16(s0)
piece EPILOGUE; ld s0, 8(sp); addi sp, sp, 16
piece BRANCH; .insn 4, 0x00b50063 /* beq a0, a1 */
piece JUMP; .insn 4, 0x0000006f /* j */
piece CALL; .insn 4, 0x000000ef /* jal */
piece INDIRECT_CALL; jalr a5
piece INDIRECT_CALL; auipc ra, 0; jalr -384(ra)
piece INDIRECT_JUMP; jr a5
piece INDIRECT_JUMP; auipc t1, 0; jr -384(t1)
piece RETURN; ret
piece RETURN; jr t0
piece TRAP; ebreak
piece TRAP; unimp
piece PADDING; nop
piece ODD; addi sp, sp, -16; sd s0, 8(sp); addi s0, sp, 16
piece ODD; sd s0, 0(sp)
piece ODD; sd s0, -16(s0)
piece ODD; sd ra, 8(sp)
piece ODD; sd ra, -8(sp)
piece ODD; ld s0, 8(sp)
piece ODD; ld s0, 0(a0)
piece ODD; ld a0, 8(sp)
piece ODD; addi s0, sp, 16
piece ODD; mv s0, a0
piece ODD; mv a0, s0
piece ODD; mv a0, ra
piece ODD; mv a0, sp
piece ODD; mv sp, a0
piece ODD; add sp, a0, a1
piece ODD; add a1, sp, a0
piece ODD; li a1, 16
piece ODD; sd a0, 0(sp)
piece ODD; sd zero, 0(a0)
piece ODD; sd zero, 0(a1)
piece ODD; jalr t0, a5
piece ODD; ecall
piece ODD; .short 0
piece ODD; sd s0, -8(s0)
piece ODD; sd s0, 0(a0)
piece ODD; sw s0, 0(sp)
piece ODD; lw s0, 0(sp)
piece ODD; ld sp, 0(sp)
piece ODD; mv s0, sp
piece ODD; mv ra, a0
piece ODD; li s0, 0
piece ODD; addi s0, s0, 16
piece ODD; addi s0, sp, 2032; addi s0, s0, -2016
piece ODD; andi sp, sp, -64
piece ODD; slli a1, a1, 4
piece ODD; amoswap.d s0, s0, (sp)
piece ODD; jal . + 4
piece ODD; jal t0, . - 384
piece ODD; auipc ra, 0
piece ODD; mret
piece END
