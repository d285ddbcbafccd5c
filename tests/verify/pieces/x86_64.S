#include "piece.inc"

piece PLAIN; add %esi, %edi
piece PLAIN; mov -24(%rbp), %rax
piece PLAIN; mov %rax, 8(%rsp)
piece PLAIN; lea 0(%rip), %rax
piece PLAIN; lock incl (%rdi)
piece MOVE_STACK; push %rbx
piece MOVE_STACK; pop %rbx
piece MOVE_STACK; sub $16, %rsp
piece MOVE_STACK; add $16, %rsp
piece MOVE_STACK; lea -8(%rbp), %rsp
piece MOVE_STACK; sub %rax, %rsp
piece PROLOGUE; push %rbp; mov %rsp, %rbp
piece PROLOGUE; endbr64; push %rbp; xor %eax, %eax; mov %rsp, %rbp; push %rbx
piece PROLOGUE; sub $24, %rsp; mov %rbp, 16(%rsp); lea 16(%rsp), %rbp
piece PROLOGUE; enter $16, $0
piece EPILOGUE; pop %rbp
piece EPILOGUE; leave
piece EPILOGUE; mov 16(%rsp), %rbp; add $24, %rsp
piece BRANCH; {disp32} jz .
piece JUMP; {disp32} jmp .
piece CALL; call .
piece INDIRECT_CALL; call *%rax
piece INDIRECT_JUMP; jmp *%rax
piece INDIRECT_JUMP; jmp *0(%rip)
piece RETURN; ret
piece RETURN; rep ret
piece TRAP; ud2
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
piece END
