/*
 * The pieces from which tools/generate_functions.c makes functions. `piece KIND` starts one, and
 * `piece END` follows the last. The target of a branch, jump or call is filled in later.
 */
	.set END, 0
	.set .Lcount, END
	.irp kind, PLAIN, MOVE_STACK, PROLOGUE, EPILOGUE, BRANCH, JUMP, CALL, INDIRECT_CALL, INDIRECT_JUMP, RETURN, TRAP, PADDING, ODD
	.set .Lcount, .Lcount + 1
	.set \kind, .Lcount
	.endr

.macro piece kind
9:	.short \kind
	.if \kind
	.short 9f - 9b - 4
	.endif
.endm
