define i32 @factorial(i32 %n) {
  %is_small = icmp ult i32 %n, 2
  br i1 %is_small, label %done, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
done:
  ret i32 1
}

define i32 @main() {
  %result = call i32 @factorial(i32 10)
  %thrice = mul i32 %result, 3
  ret i32 %thrice
}
