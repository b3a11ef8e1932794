; TARGETS: aarch64
; FLAGS: -pre-RA-sched=source

; The order stays as it was written.
; CHECK-LABEL: late_load:
; CHECK-NEXT: eor
; CHECK: ldr
define i64 @late_load(ptr %p, i64 %x, i64 %y) nounwind {
  %one = xor i64 %x, %y
  %two = add i64 %one, 5
  %a = load i64, ptr %p
  %three = or i64 %two, %a
  ret i64 %three
}
