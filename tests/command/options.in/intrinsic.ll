target triple = "x86_64-linux-gnu"
declare void @llvm.made.up()
define void @f() {
  call void @llvm.made.up()
  ret void
}
