; Addresses and loads fold into the instructions that use them.
; TARGETS: x86_64

; CHECK-LABEL: indexed:
; CHECK: addl 8(%rdi,%rsi,4), %e{{..}}
define i32 @indexed(ptr %p, i64 %i, i32 %x) nounwind {
  %row = getelementptr i32, ptr %p, i64 %i
  %cell = getelementptr i32, ptr %row, i64 2
  %value = load i32, ptr %cell
  %sum = add i32 %x, %value
  ret i32 %sum
}

; CHECK-LABEL: choose:
; CHECK-NOT: {{^j}}
; CHECK: cmov
define i32 @choose(i32 %a, i32 %b, i32 %c) nounwind {
  %less = icmp slt i32 %a, %b
  %chosen = select i1 %less, i32 %b, i32 %c
  ret i32 %chosen
}

; CHECK-LABEL: tenth:
; CHECK-NOT: div
define i32 @tenth(i32 %a) nounwind {
  %quotient = udiv i32 %a, 10
  ret i32 %quotient
}
