; TARGETS: msp430

@ticks = global i16 0

; CHECK-LABEL: accumulate:
; CHECK: add 2(r13), 0(r12)
; CHECK-NEXT: ret
define void @accumulate(ptr %total, ptr %pair) nounwind {
  %second = getelementptr i16, ptr %pair, i16 1
  %old = load i16, ptr %total
  %term = load i16, ptr %second
  %new = add i16 %old, %term
  store i16 %new, ptr %total
  ret void
}

; CHECK-LABEL: tick:
; CHECK: add #1, &ticks
; CHECK-NEXT: reti
; CHECK: __interrupt_vector_9
; CHECK: .short tick
define msp430_intrcc void @tick() nounwind "interrupt"="9" {
  %old = load i16, ptr @ticks
  %new = add i16 %old, 1
  store i16 %new, ptr @ticks
  ret void
}
