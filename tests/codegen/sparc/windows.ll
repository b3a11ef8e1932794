; TARGETS: sparc64

; CHECK-LABEL: leaf:
; CHECK-NEXT: retl
; CHECK-NEXT: add %o0, %o1, %o0
define i64 @leaf(i64 %a, i64 %b) nounwind {
  %sum = add i64 %a, %b
  ret i64 %sum
}

; CHECK-LABEL: caller:
; CHECK: save %sp, -176, %sp
; CHECK: .cfi_window_save
; CHECK: call leaf
; CHECK-NEXT: mov
; CHECK: ret
; CHECK-NEXT: restore
define i64 @caller(i64 %a) {
  %sum = call i64 @leaf(i64 %a, i64 3)
  %more = xor i64 %sum, %a
  ret i64 %more
}

; CHECK-LABEL: halves:
; CHECK-NOT: {{ld\s}}
; CHECK: lduh
; CHECK: lduh
define i32 @halves(ptr %p) nounwind {
  %x = load i32, ptr %p, align 2
  ret i32 %x
}
