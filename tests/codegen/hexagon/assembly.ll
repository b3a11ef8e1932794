; TARGETS: hexagon

; A statement shares no packet with what gives its inputs or takes its output.
; CHECK: r{{[0-9]+}} = memw(r{{[0-9]+}}+#0)
; CHECK-NOT: }
; CHECK: r{{[0-9]+:[0-9]+}} = mpyu(r{{[0-9]+}},r{{[0-9]+}})
define i64 @product(i32 %a, i32 %b, ptr %p) {
  %sum = add i32 %a, 1
  %other = xor i32 %b, 5
  %loaded = call i32 asm "$0 = memw($1)", "=r,*m"(ptr elementtype(i32) %p)
  %product = call i64 asm "$0 = mpyu($1,$2)", "=r,r,r"(i32 %sum, i32 %loaded)
  %wide = zext i32 %other to i64
  %all = add i64 %product, %wide
  ret i64 %all
}
