; A value is spilled from a register that has no singles, and comes back in one that has.
; TARGETS: sparc64

@sink = global <16 x double> zeroinitializer
@number = global i8 0
declare i32 @getpid()

; EXPECT: double @first(<16 x double> splat (double 2.5), double 1.0, i1 true) == 2.5
define double @first(<16 x double> %all, double %more, i1 %choice) {
  %same = select i1 %choice, <16 x double> %all, <16 x double> %all
  %small = call i8 @llvm.fptosi.sat.i8.f64(double %more)
  store volatile i8 %small, ptr @number
  call i32 @getpid()
  store volatile <16 x double> %same, ptr @sink
  %lane = load volatile double, ptr @sink
  ret double %lane
}
