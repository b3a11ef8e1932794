; Objects, stack arguments and spills that lie beyond the reach of a load's own offset.

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

define void @fill(ptr %p, i32 %bytes, i8 %byte) noinline {
  call void @llvm.memset.p0.i32(ptr %p, i8 %byte, i32 %bytes, i1 false)
  ret void
}

; EXPECT: i32 @far(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10) == 84215100
define i32 @far(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, i32 %j) {
  %one = alloca [4500 x i8], align 4
  %two = alloca [4600 x i8], align 4
  call void @fill(ptr %one, i32 4500, i8 2)
  call void @fill(ptr %two, i32 4600, i8 3)
  %end1 = getelementptr i8, ptr %one, i32 4496
  %end2 = getelementptr i8, ptr %two, i32 4593
  %x = load i32, ptr %end1
  %y = load i32, ptr %end2, align 1
  %less = icmp slt i32 %a, %j
  %chosen = select i1 %less, i32 %x, i32 %y
  %s0 = add i32 %chosen, %y
  %s1 = add i32 %s0, %a
  %s2 = add i32 %s1, %b
  %s3 = add i32 %s2, %c
  %s4 = add i32 %s3, %d
  %s5 = add i32 %s4, %e
  %s6 = add i32 %s5, %f
  %s7 = add i32 %s6, %g
  %s8 = add i32 %s7, %h
  %s9 = add i32 %s8, %i
  %sum = add i32 %s9, %j
  ret i32 %sum
}

; EXPECT: i8 @realigned(i32 70) == 9
define i8 @realigned(i32 %bytes) {
  %big = alloca [5000 x i8], align 256
  %more = alloca i8, i32 %bytes
  call void @fill(ptr %big, i32 5000, i8 4)
  call void @fill(ptr %more, i32 %bytes, i8 5)
  %end = getelementptr i8, ptr %big, i32 4999
  %x = load i8, ptr %end
  %y = load i8, ptr %more
  %misalignment = ptrtoint ptr %big to i8
  %sum = add i8 %x, %y
  %all = add i8 %sum, %misalignment
  ret i8 %all
}
