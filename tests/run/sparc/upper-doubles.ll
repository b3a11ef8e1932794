; A value is spilled from a register that has no singles, and comes back in one that has.
; TARGETS: sparc64

@sink = global <16 x double> zeroinitializer
declare i32 @getpid()

; EXPECT: double @first(<16 x double> splat (double 2.5), double 1.0, i1 true) == 3.5
define double @first(<16 x double> %all, double %more, i1 %choice) {
  %same = select i1 %choice, <16 x double> %all, <16 x double> %all
  store volatile double %more, ptr @sink
  %doubled = fadd <16 x double> %same, splat (double 1.0)
  call i32 @getpid()
  store volatile <16 x double> %doubled, ptr @sink
  %lane = load volatile double, ptr @sink
  ret double %lane
}
