#include "piece.inc"

piece PLAIN; add %esi, %edi
piece PLAIN; mov -24(%rbp), %rax
piece PLAIN; mov %rax, 8(%rsp)
piece PLAIN; lea 0(%rip), %rax
piece PLAIN; lock incl (%rdi)
piece PLAIN; vmovaps %ymm0, -64(%rbp)
piece MOVE_STACK; push %rbx
piece MOVE_STACK; pop %rbx
piece MOVE_STACK; sub $16, %rsp
piece MOVE_STACK; add $16, %rsp
piece MOVE_STACK; lea -8(%rbp), %rsp
piece MOVE_STACK; sub %rax, %rsp
piece MOVE_STACK; pushf
piece MOVE_STACK; push $0
piece MOVE_STACK; add %rax, %rsp
piece PROLOGUE; push %rbp; mov %rsp, %rbp
piece PROLOGUE; endbr64; push %rbp; xor %eax, %eax; mov %rsp, %rbp; push %rbx
piece PROLOGUE; sub $24, %rsp; mov %rbp, 16(%rsp); lea 16(%rsp), %rbp
piece PROLOGUE; enter $16, $0
piece PROLOGUE; lea 8(%rsp), %r10; and $-32, %rsp; push -8(%r10); push %rbp; mov %rsp, %rbp
piece PROLOGUE; push %rbp; lea (%rsp), %rbp
piece PROLOGUE; mov %rbp, -8(%rsp); lea -8(%rsp), %rbp
piece EPILOGUE; pop %rbp
piece EPILOGUE; leave
piece EPILOGUE; mov 16(%rsp), %rbp; add $24, %rsp
piece EPILOGUE; mov (%rsp), %rbp
piece EPILOGUE; lea -8(%rbp), %rsp; pop %rbx; pop %rbp
piece EPILOGUE; leave; lea -8(%r10), %rsp
piece BRANCH; {disp32} jz .
piece JUMP; {disp32} jmp .
piece CALL; call .
piece INDIRECT_CALL; call *%rax
piece INDIRECT_CALL; call *0(%rip)
piece INDIRECT_JUMP; jmp *%rax
piece INDIRECT_JUMP; jmp *0(%rip)
piece INDIRECT_JUMP; notrack jmp *(%rax,%rcx,8)
piece RETURN; ret
piece RETURN; rep ret
piece RETURN; ret $8
piece RETURN; bnd ret
piece TRAP; ud2
piece TRAP; hlt
piece PADDING; nop
piece PADDING; nopl 0(%rax)
piece PADDING; int3
piece ODD; push %rbp
piece ODD; mov %rsp, %rbp
piece ODD; mov %rbp, %rsp
piece ODD; mov %rbp, (%rbp)
piece ODD; mov %rbp, (%rsp)
piece ODD; mov %rbp, -8(%rsp)
piece ODD; mov %rbp, %rax
piece ODD; mov %rsp, %rax
piece ODD; lea 0(%rbp), %rax
piece ODD; mov (%rsp), %rax
piece ODD; mov %rax, (%rsp)
piece ODD; mov %rax, (%rbp)
piece ODD; mov %rcx, (%rax)
piece ODD; mov %rax, %rbp
piece ODD; mov %rax, %rsp
piece ODD; mov (%rdi), %rbp
piece ODD; mov -8(%rsp), %rbp
piece ODD; xor %ebp, %ebp
piece ODD; push %rax
piece ODD; push %rsp
piece ODD; push (%rbp)
piece ODD; push 8(%rbp)
piece ODD; push (%rax)
piece ODD; push 8(%rsp)
piece ODD; xchg %rax, %rcx
piece ODD; and $-32, %rsp
piece ODD; syscall
piece ODD; call *(%rax)
piece ODD; call *%r10
piece ODD; .byte 0, 0
piece ODD; .byte 0xd6
piece ODD; mov (%rbp), %rbp
piece ODD; mov %rbp, 8(%rbp)
piece ODD; mov %ebp, (%rsp)
piece ODD; mov %rbp, (%rax)
piece ODD; movq %rbp, %xmm0
piece ODD; xchg %rbp, (%rsp)
piece ODD; xchg %rax, %rbp
piece ODD; cmovz %rax, %rbp
piece ODD; add $16, %rbp
piece ODD; pop (%rsp)
piece ODD; pop 8(%rbp)
piece ODD; pop %rsp
piece ODD; push %bp
piece ODD; mov $16, %eax
piece ODD; movq $0, 8(%rsp)
piece ODD; add %rsp, %rax
piece ODD; mov %rax, %rcx
piece ODD; lea 8(%rsp), %rbp
piece ODD; loop .
piece ODD; xbegin . + 6
piece ODD; call . + 5
piece ODD; jmp . + 3; lock incl (%rdi)
piece ODD; iretq
piece ODD; push -8(%rbp)
piece ODD; int $0x80
piece END
