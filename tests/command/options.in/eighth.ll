define i32 @f(i32 %x) nounwind {
  %y = udiv i32 %x, 8
  ret i32 %y
}
