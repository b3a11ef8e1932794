target triple = "x86_64-linux-gnu"
define void @f(i32 %x) {
  call void asm "", "{ax},{ax}"(i32 %x, i32 1)
  ret void
}
