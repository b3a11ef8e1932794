; An empty struct takes no slot, so the argument after it is in r3.
; TARGETS: ppc64le

declare void @callee(ptr byval({}) align 8, i64)

; CHECK-LABEL: caller:
; CHECK: li 3, 7
define void @caller(ptr %empty) nounwind {
  call void @callee(ptr byval({}) align 8 %empty, i64 7)
  ret void
}
