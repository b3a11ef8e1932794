; TARGETS: arm

; EXPECT: i32 @larger(i32 3, i32 9) == 25
; EXPECT: i32 @larger(i32 20, i32 9) == 36
define i32 @larger(i32 %a, i32 %b) {
  %result = call i32 asm "cmp $1, $2\0Amovge $0, $1\0Amovlt $0, $2\0Aadd $0, $3", "=&r,r,r,I,~{cc}"(i32 %a, i32 %b, i32 16)
  ret i32 %result
}

; EXPECT: i64 @product(i32 -1, i32 2) == 8589934590
define i64 @product(i32 %a, i32 %b) {
  %result = call i64 asm "umull ${0:Q}, ${0:R}, $1, $2", "=&r,r,r"(i32 %a, i32 %b)
  ret i64 %result
}

; EXPECT: double @widened_root(float 6.25) == 2.5
define double @widened_root(float %x) {
  %result = call double asm "vcvt.f64.f32 ${0:P}, $1\0Avsqrt.f64 ${0:P}, ${0:P}", "=w,t"(float %x)
  ret double %result
}

; EXPECT: i32 @through_memory(i32 5) == 305419901
define i32 @through_memory(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %result = call i32 asm "ldr lr, =0x12345678\0Aldr $0, $1\0Aadd $0, lr", "=r,*m,~{lr}"(ptr elementtype(i32) %slot)
  ret i32 %result
}

; EXPECT: double @beside_a_clobbered_vector(double 1.0, double 2.5) == 2.5
define double @beside_a_clobbered_vector(double %x, double %y) {
  call void asm sideeffect "vsub.f64 d1, d1, d1", "~{q0}"()
  ret double %y
}
