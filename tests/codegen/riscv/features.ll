; Each function's attributes choose its instructions, and the module says what it needs in all.
; TARGETS: riscv64
; FLAGS: -mattr=-c

; CHECK: .attribute 5, "rv64i2p1_m2p0_a2p1_f2p2_d2p2_zicsr2p0_zmmul1p0_zba1p0_zbb1p0"

; CHECK-LABEL: plain:
; CHECK: .option norvc
; CHECK-NOT: {{c\.|sh2add}}
; CHECK: slli
define ptr @plain(ptr %p, i64 %i) nounwind {
  %cell = getelementptr i32, ptr %p, i64 %i
  ret ptr %cell
}

; CHECK-LABEL: with_zba:
; CHECK: sh2add a0, a1, a0
define ptr @with_zba(ptr %p, i64 %i) nounwind "target-features"="+zba" {
  %cell = getelementptr i32, ptr %p, i64 %i
  ret ptr %cell
}

; CHECK-LABEL: with_zbb:
; CHECK-NOT: addiw
; CHECK: max a0, a0, a1
define signext i32 @with_zbb(i32 signext %a, i32 signext %b) nounwind "target-features"="+zbb" {
  %most = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %most
}
