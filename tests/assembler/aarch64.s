// Other names, operands that may be left out, and relocations.
	.text
	.globl start
	.type start, %function
start:	mov x0, #0x10000; mov w1, -1; mov w2, 0xff00ff00; mov x3, #-65537; mov x29, sp; mov sp, x16; mov w4, wzr
	add x0, x1, #0x3000; sub w0, w1, -4; add sp, sp, x2; add x0, sp, x1, lsl #2
	adds w0, w1, w2, lsr #3; cmp x0, #-1
	add x0, x1, w2, uxtw; subs x0, x1, 1; adc w0, w1, w2; sbcs x0, x1, xzr; neg x0, x1
	ngc x0, x1; mvn w0, w1; cmp sp, x1
	and w0, w1, #0xfffffff0; bic x0, x1, #15; ands x0, x1, x2; tst w0, #(1 << 31); orr x0, x1, x2, lsl #0
	lsl w0, w1, #3; lsr x0, x1, 7; asr x0, x1, #63; ror w0, w1, #5; lsl x0, x1, x2
	ubfx x0, x1, #4, #8; bfi w0, w1, 3, 4
	sxtw x0, w1; uxtb w0, w1; sxth w0, w1; rev16 w0, w1; rev32 x0, x1; cls x0, x1
	mneg x0, x1, x2; umulh x18, lr, fp
	cset w0, cs; csetm x0, ne; cinc x0, x1, lt; cneg w0, w1, mi; csel x0, x1, x2, cc
	ccmp x0, #3, #4, eq; ccmn w0, w1, 0, ne
	ldr x0, [x1]; ldr w0, [x1, #-4]; strb w0, [sp, 1]; ldr x0, [x1, x2, lsl #3]
	ldrh w0, [x1, w2, sxtw]; ldr q9, [x0], #16
	stp x29, x30, [sp, #-16]!; ldp x0, x1, [x2]; ldp d8, d9, [sp], 16; stp q0, q1, [x0, #32]!; prfm pstl2strm, [x0]
1:	ldaxr w0, [x1]; stxr w2, x0, [x1, #0]; ldxp x0, x1, [x2]; casal x0, x1, [x2]
	ldaddb w0, w1, [x2]; staddl x0, [x1]
	cbnz w2, 1b; b.cs 1f; bne 1b; tbz x0, #3, 1f; tbnz x0, 40, 1b; b start; bl start
	b.eq start; cbz x0, start; ret x1
1:	adr x0, 1b; ldr x1, 2f; adrp x0, table; add x0, x0, :lo12:table; ldr w1, [x0, #:lo12:table]
	nop; yield; hint #34; isb; dmb ishld; dsb sy; svc 0; brk #0x3e8; udf #1; clrex; bti c
	paciasp; dc zva, x0; ic ivau, x1
	mrs x0, tpidr_el0; mrs x1, CNTVCT_EL0; msr fpcr, xzr; mrs x2, s3_3_c2_c4_0; mrs x0, id_aa64isar0_el1
	fmov d0, #1.5; fmov x0, d1; fcmp s0, #0.0; fcvtns w0, d1; fcvtau x0, s1; fnmul s0, s1, s2; crc32cx w0, w1, x2
	ld1 {v0.16b}, [x0]; ld1 { v8.4s - v11.4s }, [x0], #64; st2 {v31.8b, v0.8b}, [x1], x2
	tbl v0.8b, {v1.16b, v2.16b}, v3.8b
	mov v8.16b, v9.16b; mov w0, v1.s[1]; mov v0.d[1], x2; movi v0.4s, #7; not v0.8b, v1.8b
	rev32 v0.8h, v1.8h; addv b0, v1.16b
	.inst 0xd503201f
	.p2align 5
	ret
	.size start, . - start
	.section .rodata
	.align 3
2:	.xword table
table:	.word 1, start - .; .hword 2
