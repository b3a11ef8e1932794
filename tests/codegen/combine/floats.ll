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

; CHECK-LABEL: gathered_constants:
; CHECK: mulsd
; CHECK-NOT: mulsd
; CHECK: ret
define double @gathered_constants(double %x) nounwind {
  %first = fmul reassoc nsz double %x, 3.0
  %second = fmul reassoc nsz double %first, 5.0
  ret double %second
}

; CHECK-LABEL: ordered_constants:
; CHECK: mulsd
; CHECK: mulsd
define double @ordered_constants(double %x) nounwind {
  %first = fmul nsz double %x, 3.0
  %second = fmul reassoc nsz double %first, 5.0
  ret double %second
}

; CHECK-LABEL: least_number:
; CHECK-NEXT: minsd
; CHECK-NEXT: ret
define double @least_number(double %a, double %b) nounwind {
  %least = call nnan double @llvm.minnum.f64(double %a, double %b)
  ret double %least
}
