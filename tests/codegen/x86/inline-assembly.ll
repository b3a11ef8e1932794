; TARGETS: x86_64

; The text goes out as it is, also where it is not understood.
; CHECK-LABEL: passed_on:
; CHECK: .intel_syntax noprefix
; CHECK-NEXT: vpternlogd zmm0, zmm0, zmm0, 255 # edi
; CHECK-NEXT: .att_syntax
define void @passed_on(i32 %x) nounwind {
  call void asm sideeffect inteldialect "vpternlogd zmm0, zmm0, zmm0, $0 ${:comment} $1", "i,r"(i32 255, i32 %x)
  ret void
}

; A tied operand costs no copy, and an address is folded.
; CHECK-LABEL: folded:
; CHECK-NOT: lea
; CHECK: addq 8(%rsi,%rdx,8), %r
; CHECK-NOT: push
; CHECK: retq
define i64 @folded(i64 %x, ptr %p, i64 %i) nounwind {
  %row = getelementptr i64, ptr %p, i64 %i
  %q = getelementptr i64, ptr %row, i64 1
  %y = call i64 asm "addq $2, $0", "=r,0,*m"(i64 %x, ptr elementtype(i64) %q)
  ret i64 %y
}

; The statement jumps straight to its label, and falls through with no jump.
; CHECK-LABEL: direct:
; CHECK: jc .L
; CHECK-NOT: jmp
; CHECK: retq
define i32 @direct() nounwind {
  callbr void asm "jc ${0:l}", "!i"() to label %on [label %away]
on:
  ret i32 1
away:
  ret i32 2
}
