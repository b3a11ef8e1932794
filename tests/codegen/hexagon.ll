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

; CHECK-LABEL: below:
; CHECK: p0 = cmp.gt(r0,#4)
define i1 @below(i32 %a) nounwind {
  %is_less = icmp slt i32 %a, 5
  ret i1 %is_less
}

; CHECK-LABEL: turned:
; CHECK: r0 = rol(r0,#27)
define i32 @turned(i32 %a) nounwind {
  %turned = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 5)
  ret i32 %turned
}
