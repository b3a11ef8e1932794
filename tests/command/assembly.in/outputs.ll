target triple = "x86_64-linux-gnu"
define void @f() {
  call { i64, i64 } asm sideeffect "", "={ax},={ax}"()
  ret void
}
