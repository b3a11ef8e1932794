target triple = "x86_64-linux-gnu"
define void @f(i32 %x) {
  call void asm "", "Q,Q,Q,~{ax},~{bx}"(i32 %x, i32 1, i32 2)
  ret void
}
