; TARGETS: avr

; CHECK-LABEL: toggle:
; CHECK: in r{{[0-9]+}}, 5
; CHECK: out 5, r
define void @toggle() {
  %old = load volatile i8, ptr inttoptr (i16 37 to ptr)
  %new = xor i8 %old, -1
  store volatile i8 %new, ptr inttoptr (i16 37 to ptr)
  ret void
}

; CHECK-LABEL: long_sum:
; CHECK-NEXT: add r22, r18
; CHECK-NEXT: adc r23, r19
; CHECK-NEXT: adc r24, r20
; CHECK-NEXT: adc r25, r21
; CHECK-NEXT: ret
define i32 @long_sum(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: quick:
; CHECK-NOT: br
; CHECK: ret
define i16 @quick(i16 %a) {
  %shifted = ashr i16 %a, 5
  ret i16 %shifted
}

; CHECK-LABEL: small:
; CHECK: brpl
define i16 @small(i16 %a) optsize {
  %shifted = ashr i16 %a, 5
  ret i16 %shifted
}

; An array takes the registers of the integer that has its bytes.
; CHECK-LABEL: first_of_array:
; CHECK-NEXT: movw r24, r18
; CHECK-NEXT: ret
define i16 @first_of_array([4 x i16] %array) {
  %first = extractvalue [4 x i16] %array, 0
  ret i16 %first
}

; An aggregate of an odd size takes just its bytes on the stack.
; CHECK-LABEL: after_odd_size:
; CHECK: ldd r24, Y+24
define i8 @after_odd_size([19 x i8] %array, i8 %next) {
  ret i8 %next
}
