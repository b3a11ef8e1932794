define i32 @f(<vscale x 4 x i32> %x) {
  ret i32 0
}
