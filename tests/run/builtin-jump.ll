; TARGETS: x86_64
; EXPECT: i64 @comes_back(i64 20) == 41

@buffer = global [5 x ptr] zeroinitializer

define void @jumps() {
  call void @llvm.eh.sjlj.longjmp(ptr @buffer)
  unreachable
}

define i64 @comes_back(i64 %x) {
  %twice = add i64 %x, %x
  %frame = call ptr @llvm.frameaddress(i32 0)
  store ptr %frame, ptr @buffer
  %stack = call ptr @llvm.stacksave()
  store ptr %stack, ptr getelementptr (ptr, ptr @buffer, i32 2)
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  %is_first = icmp eq i32 %again, 0
  br i1 %is_first, label %first, label %second
first:
  call void @jumps()
  ret i64 0
second:
  %wide = zext i32 %again to i64
  %sum = add i64 %twice, %wide
  ret i64 %sum
}
