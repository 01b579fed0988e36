#include "textflag.h"

// These kernels match their Go twins in activation.go bit for bit, so none may fuse a multiply with
// an add. VMAXPS and VMINPS return the operand written first when either is NaN.

// func reluAVX2(x *float32, n int)
TEXT ·reluAVX2(SB), NOSPLIT, $0-16
	MOVQ   x+0(FP), DI
	MOVQ   n+8(FP), CX
	VXORPS Y1, Y1, Y1

loop:
	VMAXPS  (DI), Y1, Y0
	VMOVUPS Y0, (DI)
	ADDQ    $32, DI
	SUBQ    $8, CX
	JGT     loop
	VZEROUPPER
	RET

// HORNER sets sum to sum·Y1 + the term at the offset.
#define HORNER(offset, sum) \
	VBROADCASTSS offset(SI), Y4; \
	VMULPS       Y1, sum, sum;   \
	VADDPS       Y4, sum, sum

// func squashAVX2(x *float32, n int, fit *[12]float32, scale, shift float32)
TEXT ·squashAVX2(SB), NOSPLIT, $0-32
	MOVQ         x+0(FP), DI
	MOVQ         n+8(FP), CX
	MOVQ         fit+16(FP), SI
	VBROADCASTSS scale+24(FP), Y8
	VBROADCASTSS shift+28(FP), Y9
	VBROADCASTSS (SI), Y10
	VXORPS       Y11, Y11, Y11
	VSUBPS       Y10, Y11, Y11

loop:
	VMULPS       (DI), Y8, Y0
	VMINPS       Y0, Y10, Y0
	VMAXPS       Y0, Y11, Y0
	VMULPS       Y0, Y0, Y1
	VBROADCASTSS 4(SI), Y2
	HORNER(8, Y2)
	HORNER(12, Y2)
	HORNER(16, Y2)
	HORNER(20, Y2)
	HORNER(24, Y2)
	HORNER(28, Y2)
	VBROADCASTSS 32(SI), Y3
	HORNER(36, Y3)
	HORNER(40, Y3)
	HORNER(44, Y3)
	VMULPS       Y0, Y2, Y2
	VDIVPS       Y3, Y2, Y2
	VMULPS       Y8, Y2, Y2
	VADDPS       Y9, Y2, Y2
	VMOVUPS      Y2, (DI)
	ADDQ         $32, DI
	SUBQ         $8, CX
	JGT          loop
	VZEROUPPER
	RET

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

#define ADD_PRODUCT(offset, sum) VMULPS offset(BX), Y8, Y9; VADDPS Y9, sum, sum
#define NEXT_ROW(label) ADDQ R10, BX; INCQ AX; CMPQ AX, R8; JLT label
#define NEXT_COLUMNS(n) ADDQ $(4*n), DI; ADDQ $(4*n), DX; SUBQ $n, R9

// func accumulateAVX2(out, x, w *float32, rows, columns int)
// It takes the columns 64 at a time, then 32, then up to 8 under a mask.
TEXT ·accumulateAVX2(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ w+16(FP), DX
	MOVQ rows+24(FP), R8
	MOVQ columns+32(FP), R9
	MOVQ R9, R10
	SHLQ $2, R10

wide:
	CMPQ R9, $64
	JLT  half
	VMOVUPS 0(DI), Y0
	VMOVUPS 32(DI), Y1
	VMOVUPS 64(DI), Y2
	VMOVUPS 96(DI), Y3
	VMOVUPS 128(DI), Y4
	VMOVUPS 160(DI), Y5
	VMOVUPS 192(DI), Y6
	VMOVUPS 224(DI), Y7
	MOVQ DX, BX
	XORQ AX, AX

wideRow:
	VBROADCASTSS (SI)(AX*4), Y8
	ADD_PRODUCT(0, Y0)
	ADD_PRODUCT(32, Y1)
	ADD_PRODUCT(64, Y2)
	ADD_PRODUCT(96, Y3)
	ADD_PRODUCT(128, Y4)
	ADD_PRODUCT(160, Y5)
	ADD_PRODUCT(192, Y6)
	ADD_PRODUCT(224, Y7)
	NEXT_ROW(wideRow)
	VMOVUPS Y0, 0(DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	NEXT_COLUMNS(64)
	JMP wide

half:
	CMPQ R9, $32
	JLT  narrow
	VMOVUPS 0(DI), Y0
	VMOVUPS 32(DI), Y1
	VMOVUPS 64(DI), Y2
	VMOVUPS 96(DI), Y3
	MOVQ DX, BX
	XORQ AX, AX

halfRow:
	VBROADCASTSS (SI)(AX*4), Y8
	ADD_PRODUCT(0, Y0)
	ADD_PRODUCT(32, Y1)
	ADD_PRODUCT(64, Y2)
	ADD_PRODUCT(96, Y3)
	NEXT_ROW(halfRow)
	VMOVUPS Y0, 0(DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	NEXT_COLUMNS(32)
	JMP half

narrow:
	CMPQ         R9, $0
	JLE          done
	VMOVQ        R9, X1
	VPBROADCASTD X1, Y1
	VPMOVZXBD    lanes<>(SB), Y2
	VPCMPGTD     Y2, Y1, Y1
	VMASKMOVPS   (DI), Y1, Y0
	MOVQ         DX, BX
	XORQ         AX, AX

narrowRow:
	VBROADCASTSS (SI)(AX*4), Y8
	VMASKMOVPS   (BX), Y1, Y9
	VMULPS       Y9, Y8, Y9
	VADDPS       Y9, Y0, Y0
	NEXT_ROW(narrowRow)
	VMASKMOVPS   Y0, Y1, (DI)
	NEXT_COLUMNS(8)
	JMP          narrow

done:
	VZEROUPPER
	RET
