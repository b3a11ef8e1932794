target triple = "x86_64-linux-gnu"

define i32 @folds(ptr %p, i32 %x) {
  %value = load i32, ptr %p
  %sum = add i32 %x, %value
  ret i32 %sum
}

define i32 @used_twice(ptr %p, ptr %q, i32 %x) {
  %value = load i32, ptr %p
  %sum = add i32 %x, %value
  store i32 %value, ptr %q
  ret i32 %sum
}

define i32 @written_between(ptr %p, ptr %q, i32 %x) {
  %value = load i32, ptr %p
  store volatile i32 0, ptr %q
  %sum = add i32 %x, %value
  ret i32 %sum
}

define i32 @times_three(i32 %x) {
  %product = mul i32 %x, 3
  ret i32 %product
}

define i32 @and_not(i32 %x, i32 %y) {
  %inverse = xor i32 %x, -1
  %both = and i32 %inverse, %y
  ret i32 %both
}
