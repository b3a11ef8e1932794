target triple = "x86_64-linux-gnu"
define i128 @f(ptr %p) {
  %x = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %x
}
