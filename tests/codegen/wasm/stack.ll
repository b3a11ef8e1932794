; TARGETS: wasm32

; CHECK-LABEL: expression:
; CHECK-NOT: .local
; CHECK: local.get 0
; CHECK-NEXT: i32.load 8
; CHECK-NEXT: local.get 1
; CHECK-NEXT: i32.mul
; CHECK-NEXT: end_function
define i32 @expression(ptr %p, i32 %x) {
  %field = getelementptr inbounds i32, ptr %p, i32 2
  %value = load i32, ptr %field
  %product = mul i32 %value, %x
  ret i32 %product
}

; The load must not wait for its use, and its value takes over the parameter's variable.
; CHECK-LABEL: ordered:
; CHECK-NOT: .local
; CHECK: i32.load 0
; CHECK-NEXT: local.set 0
; CHECK-NEXT: call other
define i32 @ordered(ptr %p) {
  %value = load i32, ptr %p
  call void @other()
  ret i32 %value
}

declare void @other()
