; Only a function that needs the table of contents finds it, and only a call that may leave the module has a filler.
; TARGETS: ppc64le
; FLAGS: -relocation-model=pic

@near = dso_local global i64 0, align 8
@far = external global i64
declare void @elsewhere()

; CHECK-LABEL: leaf:
; CHECK-NOT: .localentry
; CHECK: blr
define dso_local i64 @leaf(i64 %x) nounwind {
  ret i64 %x
}

; CHECK-LABEL: both:
; CHECK-NEXT: .localentry both, 8
; CHECK-NEXT: addis 2, 12, (.TOC.-.)@ha
; CHECK-NEXT: addi 2, 2, (.TOC.+4-.)@l
; CHECK: stdu 1, -32(1)
; CHECK: near@toc@l(
; CHECK-NEXT: bl leaf
; CHECK-NOT: nop
; CHECK: far@got@l(
; CHECK: bl elsewhere
; CHECK-NEXT: nop
define void @both() nounwind {
  %x = load i64, ptr @near
  %y = call i64 @leaf(i64 %x)
  store i64 %y, ptr @far
  tail call void @elsewhere()
  ret void
}

; CHECK-LABEL: jumps:
; CHECK-NEXT: .localentry jumps, 8
; CHECK: b leaf
define i64 @jumps() nounwind {
  %y = tail call i64 @leaf(i64 1)
  ret i64 %y
}
