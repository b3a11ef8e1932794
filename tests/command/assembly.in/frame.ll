target triple = "x86_64-linux-gnu"
define void @f(i32 %x) "frame-pointer"="all" {
  call void asm "", "~{rbp}"()
  ret void
}
