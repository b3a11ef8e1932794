; The first unnamed argument is in a slot of its own, as C's `va_arg` expects without rounding.
; TARGETS: aarch64

define double @first_unnamed([8 x float] %in_registers, [1 x float] %on_stack, ...) {
  %list = alloca [4 x i64], align 8
  call void @llvm.va_start.p0(ptr %list)
  %next = load ptr, ptr %list
  %value = load double, ptr %next
  ret double %value
}

; EXPECT: double @caller() == 2.5
define double @caller() {
  %value = call double ([8 x float], [1 x float], ...)
           @first_unnamed([8 x float] zeroinitializer, [1 x float] [float 1.0], double 2.5)
  ret double %value
}
