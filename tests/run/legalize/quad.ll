; fp128, whether a register holds it or not.
; EXCEPT: avr arm mips mipsel (their run-time libraries have no routines for fp128)

; The sum keeps a bit that a double would lose.
; EXPECT: double @survives(double 1.0, double 0x39B0000000000000) == 0x39B0000000000000
define double @survives(double %large, double %small) {
  %a = fpext double %large to fp128
  %b = fpext double %small to fp128
  %sum = fadd fp128 %a, %b
  %negated = fneg fp128 %a
  %back = fadd fp128 %sum, %negated
  %r = fptrunc fp128 %back to double
  ret double %r
}

; EXPECT: <4 x i8> @compare(float 1.0, float 2.0) == <i8 1, i8 0, i8 0, i8 1>
; EXPECT: <4 x i8> @compare(float 2.0, float 2.0) == <i8 0, i8 1, i8 1, i8 1>
; EXPECT: <4 x i8> @compare(float 0x7FF8000000000000, float 2.0) == <i8 0, i8 1, i8 1, i8 0>
define <4 x i8> @compare(float %x, float %y) {
  %a = fpext float %x to fp128
  %b = fpext float %y to fp128
  %one = fcmp one fp128 %a, %b
  %ueq = fcmp ueq fp128 %a, %b
  %uge = fcmp uge fp128 %a, %b
  %ord = fcmp ord fp128 %a, %b
  %v0 = insertelement <4 x i1> poison, i1 %one, i32 0
  %v1 = insertelement <4 x i1> %v0, i1 %ueq, i32 1
  %v2 = insertelement <4 x i1> %v1, i1 %uge, i32 2
  %v3 = insertelement <4 x i1> %v2, i1 %ord, i32 3
  %r = zext <4 x i1> %v3 to <4 x i8>
  ret <4 x i8> %r
}

; EXPECT: i64 @root(i8 -9) == 3
define i64 @root(i8 %x) {
  %a = sitofp i8 %x to fp128
  %positive = call fp128 @llvm.fabs.f128(fp128 %a)
  %root = call fp128 @llvm.sqrt.f128(fp128 %positive)
  %r = fptoui fp128 %root to i64
  ret i64 %r
}

; The load leaves the upper half of a 64-bit register as the routine does not expect it.
@negative = global i32 -5

; EXPECT: double @from_memory() == -5.0
define double @from_memory() {
  %x = load volatile i32, ptr @negative
  %wide = sitofp i32 %x to fp128
  %r = fptrunc fp128 %wide to double
  ret double %r
}

declare fp128 @llvm.fabs.f128(fp128)
declare fp128 @llvm.sqrt.f128(fp128)
