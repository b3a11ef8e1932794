target triple = "x86_64-linux-gnu"

@total = external global i32
@seen = dso_local global i32 1

define i32 @count() nounwind {
  %x = load i32, ptr @total
  %bits = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %bits
}
declare i32 @llvm.ctpop.i32(i32)
