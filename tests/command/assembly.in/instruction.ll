target triple = "x86_64-linux-gnu"
define void @f(i32 %x) {
  call void asm "nop; frobnicate $0", "r"(i32 %x)
  ret void
}
