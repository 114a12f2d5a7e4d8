#include "textflag.h"

// A BAR is mapped uncached, and amd64 keeps such accesses in order with all others.

// func load32(register *uint32) uint32
TEXT ·load32(SB), NOSPLIT, $0-12
	MOVQ register+0(FP), AX
	MOVL (AX), AX
	MOVL AX, ret+8(FP)
	RET

// func store32(register *uint32, value uint32)
TEXT ·store32(SB), NOSPLIT, $0-12
	MOVQ register+0(FP), AX
	MOVL value+8(FP), BX
	MOVL BX, (AX)
	RET
