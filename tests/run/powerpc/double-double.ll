; `ppc_fp128` keeps what a double would lose, in arithmetic, in comparisons and in calls.
; TARGETS: ppc64le

declare ppc_fp128 @llvm.fabs.ppcf128(ppc_fp128)
declare ppc_fp128 @llvm.copysign.ppcf128(ppc_fp128, ppc_fp128)
declare ppc_fp128 @llvm.sqrt.ppcf128(ppc_fp128)
declare i1 @llvm.is.fpclass.ppcf128(ppc_fp128, i32)

define ppc_fp128 @sum(double %a, double %b) {
  %x = fpext double %a to ppc_fp128
  %y = fpext double %b to ppc_fp128
  %sum = fadd ppc_fp128 %x, %y
  ret ppc_fp128 %sum
}

; EXPECT: double @survives(double 0x39B0000000000000) == 0x39B0000000000000
define double @survives(double %small) {
  %sum = call ppc_fp128 @sum(double 1.0, double %small)
  %rest = fsub ppc_fp128 %sum, 0xM3FF00000000000000000000000000000
  %rounded = fptrunc ppc_fp128 %rest to double
  ret double %rounded
}

; EXPECT: i1 @is_less(double 1.0, double -1.0e-30, double 1.0, double 1.0e-30) == true
; EXPECT: i1 @is_less(double 1.0, double 1.0e-30, double 1.0, double 1.0e-30) == false
; EXPECT: i1 @is_less(double 1.0, double 1.0e-30, double 2.0, double -1.0e-30) == true
; EXPECT: i1 @is_less(double 0x7FF8000000000000, double 0.0, double 2.0, double 0.0) == false
define i1 @is_less(double %a, double %b, double %c, double %d) {
  %x = call ppc_fp128 @sum(double %a, double %b)
  %y = call ppc_fp128 @sum(double %c, double %d)
  %less = fcmp olt ppc_fp128 %x, %y
  ret i1 %less
}

; Both halves change their sign.
; EXPECT: i64 @magnitude(i64 -4611686018427387905) == 4611686018427387905
; EXPECT: i64 @magnitude(i64 4611686018427387903) == 4611686018427387903
define i64 @magnitude(i64 %n) {
  %x = sitofp i64 %n to ppc_fp128
  %absolute = call ppc_fp128 @llvm.fabs.ppcf128(ppc_fp128 %x)
  %negative = fneg ppc_fp128 %absolute
  %positive = call ppc_fp128 @llvm.copysign.ppcf128(ppc_fp128 %negative, ppc_fp128 %absolute)
  %whole = fptosi ppc_fp128 %positive to i64
  ret i64 %whole
}

; EXPECT: i32 @root(i32 4294836225) == 65535
define i32 @root(i32 %n) {
  %x = uitofp i32 %n to ppc_fp128
  %root = call ppc_fp128 @llvm.sqrt.ppcf128(ppc_fp128 %x)
  %whole = fptoui ppc_fp128 %root to i32
  ret i32 %whole
}

; EXPECT: i1 @is_infinite(double 0xFFF0000000000000) == true
; EXPECT: i1 @is_infinite(double 1.0) == false
define i1 @is_infinite(double %a) {
  %x = fpext double %a to ppc_fp128
  %is = call i1 @llvm.is.fpclass.ppcf128(ppc_fp128 %x, i32 516)
  ret i1 %is
}

; The last argument has one half in a register and the other in memory.
define ppc_fp128 @last([12 x double] %others, ppc_fp128 %x) noinline {
  ret ppc_fp128 %x
}

; EXPECT: i64 @straddles(i64 4611686018427387905) == 4611686018427387905
define i64 @straddles(i64 %n) {
  %x = uitofp i64 %n to ppc_fp128
  %same = call ppc_fp128 @last([12 x double] zeroinitializer, ppc_fp128 %x)
  %whole = fptoui ppc_fp128 %same to i64
  ret i64 %whole
}
