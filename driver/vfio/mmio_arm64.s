#include "textflag.h"

// Barriers for the outer shareable domain, which holds the devices.
#define OSHLD $1
#define OSH $3

// func load32(register *uint32) uint32
TEXT ·load32(SB), NOSPLIT, $0-12
	MOVD  register+0(FP), R0
	MOVWU (R0), R1
	DMB   OSHLD
	MOVW  R1, ret+8(FP)
	RET

// The barrier covers loads too: a store that returns credit lets the card overwrite what was just read.

// func store32(register *uint32, value uint32)
TEXT ·store32(SB), NOSPLIT, $0-12
	MOVD  register+0(FP), R0
	MOVWU value+8(FP), R1
	DMB   OSH
	MOVW  R1, (R0)
	RET
