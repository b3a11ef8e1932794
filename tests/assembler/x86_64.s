# Sizes that the operands imply, other names, and prefixes.
	.equ WIDTH, 12
	.text
	.globl start
	.type start, @function
start:	add %ecx, %edx; sub $1, %r9; mov %ah, %cl; movzbl %dh, %esi; xchg %rbx, %rdi
	mov $0xffffffff, %ecx; andl $0xfffffff0, (%rdi); cmpb $200, 1(%rsi); movw $0xffff, (%rdi)
	mov $0x123456789, %rcx; movq $-1, %rcx; movabs $table, %rdx; movl $table+4, %ecx; movq $table, %rcx
	leal 0xd76aa478(%ecx,%ebx), %edx; lea table(,%rcx,8), %rdx; lea 1f(%rip), %rsi; mov %fs:0x28, %rcx
	sal $3, %rcx; shr %cl, %dx; rol %ecx; shld $4, %rcx, %rdx; shrd %rcx, %rdx; imul $1000, %ecx; mul %bl
	setz %cl; cmovnae %ecx, %edx; cmovcq (%rdi), %rdx; movzx %cx, %edx; movsx %cl, %rdx; bts %ecx, (%rdi)
	addb $-1, %cl; sub $-128, %rcx; test %cl, (%rdi)
	lock; cmpxchg %ecx, (%rdi)
	lock incl 4(%rsp); lock xaddq %rcx, (%rdi); rep movsb; repe stosq %rax, %es:(%rdi); repnz scasb; rep; nop
	push %rbp; pop (%rdi); pushq $5; pushf; leave; cdqe; cqo; cpuid; rdtsc; xgetbv; syscall; int $3; int $0x80
	call *%rcx; jmp *8(%rdi); call elsewhere@PLT; inb (%dx), %al; outl %eax, $0x80
1:	jz 1b; jnc 2f; jmp 1f; loop 1b; jrcxz 1b; jmp .+2
1:	.fill 200, 1, 0x90
2:	jne 1b
	.p2align 4, 0xCC
	movd %xmm1, %rcx; movdqu (%rdi), %xmm9; movdqa %xmm1, 16(%rdi); pxor table(%rip), %xmm0; pshufd $-1, (%rdi), %xmm2
	cmpltps %xmm1, %xmm2; vcmpneqpd %ymm1, %ymm2, %ymm3; vpshufb (%rdi), %ymm1, %ymm2; vsqrtsd %xmm1, %xmm2, %xmm3
	cvtsi2sd %rcx, %xmm0; crc32 %cl, %edx; mulx (%rsi), %rcx, %rdx; pblendvb %xmm1, %xmm2; stmxcsr -4(%rsp)
	fld %st(0); fxch; fadd %st(2), %st; fmulp; fsubr %st, %st(3); fstp %st; fistpll (%rdi); fucomip %st(1), %st; fstsw %ax
	mov $length, %ecx

	.intel_syntax noprefix
	mov rcx, qword ptr [rdi + 8*rsi - 16]; mov byte ptr [rip + table], 7; lea ecx, [rsi + rsp]; add dword ptr fs:[8], 300
	movzx ecx, byte ptr [rdi]; movsxd rdx, ecx; movsx edx, word ptr [rdi + 2]; imul rcx, rdx, 1000; shl ecx, cl
	mov ecx, offset table; mov ecx, WIDTH + 1; push qword ptr [rdi]; call qword ptr [rip + pointer]; jmp rcx; jne 2b
	lock cmpxchg16b xmmword ptr [rdi]; rep stosd; rep movsb byte ptr [rdi], byte ptr [rsi]
	vpaddd ymm0, ymm1, ymmword ptr [rdi]; cvtsi2sd xmm0, dword ptr [rdi]; movsd xmm1, qword ptr [rdi]
	fld tbyte ptr [rdi]; fild word ptr [rdi]; fstp qword ptr [rdi]; fsubp st(1), st; fdiv st(2), st; fdiv st, st(2)
	.att_syntax

	.macro pair name, first=1, rest:vararg
.L\name\()_\@:	.byte \first, \rest
	.endm
	.pushsection .rodata, "a", @progbits
	.balign 8
table:	.quad start, 1 << 40 | 3; .long 2b - ., end - table; .short -1, 'a'; .word 0b101, 017
text:	.asciz "a;b#\t\"\101\x42", "c"  /* a comment
	over lines */
length = . - text
	.uleb128 300; .sleb128 -300; .double 1.5; .float -2e3; .zero 3
	.irp n, 1, 2, 3
	.if \n == 2
	.rept \n
	.byte \n * 2 + 1
	.endr
	.elseif \n > 2
	.byte (\n + 1) * 2
	.else
	.byte ~\n & 15
	.endif
	.endr
	pair first, , 2, 3
end:	.popsection
	ret
	.size start, . - start
	.data
	.weak pointer
	.hidden pointer
pointer: .quad alias + 1
	.previous
	.set alias, end
	.globl alias
	.comm shared, 24, 8
	.lcomm own, 5
