; TARGETS: aarch64
; FLAGS: -pre-RA-sched=list-hybrid

; Other work fills the wait for the load.
; CHECK-LABEL: late_load:
; CHECK-NEXT: ldr
; CHECK-NEXT: eor
define i64 @late_load(ptr %p, i64 %x, i64 %y) nounwind {
  %one = xor i64 %x, %y
  %two = add i64 %one, 5
  %a = load i64, ptr %p
  %three = or i64 %two, %a
  ret i64 %three
}
