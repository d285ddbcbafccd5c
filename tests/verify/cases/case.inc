/*
 * `case NAME, VERDICT[, REASON]` starts a function and states what fpcheck must say of it.
 * `fault` marks the instruction that it must blame. tools/check_cases reads both.
 */
.macro case name, verdict, reason
	.p2align 4
	.type \name, %function
\name:
	.macro fault
\name\().fault:
	.endm
	.macro end
	.size \name, . - \name
	.purgem fault
	.purgem end
	.endm
.endm

/* `label NAME, VERDICT[, REASON]` is the same for code with no type and no size. */
.macro label name, verdict, reason
	.p2align 4
\name:
.endm

	.section .note.GNU-stack, "", %progbits
	.text
