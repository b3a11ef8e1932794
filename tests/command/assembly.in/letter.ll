target triple = "x86_64-linux-gnu"
define void @f(i32 %x) {
  call void asm "", "k"(i32 %x)
  ret void
}
