; TARGETS: riscv32
; FLAGS: -mattr=+m

; CHECK-LABEL: quotient_of_words:
; CHECK-NOT: __udivdi3
; CHECK: divu
define i64 @quotient_of_words(i32 %a, i64 %b) nounwind {
  %x = zext i32 %a to i64
  %y = lshr i64 %b, 32
  %quotient = udiv i64 %x, %y
  ret i64 %quotient
}

; CHECK-LABEL: quotient_of_33_bits:
; CHECK: __udivdi3
define i64 @quotient_of_33_bits(i32 %a, i64 %b) nounwind {
  %x = zext i32 %a to i64
  %y = lshr i64 %b, 31
  %quotient = udiv i64 %x, %y
  ret i64 %quotient
}

; CHECK-LABEL: comparison_of_words:
; CHECK-NEXT: slt a0, a0, a1
; CHECK-NEXT: {{ret|jr ra}}
define i1 @comparison_of_words(i32 %a, i32 %b) nounwind {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %is_less = icmp slt i64 %x, %y
  ret i1 %is_less
}

; CHECK-LABEL: bytes_stay_apart_if_unaligned:
; CHECK: sb
; CHECK: sb
define void @bytes_stay_apart_if_unaligned(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i32 1
  store i8 1, ptr %p, align 1
  store i8 2, ptr %p1, align 1
  ret void
}
