; TARGETS: hexagon

; CHECK-LABEL: bytes:
; CHECK-NOT: memb
; CHECK: memw(r0+#0) = r1
define void @bytes(ptr %p, <4 x i8> %v) nounwind {
  %bits = bitcast <4 x i8> %v to i32
  store i32 %bits, ptr %p
  ret void
}

; CHECK-LABEL: floats:
; CHECK: memw(r0+#0) = r2
define void @floats(ptr %p, <2 x float> %v) nounwind {
  %first = extractelement <2 x float> %v, i32 0
  store float %first, ptr %p
  ret void
}

; A small struct takes eight bytes.
; CHECK-LABEL: after_struct:
; CHECK: memw(r29+#8)
define i32 @after_struct(i64 %a, i64 %b, i64 %c, ptr byval({ i16, i16 }) align 2 %s, i32 %x) nounwind {
  ret i32 %x
}
