; TARGETS: bpfel

; The barrier that programs use to keep a bounds check where the verifier wants it.
; EXPECT: i64 @barrier(i64 40, i32 2) == 42
define i64 @barrier(i64 %a, i32 %b) {
  %x = call i64 asm sideeffect "", "=r,0"(i64 %a)
  %y = call i32 asm sideeffect "", "=w,0,~{memory}"(i32 %b)
  %wide = zext i32 %y to i64
  %sum = add i64 %x, %wide
  ret i64 %sum
}
