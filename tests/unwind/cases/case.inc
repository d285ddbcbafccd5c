/*
 * `case RESULT, NAME` starts the function RESULT_NAME, with an entry; `bare` starts one without.
 * In one that is wrong, `fault` marks the first instruction whose row is.
 */
.macro bare result, name
	.p2align 4
	.globl \result\()_\name
	.type \result\()_\name, %function
\result\()_\name:
	.set .Lhas_entry, 0
	.macro fault
\result\()_\name\().fault:
	.endm
	.macro end
	.if .Lhas_entry
	.cfi_endproc
	.endif
	.size \result\()_\name, . - \result\()_\name
	.purgem fault
	.purgem end
	.endm
.endm

.macro case result, name
	bare \result, \name
	.cfi_startproc
	.set .Lhas_entry, 1
.endm

/* A function's rarely run part, in place of `case`. Only `end_cold` ends it. */
.macro cold name
	.type \name\().cold, %function
\name\().cold:
	.cfi_startproc
.endm

.macro end_cold name
	.cfi_endproc
	.size \name\().cold, . - \name\().cold
.endm

	.section .note.GNU-stack, "", %progbits
	.text
