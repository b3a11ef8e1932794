; The `va_arg` instruction, past the end of the registers of both kinds.
; EXCEPT: avr (its library has no 64-bit floats)

declare void @llvm.va_start.p0(ptr)

define double @dot(i32 %count, ...) {
entry:
  %list = alloca [4 x i64], align 8
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %more, %loop ]
  %n = va_arg ptr %list, i32
  %x = va_arg ptr %list, double
  %factor = sitofp i32 %n to double
  %term = fmul double %factor, %x
  %more = fadd double %sum, %term
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %end, label %loop
end:
  ret double %more
}

; EXPECT: double @ten() == 385.0
define double @ten() {
  %r = call double (i32, ...) @dot(i32 10, i32 1, double 1.0, i32 2, double 2.0, i32 3, double 3.0, i32 4, double 4.0,
                                   i32 5, double 5.0, i32 6, double 6.0, i32 7, double 7.0, i32 8, double 8.0,
                                   i32 9, double 9.0, i32 10, double 10.0)
  ret double %r
}
