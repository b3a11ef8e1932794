; TARGETS: x86_64

; EXPECT: i32 @views(i32 4660) == 13330
define i32 @views(i32 %x) {
  %y = call i32 asm "xchgb ${0:b}, ${0:h}", "=Q,0"(i32 %x)
  ret i32 %y
}

; The same value is an input, and is tied to an output that changes early.
; EXPECT: i64 @early(i64 5) == 11
define i64 @early(i64 %x) {
  %y = call i64 asm "inc $0; add $2, $0", "=&r,0,r,~{flags}"(i64 %x, i64 %x)
  ret i64 %y
}

; The same, where the input and the output only name one register.
; EXPECT: i64 @early_by_name(i64 5) == 11
define i64 @early_by_name(i64 %x) {
  %y = call i64 asm "inc $0; add $1, $0", "=&{ax},r,{ax},~{flags}"(i64 %x, i64 %x)
  ret i64 %y
}

; EXPECT: i128 @product(i64 -1, i64 2) == 36893488147419103230
define i128 @product(i64 %a, i64 %b) {
  %y = call i128 asm "mulq $2", "=A,{ax},rm"(i64 %a, i64 %b)
  ret i128 %y
}

; EXPECT: i32 @flags(i32 1, i32 2) == 1
; EXPECT: i32 @flags(i32 2, i32 2) == 2
define i32 @flags(i32 %a, i32 %b) {
  %both = call { i8, i32 } asm inteldialect "cmp $2, $3", "={@ccc},={@ccz},r,r"(i32 %a, i32 %b)
  %less = extractvalue { i8, i32 } %both, 0
  %equal = extractvalue { i8, i32 } %both, 1
  %wide = zext i8 %less to i32
  %twice = shl i32 %equal, 1
  %all = or i32 %wide, %twice
  ret i32 %all
}

@pair = internal global [2 x i64] [i64 100, i64 20]
@secret = private constant i64 3

; No register is left for an address.
; EXPECT: i64 @memory(i64 4000) == 4123
define i64 @memory(i64 %x) {
  %slot = alloca i64
  store i64 %x, ptr %slot
  call void asm "movq $1, %rax; addq ${1:H}, %rax; addq $2, %rax; lock addq %rax, $0; xor %ebx, %ebx; xor %ebp, %ebp",
       "=*m,*m,*m,~{rax},~{rbx},~{rcx},~{rdx},~{rsi},~{rdi},~{rbp},~{r8},~{r9},~{r10},~{r11},~{r12},~{r13},~{r14},~{r15}"
       (ptr elementtype(i64) %slot, ptr elementtype([2 x i64]) @pair, ptr elementtype(i64) @secret)
  call void asm inteldialect "add qword ptr $0, $(1$|0$)", "=*m"(ptr elementtype(i64) %slot)
  %y = load i64, ptr %slot
  ret i64 %y
}

; EXPECT: double @stack(double 9.0, double 2.0) == 14.0
define double @stack(double %a, double %b) {
  %root = call double asm "fsqrt", "={st},0"(double %a)
  %scaled = call double asm "fscale", "={st},0,{st(1)}"(double %root, double %b)
  %sum = call double asm "fadd $2, $0", "=f,0,f"(double %scaled, double %b)
  %slot = alloca i32
  call void asm "fistpl $0", "=*m,{st},~{st}"(ptr elementtype(i32) %slot, double %sum)
  %whole = load i32, ptr %slot
  %result = sitofp i32 %whole to double
  ret double %result
}

; EXPECT: <4 x i32> @vectors(<4 x i32> <i32 1, i32 2, i32 3, i32 4>) == <i32 4, i32 3, i32 2, i32 1>
define <4 x i32> @vectors(<4 x i32> %v) {
  %w = call <4 x i32> asm "pshufd $2, $1, $0", "=x,x,i"(<4 x i32> %v, i32 27)
  ret <4 x i32> %w
}

@numbers = global [4 x i32] [i32 10, i32 11, i32 12, i32 13]
declare <4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32>, ptr, <4 x i32>, <4 x i32>, i8)

; The same vector gives the places, the mask, and what the other lanes keep.
; EXPECT: <4 x i32> @gather(<4 x i32> <i32 -1, i32 1, i32 -3, i32 -2>) == <i32 12, i32 1, i32 10, i32 11>
define <4 x i32> @gather(<4 x i32> %v) "target-features"="+avx2" {
  %w = call <4 x i32> @llvm.x86.avx2.gather.d.d(<4 x i32> %v, ptr getelementptr (i32, ptr @numbers, i64 3),
                                                <4 x i32> %v, <4 x i32> %v, i8 4)
  ret <4 x i32> %w
}

; EXPECT: i32 @thrice(i32 4) == 12
define i32 @thrice(i32 %x) {
  %y = call i32 asm "add $2, $0; add $3, $0", "=&{ax},0,{ax},r"(i32 %x, i32 %x, i32 %x)
  ret i32 %y
}

; EXPECT: i32 @loop(i32 4) == 10
define i32 @loop(i32 %n) {
  %both = call { i32, i32 } asm ".p2align 5\0A.Lagain${:uid}: add $1, $0; dec $1; jnz .Lagain${:uid}",
                                "=r,=r,0,1"(i32 0, i32 %n)
  %sum = extractvalue { i32, i32 } %both, 0
  ret i32 %sum
}

; EXPECT: i32 @jump(i32 0) == 10
; EXPECT: i32 @jump(i32 1) == 20
; EXPECT: i32 @jump(i32 2) == 30
define i32 @jump(i32 %x) {
entry:
  callbr void asm "cmp $$1, $0; jb ${1:l}; je ${2:l}", "r,!i,!i"(i32 %x) to label %end [label %below, label %equal]
below:
  br label %end
equal:
  br label %end
end:
  %y = phi i32 [ 30, %entry ], [ 10, %below ], [ 20, %equal ]
  ret i32 %y
}

; The output is in a register that it can't stay in.
; EXPECT: i32 @jump_with_output(i32 0) == 107
; EXPECT: i32 @jump_with_output(i32 5) == 12
define i32 @jump_with_output(i32 %x) {
  %y = callbr i32 asm "lea 7(${1:q}), $0; test $1, $1; jz ${2:l}", "=&{cx},r,!i"(i32 %x) to label %on [label %zero]
on:
  call void asm sideeffect "xor %ecx, %ecx", "~{cx}"()
  ret i32 %y
zero:
  call void asm sideeffect "xor %ecx, %ecx", "~{cx}"()
  %z = add i32 %y, 100
  ret i32 %z
}

module asm "triple: .cfi_startproc; push %rbx; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %rbx, 0"
module asm "mov %edi, %ebx; call twice; add %ebx, %eax; pop %rbx; .cfi_def_cfa %rsp, 8; ret; .cfi_endproc"
declare dso_local i32 @triple(i32)
@llvm.compiler.used = appending global [1 x ptr] [ptr @twice]

define internal i32 @twice(i32 %x) naked noinline nounwind {
  call void asm sideeffect "lea (%rdi,%rdi), %eax; ret", ""()
  unreachable
}

; EXPECT: i32 @calls(i32 5) == 30
define i32 @calls(i32 %x) {
  %y = call i32 @triple(i32 %x)
  %z = call i32 asm alignstack "call ${2:P}", "={ax},{di},i"(i32 %y, ptr @twice)
  ret i32 %z
}
