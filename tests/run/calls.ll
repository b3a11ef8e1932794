; Arguments beyond the registers, narrow arguments, recursion and tail calls.

; EXPECT: i64 @spread(i8 signext -1, i64 2, i16 zeroext -1, i32 4, i64 5, i8 6, i64 7, i32 8, i16 9, i64 10) == 65553
define i64 @spread(i8 signext %a, i64 %b, i16 zeroext %c, i32 %d, i64 %e, i8 %f, i64 %g, i32 %h, i16 %i, i64 %j) {
  %a64 = sext i8 %a to i64
  %c64 = zext i16 %c to i64
  %i64 = sext i16 %i to i64
  %s = add i64 %a64, %c64
  %t = add i64 %s, %i64
  %u = add i64 %t, %j
  ret i64 %u
}

define float @tenth(float %a, float %b, float %c, float %d, float %e, float %f, float %g, float %h, float %i,
                    float %j) {
  %r = fsub float %j, %a
  ret float %r
}

; The argument lives across the call.
; EXPECT: float @floats(float 3.0) == 21.0
define float @floats(float %x) {
  %r = call float @tenth(float %x, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0,
                         float 9.0, float 10.0)
  %s = fmul float %r, %x
  ret float %s
}

; EXPECT: fastcc i32 @fibonacci(i8 15) == 610
define internal fastcc i32 @fibonacci(i8 %n) {
  %small = icmp ult i8 %n, 2
  br i1 %small, label %base, label %step
base:
  %wide = zext i8 %n to i32
  ret i32 %wide
step:
  %n1 = sub i8 %n, 1
  %n2 = sub i8 %n, 2
  %a = call fastcc i32 @fibonacci(i8 %n1)
  %b = call fastcc i32 @fibonacci(i8 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The arguments change places in a tail call.
; EXPECT: i16 @gcd(i16 1071, i16 462) == 21
define i16 @gcd(i16 %a, i16 %b) {
  %done = icmp eq i16 %b, 0
  br i1 %done, label %end, label %step
end:
  ret i16 %a
step:
  %r = urem i16 %a, %b
  %g = tail call i16 @gcd(i16 %b, i16 %r)
  ret i16 %g
}
