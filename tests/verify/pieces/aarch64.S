#include "piece.inc"

piece PLAIN; add x0, x0, x1
piece PLAIN; ldr x0, [x29, #16]
piece PLAIN; str x0, [sp, #24]
piece PLAIN; mov w0, #0
piece PLAIN; adr x0, .
piece PLAIN; str q0, [sp, #16]
piece MOVE_STACK; sub sp, sp, #16
piece MOVE_STACK; add sp, sp, #16
piece MOVE_STACK; str x19, [sp, #-16]!
piece MOVE_STACK; mov sp, x29
piece MOVE_STACK; sub sp, sp, x0
piece MOVE_STACK; mov x30, x0
piece MOVE_STACK; stp d8, d9, [sp, #-16]!
piece MOVE_STACK; ldp x19, x20, [sp], #16
piece MOVE_STACK; sub sp, sp, #1, lsl #12
piece MOVE_STACK; .inst 0x043f57ff /* addvl sp, sp, #-1 */
piece PROLOGUE; stp x29, x30, [sp, #-16]!; mov x29, sp
piece PROLOGUE; paciasp; stp x29, x30, [sp, #-32]!; mov x1, x0; mov x29, sp
piece PROLOGUE; sub sp, sp, #48; stp x29, x30, [sp, #32]; add x29, sp, #32
piece PROLOGUE; str x30, [sp, #-32]!; stur x29, [sp, #-8]; sub x29, sp, #8
piece PROLOGUE; mov x1, #4160; sub sp, sp, x1; stp x29, x30, [sp]; mov x29, sp
piece PROLOGUE; str x30, [x18], #8; stp x29, x30, [sp, #-16]!; mov x29, sp
piece PROLOGUE; str x29, [sp, #-16]!; mov x29, sp; str x30, [sp, #8]
piece EPILOGUE; ldp x29, x30, [sp], #16
piece EPILOGUE; ldp x29, x30, [sp], #32; autiasp
piece EPILOGUE; ldp x29, x30, [sp, #32]; add sp, sp, #48
piece EPILOGUE; ldp x29, x30, [sp], #16; ldr x30, [x18, #-8]!
piece EPILOGUE; ldp x29, x30, [sp, #-8]
piece EPILOGUE; ldr x29, [sp]; ldr x30, [sp, #8]; add sp, sp, #16
piece EPILOGUE; ldp x29, x30, [x29]
piece BRANCH; cbz x0, .
piece BRANCH; b.ne .
piece BRANCH; cbnz x29, .
piece JUMP; b .
piece CALL; bl .
piece INDIRECT_CALL; blr x1
piece INDIRECT_JUMP; br x16
piece INDIRECT_JUMP; br x30
piece RETURN; ret
piece RETURN; .inst 0xd65f0bff /* retaa */
piece RETURN; ret x1
piece TRAP; brk #1000
piece PADDING; nop
piece ODD; stp x29, x30, [sp, #-16]!
piece ODD; stp x29, x30, [sp]
piece ODD; str x29, [x29]
piece ODD; str x30, [sp, #-16]!
piece ODD; str x30, [sp, #8]
piece ODD; str x30, [sp, #-8]
piece ODD; ldr x30, [sp], #16
piece ODD; ldr x29, [sp, #8]
piece ODD; ldr x29, [x0]
piece ODD; ldr x0, [sp, #8]
piece ODD; mov x29, sp
piece ODD; mov x29, x0
piece ODD; mov x0, x29
piece ODD; mov x0, x30
piece ODD; mov x0, sp
piece ODD; mov sp, x0
piece ODD; add sp, x0, x1
piece ODD; add x1, sp, x0
piece ODD; mov x1, #16
piece ODD; str x0, [sp]
piece ODD; str xzr, [x0]
piece ODD; str xzr, [x1]
piece ODD; svc #0
piece ODD; ldr x0, . + 8
piece ODD; .inst 0
piece ODD; ldp x30, x29, [sp], #16
piece ODD; stp x30, x29, [sp, #-16]!
piece ODD; stp x29, x29, [sp]
piece ODD; stp x0, x29, [x29, #-8]
piece ODD; str w29, [sp]
piece ODD; str x29, [x0]
piece ODD; str x0, [x29, #16]!
piece ODD; ldr x29, [x29]
piece ODD; sub x29, x29, #16
piece ODD; add x29, sp, #16
piece ODD; sub sp, x29, #16
piece ODD; and sp, x0, #-64
piece ODD; csel x29, x0, x1, eq
piece ODD; stlr x29, [sp]
piece ODD; mov x29, #0
piece ODD; mov x30, x1
piece ODD; mov x1, x30
piece ODD; movk x1, #1, lsl #16
piece ODD; adr x30, .
piece ODD; bl . + 4
piece ODD; ldr q0, . - 8
piece ODD; ldr x29, . + 4
piece ODD; eret
piece END
