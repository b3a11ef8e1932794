; TARGETS: hexagon

; CHECK-LABEL: packed:
; CHECK: {
; CHECK-NEXT: p0.new) jump
; CHECK-NEXT: p0 = cmp.
; CHECK: }
; CHECK: ##305419896
define i32 @packed(i32 %a, i32 %b) nounwind {
  %is_less = icmp slt i32 %a, %b
  br i1 %is_less, label %less, label %other
less:
  %sum = add i32 %a, 305419896
  ret i32 %sum
other:
  ret i32 %b
}
