; TARGETS: x86_64
; FLAGS: -mcpu=x86-64-v3

; The result is in the upper half too, so that is not cleared.
; CHECK-LABEL: in_registers:
; CHECK: vpaddd %ymm1, %ymm0, %ymm0
; CHECK-NEXT: retq
define <8 x i32> @in_registers(<8 x i32> %a, <8 x i32> %b) {
  %r = add <8 x i32> %a, %b
  ret <8 x i32> %r
}

; CHECK-LABEL: before_a_call:
; CHECK: vpslld $3, %ymm
; CHECK: vzeroupper
; CHECK-NEXT: callq
define void @before_a_call(ptr %p, ptr %function) {
  %a = load <8 x i32>, ptr %p
  %r = shl <8 x i32> %a, splat (i32 3)
  store <8 x i32> %r, ptr %p
  call void %function()
  ret void
}

; CHECK-LABEL: three_operands:
; CHECK-NOT: movaps
; CHECK: vsubsd %xmm2, %xmm1, %xmm0
; CHECK-NEXT: retq
define double @three_operands(double %unused, double %a, double %b) {
  %r = fsub double %a, %b
  ret double %r
}

; CHECK-LABEL: fused:
; CHECK: vfnmadd231ps %ymm2, %ymm1, %ymm0
define <8 x float> @fused(<8 x float> %sum, <8 x float> %a, <8 x float> %b) {
  %negated = fneg <8 x float> %a
  %r = call <8 x float> @llvm.fmuladd.v8f32(<8 x float> %negated, <8 x float> %b, <8 x float> %sum)
  ret <8 x float> %r
}

; CHECK-LABEL: masked:
; CHECK: vpcmpgtd
; CHECK-NEXT: vmaskmovps
define void @masked(ptr %p, <8 x i32> %a, <8 x i32> %b) {
  %mask = icmp sgt <8 x i32> %a, %b
  call void @llvm.masked.store.v8i32.p0(<8 x i32> %a, ptr %p, <8 x i1> %mask)
  ret void
}

; The callee may load it with an instruction that needs all of its alignment.
; CHECK-LABEL: on_the_stack:
; CHECK: andq $-32, %rsp
; CHECK: vmovups %ymm0, (%rsp)
define void @on_the_stack(ptr %function, <8 x float> %a) {
  call void (...) %function(<8 x float> %a)
  ret void
}

; CHECK-LABEL: bits:
; CHECK: blsrq
; CHECK: shrxq
define i64 @bits(i64 %a, i64 %n) {
  %below = add i64 %a, -1
  %rest = and i64 %a, %below
  %r = lshr i64 %rest, %n
  ret i64 %r
}

declare <8 x float> @llvm.fmuladd.v8f32(<8 x float>, <8 x float>, <8 x float>)
declare void @llvm.masked.store.v8i32.p0(<8 x i32>, ptr, <8 x i1>)
