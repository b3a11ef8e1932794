; EXCEPT: avr (it has one convention)
; EXPECT: i32 @keeps(i32 5) == 171

@sink = global i32 0
@text = constant [12 x i8] c"%d %g %d %s\00"
@end = constant [4 x i8] c"end\00"
declare i32 @sprintf(ptr, ptr, ...)

define i32 @scrambles() {
  %buffer = alloca [32 x i8]
  %length = call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr @text, i32 1, double 2.0, i32 3, ptr @end)
  ret i32 %length
}

define preserve_mostcc i32 @most(i32 %x) {
  %length = call i32 @scrambles()
  %sum = add i32 %length, %x
  ret i32 %sum
}

define coldcc double @cold(double %x) {
  call i32 @scrambles()
  %twice = fadd double %x, %x
  ret double %twice
}

define i32 @keeps(i32 %x) {
  store volatile i32 %x, ptr @sink
  %v0 = load volatile i32, ptr @sink
  %v1 = load volatile i32, ptr @sink
  %v2 = load volatile i32, ptr @sink
  %v3 = load volatile i32, ptr @sink
  %v4 = load volatile i32, ptr @sink
  %v5 = load volatile i32, ptr @sink
  %v6 = load volatile i32, ptr @sink
  %v7 = load volatile i32, ptr @sink
  %v8 = load volatile i32, ptr @sink
  %v9 = load volatile i32, ptr @sink
  %most = call preserve_mostcc i32 @most(i32 100)
  %cold = call coldcc double @cold(double 6.0)
  %whole = fptosi double %cold to i32
  %s = add i32 %most, %whole
  %s0 = add i32 %s, %v0
  %s1 = add i32 %s0, %v1
  %s2 = add i32 %s1, %v2
  %s3 = add i32 %s2, %v3
  %s4 = add i32 %s3, %v4
  %s5 = add i32 %s4, %v5
  %s6 = add i32 %s5, %v6
  %s7 = add i32 %s6, %v7
  %s8 = add i32 %s7, %v8
  %s9 = add i32 %s8, %v9
  ret i32 %s9
}
