; TARGETS: x86_64

declare void @callee()

; CHECK-LABEL: distrusts:
; CHECK: andq $-16, %rsp
; CHECK: call
define void @distrusts() "stackrealign" {
  call void @callee()
  ret void
}

; CHECK-LABEL: asks_for_more:
; CHECK: andq $-64, %rsp
; CHECK: call
define void @asks_for_more() alignstack(64) {
  call void @callee()
  ret void
}
