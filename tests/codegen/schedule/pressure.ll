; TARGETS: aarch64
; FLAGS: -pre-RA-sched=list-burr

; Each value is loaded just before its use, but not past the store.
; CHECK-LABEL: sum:
; CHECK: ldr {{.*}}48]
; CHECK: str
; CHECK: ldr {{.*}}16]
; CHECK: eor
; CHECK: ldr {{.*}}32]
; CHECK: eor
define i64 @sum(ptr %p, ptr %q, i64 %x) nounwind {
  %pa = getelementptr i64, ptr %p, i64 2
  %pb = getelementptr i64, ptr %p, i64 4
  %pc = getelementptr i64, ptr %p, i64 6
  %c = load i64, ptr %pc
  store i64 0, ptr %q
  %a = load i64, ptr %pa
  %b = load i64, ptr %pb
  %one = xor i64 %x, %a
  %two = xor i64 %one, %b
  %three = xor i64 %two, %c
  ret i64 %three
}
