; A timer interrupts a loop of multiplications again and again, and both handlers multiply too.
; TARGETS: avr

@ticks = global i16 0
@noise = global i32 1

define void @stir() noinline {
  %old = load volatile i32, ptr @noise
  %new = mul i32 %old, 77777
  store volatile i32 %new, ptr @noise
  ret void
}

; The overflow of timer 0.
define void @__vector_18() "signal" {
  %old = load volatile i16, ptr @ticks
  %new = add i16 %old, 1
  store volatile i16 %new, ptr @ticks
  ret void
}

; The overflow of timer 2.
define avr_intrcc void @__vector_11() {
  call void @stir()
  ret void
}

; EXPECT: i16 @undisturbed() == 1
define i16 @undisturbed() {
entry:
  %quiet = call i16 @powers()
  store volatile i8 1, ptr inttoptr (i16 69 to ptr)
  store volatile i8 1, ptr inttoptr (i16 110 to ptr)
  store volatile i8 2, ptr inttoptr (i16 177 to ptr)
  store volatile i8 1, ptr inttoptr (i16 112 to ptr)
  store volatile i8 128, ptr inttoptr (i16 95 to ptr)
  %busy = call i16 @powers()
  store volatile i8 0, ptr inttoptr (i16 95 to ptr)
  %same = icmp eq i16 %quiet, %busy
  %ticks = load volatile i16, ptr @ticks
  %ticked = icmp ugt i16 %ticks, 10
  %noise = load volatile i32, ptr @noise
  %stirred = icmp ne i32 %noise, 1
  %both = and i1 %ticked, %stirred
  %all = and i1 %both, %same
  %result = zext i1 %all to i16
  ret i16 %result
}

define i16 @powers() noinline {
entry:
  br label %loop
loop:
  %count = phi i16 [ 0, %entry ], [ %next, %loop ]
  %power = phi i16 [ 1, %entry ], [ %mixed, %loop ]
  %product = mul i16 %power, 1237
  %byte = and i16 %count, 255
  %mixed = add i16 %product, %byte
  %next = add i16 %count, 1
  %again = icmp ult i16 %next, 3000
  br i1 %again, label %loop, label %done
done:
  ret i16 %mixed
}
