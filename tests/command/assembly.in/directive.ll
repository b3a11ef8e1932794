target triple = "x86_64-linux-gnu"
define void @f(i32 %x) {
  call void asm ".incbin \22file\22", ""()
  ret void
}
