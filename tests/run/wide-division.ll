; A machine with no library divides 128 bits in a loop.
; EXPECT: i64 @quotient(i64 1000, i64 1001) == 18428315757951600015

define i64 @quotient(i64 %high, i64 %divisor) {
  %wide = zext i64 %high to i128
  %a = shl i128 %wide, 64
  %b = zext i64 %divisor to i128
  %q = udiv i128 %a, %b
  %low = trunc i128 %q to i64
  ret i64 %low
}
