; QEMU 7.2 never lets `stqcx.` succeed, so only an exchange that fails can be run.
; TARGETS: ppc64le

@wide = global i128 36893488147419103233, align 16

; EXPECT: i128 @finds(i128 1) == 36893488147419103233
; EXPECT: i128 @finds(i128 36893488147419103232) == 36893488147419103233
; EXPECT: i128 @finds(i128 18446744073709551618) == 36893488147419103233
define i128 @finds(i128 %expected) {
  %outcome = cmpxchg ptr @wide, i128 %expected, i128 7 seq_cst seq_cst, align 16
  %old = extractvalue { i128, i1 } %outcome, 0
  ret i128 %old
}
