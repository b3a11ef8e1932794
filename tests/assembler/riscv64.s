# Other names, operands that may be left out, and relocations.
	.option norvc
	.option norelax
	.text
	.globl start
start:	nop; li a0, -5; li x11, 0x12345000; mv fp, sp; not t6, ra; neg a0, a1; sext.w a0, a1; zext.b a0, a1
	seqz a0, a1; snez a0, a1; sgtu a0, a1, a2; add a0, a1, 5; sllw a0, a1, 3; and a0, a1, -16; mulhsu a0, a1, a2
	ld a0, (a1); sw zero, -4(sp); lb a0, (2 + 3)(tp); fld f8, 8(x2); lw a0, table; lla a0, table
1:	auipc a0, %pcrel_hi(table); ld a1, %pcrel_lo(1b)(a0); sd a1, %pcrel_lo(1b)(a0); addi a0, a0, %pcrel_lo(1b)
	lui a0, %hi(table); addi a0, a0, %lo(table); sb a1, %lo(table + 1)(a0); lui a0, %hi(0x12345fff)
	beqz a0, 1b; bgt a0, a1, 2f; bleu a0, a1, 1b; blez a0, 1b; j 1b; jal start; jal t0, 1b; jr ra; jalr t0; jalr a0, 4(a1)
	call start; tail start@plt; ret
	.rept 1100; nop; .endr
2:	ecall; ebreak; fence; fence rw, w; fence iorw, o; fence.i; fence.tso; wfi; .insn i 0x0F, 0, x0, x0, 0x010
	csrr a0, cycle; csrw mstatus, a0; csrs 0x300, 8; csrrc a0, fflags, a1; rdtime a0; frrm a0; fsflags a0, a1; fsrmi 1
	lr.w a0, (a1); sc.d.rl a0, a1, 0(a2); amoor.w.aq a0, a1, (a2); amomaxu.d.aqrl zero, a1, (a2)
	fmv.d fa0, fa1; fabs.s ft0, ft1; fgt.d a0, fa0, fa1; fcvt.w.d a0, fa0; fcvt.l.s a0, fa0, rmm; fadd.d fa0, fa1, fa2, rdn
	fsqrt.s fa0, fa1, dyn; fclass.d a0, fa0; fnmadd.s fa0, fa1, fa2, fa3; .insn r 0x33, 0, 1, a0, a1, a2
	.data
	.align 3
table:	.dword start; .word 1; .half 2
