; TARGETS: msp430

; A complex number is not split between registers and the stack.
; CHECK-LABEL: complex:
; CHECK: mov 2(r1), r12
define float @complex(i16 %a, { float, float } %z) nounwind {
  %real = extractvalue { float, float } %z, 0
  ret float %real
}

; A struct on the stack does not keep a later value from straddling.
; CHECK-LABEL: straddles:
; CHECK: mov r15, r12
define i32 @straddles(i16 %a, ptr byval({ i16 }) align 2 %s, i32 %b, i32 %c) nounwind {
  ret i32 %c
}
