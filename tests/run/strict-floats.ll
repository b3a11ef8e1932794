; TARGETS: x86_64 aarch64 arm ppc64le s390x sparc64 riscv64 riscv32
; EXPECT: i64 @last_bit() == 1
; EXPECT: double @zero_rounded_down(i64 0) == 0.0
; EXPECT: i32 @signals(double 0x7FF8000000000000) == 1
; EXPECT: i32 @signals(double 0.5) == 4

declare void @round_up()
declare void @round_down()
declare void @round_nearest()
declare i32 @take_invalid()

define i64 @last_bit() strictfp {
  call void @round_up() strictfp
  %up = call double @llvm.experimental.constrained.fdiv(double 1.0, double 3.0, metadata !"round.dynamic",
                                                        metadata !"fpexcept.strict") strictfp
  call void @round_down() strictfp
  %down = call double @llvm.experimental.constrained.fdiv(double 1.0, double 3.0, metadata !"round.dynamic",
                                                          metadata !"fpexcept.strict") strictfp
  call void @round_nearest() strictfp
  %a = bitcast double %up to i64
  %b = bitcast double %down to i64
  %difference = sub i64 %a, %b
  ret i64 %difference
}

define double @zero_rounded_down(i64 %x) strictfp {
  call void @round_down() strictfp
  %y = call double @llvm.experimental.constrained.uitofp(i64 %x, metadata !"round.dynamic",
                                                         metadata !"fpexcept.strict") strictfp
  %z = call double @llvm.experimental.constrained.sqrt(double %y, metadata !"round.dynamic",
                                                       metadata !"fpexcept.strict") strictfp
  call void @round_nearest() strictfp
  ret double %z
}

; Bit 0: the signalling comparison raised. Bit 1: the quiet one did. Bit 2: its result.
define i32 @signals(double %x) strictfp {
  call i32 @take_invalid() strictfp
  call i1 @llvm.experimental.constrained.fcmps(double %x, double 1.0, metadata !"oeq",
                                               metadata !"fpexcept.strict") strictfp
  %first = call i32 @take_invalid() strictfp
  %less = call i1 @llvm.experimental.constrained.fcmp(double %x, double 1.0, metadata !"olt",
                                                      metadata !"fpexcept.strict") strictfp
  %second = call i32 @take_invalid() strictfp
  %two = shl i32 %second, 1
  %four = select i1 %less, i32 4, i32 0
  %low = or i32 %first, %two
  %all = or i32 %low, %four
  ret i32 %all
}
