	.section	.text,"ax",@progbits
	.p2align	4
	.globl	count
	.type	count,@function
count:
	movq	total@GOTPCREL(%rip), %rax
	movl	(%rax), %eax
	movl	%eax, %ecx
	shrl	%ecx
	andl	$1431655765, %eax
	andl	$1431655765, %ecx
	addl	%ecx, %eax
	movl	%eax, %ecx
	shrl	$2, %ecx
	andl	$858993459, %eax
	andl	$858993459, %ecx
	addl	%ecx, %eax
	movl	%eax, %ecx
	shrl	$4, %ecx
	andl	$252645135, %eax
	andl	$252645135, %ecx
	addl	%ecx, %eax
	imull	$16843009, %eax, %eax
	shrl	$24, %eax
	retq
	.size	count, .-count

	.section	.data,"aw",@progbits
	.p2align	2
	.globl	seen
	.type	seen,@object
seen:
	.ascii	"\001\000\000\000"
	.size	seen, .-seen

	.section	".note.GNU-stack","",@progbits
