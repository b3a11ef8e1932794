; TARGETS: wasm32

declare void @callee(i32, ...)

; `va_arg` looks for a vector at a multiple of its size.
; CHECK: i64.store 16
define void @caller(<4 x i32> %v) {
  call void (i32, ...) @callee(i32 0, i32 1, <4 x i32> %v)
  ret void
}
