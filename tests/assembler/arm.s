@ Conditions, other names, operands that may be left out, and relocations.
	.syntax unified
	.arch armv7-a
	.fpu vfpv3-d16
	.arm
	.text
	.globl start
	.type start, %function
start:	nop; mov r0, #-5; mov ip, #0x1234; and r0, r1, #0xFFFFFF00; add fp, sp, #-8; cmp r3, #-1; mov r13, r14; neg r0, r1
	adds r0, r1; addseq r0, r1, r2, lsl #2; subcs r0, #4; movne r0, r1, ror r2; lsl r0, r1, #31; asrs r0, r1, r2
1:	ldr r0, [r1]; ldrb r0, [r1, #-8+4]; strh r0, [r1, #-2]!; ldrsbhi r0, [r1], #1; ldr r0, [r1, r2, lsl #2]
	ldrd r2, r3, [sp, #8]; push {r4-r7, lr}; popgt {r4, pc}; push {r0}; ldmia r0!, {r1, r2}; stm r0, {r1-r3}
	beq 1b; bls 2f; b start; bl start; bleq start; blx r3; bxne lr
	movw r0, #:lower16:table; movt r0, #:upper16:table+4
2:	ldrex r0, [r1]; strexeq r2, r0, [r1]; dmb ish; dsb; isb sy; svc #0; bfi r0, r1, #4, #8; uxtb r0, r1, ror #8
	vaddeq.f64 d0, d1, d15; vmov r0, r1, d2; vldr s31, [r0, #-4]; vcvt.s32.f64 s0, d1; vmrs APSR_nzcv, fpscr
	.data
	.align 2
table:	.word start; .word table + 8; .hword 2
