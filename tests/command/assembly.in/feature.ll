target triple = "x86_64-linux-gnu"
declare i32 @llvm.x86.bmi.pdep.32(i32, i32)
define i32 @f(i32 %x) {
  %y = call i32 @llvm.x86.bmi.pdep.32(i32 %x, i32 %x)
  ret i32 %y
}
