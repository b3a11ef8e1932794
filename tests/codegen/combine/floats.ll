; TARGETS: x86_64
; FLAGS: -mattr=+fma

; CHECK-LABEL: constants:
; CHECK-NEXT: movl $7, %eax
define i32 @constants() nounwind {
  %product = fmul double 2.5, 3.0
  %whole = fptosi double %product to i32
  ret i32 %whole
}

; CHECK-LABEL: contracted:
; CHECK: vfmadd
define double @contracted(double %a, double %b, double %c) nounwind {
  %product = fmul contract double %a, %b
  %sum = fadd contract double %c, %product
  ret double %sum
}

; CHECK-LABEL: strict_product:
; CHECK-NOT: vfmadd
; CHECK: ret
define double @strict_product(double %a, double %b, double %c) nounwind {
  %product = fmul double %a, %b
  %sum = fadd contract double %c, %product
  ret double %sum
}

; CHECK-LABEL: exact_reciprocal:
; CHECK: mulsd
define double @exact_reciprocal(double %x) nounwind {
  %quotient = fdiv double %x, 8.0
  ret double %quotient
}

; CHECK-LABEL: allowed_reciprocal:
; CHECK: mulsd
define double @allowed_reciprocal(double %x) nounwind {
  %quotient = fdiv arcp double %x, 3.0
  ret double %quotient
}

; CHECK-LABEL: inexact_reciprocal:
; CHECK: divsd
define double @inexact_reciprocal(double %x) nounwind {
  %quotient = fdiv double %x, 3.0
  ret double %quotient
}

; CHECK-LABEL: signed_zero:
; CHECK: addsd
define double @signed_zero(double %x) nounwind {
  %sum = fadd double %x, 0.0
  ret double %sum
}
