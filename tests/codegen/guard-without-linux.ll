; With no system, nothing says that a thread pointer leads to the guard.
; TARGETS: x86_64
; FLAGS: -mtriple=x86_64-unknown-none

; CHECK-NOT: %fs
; CHECK: __stack_chk_guard
define void @guarded() sspreq {
  ret void
}
