; Stack objects of dynamic size and of large alignment.

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.memset.p0.i16(ptr, i8, i16, i1)

define i8 @peek(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i, ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; Outgoing arguments don't overwrite the array, and the array doesn't overwrite the fixed object.
; EXPECT: i8 @dynamic(i16 1) == 12
; EXPECT: i8 @dynamic(i16 333) == 12
define i8 @dynamic(i16 %n) {
  %fixed = alloca i8
  store volatile i8 5, ptr %fixed
  %array = alloca i8, i16 %n
  call void @llvm.memset.p0.i16(ptr %array, i8 7, i16 %n, i1 false)
  %a = call i8 @peek(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, ptr %array)
  %b = load volatile i8, ptr %fixed
  %sum = add i8 %a, %b
  ret i8 %sum
}

; Without `stackrestore` this would take 60 MB.
; EXPECT: i16 @restored(i16 2000) == 30000
define i16 @restored(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %back, %loop ]
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i8, i16 %n, align 2
  %next = add i16 %i, 1
  store volatile i16 %next, ptr %array
  %back = load volatile i16, ptr %array
  call void @llvm.stackrestore.p0(ptr %saved)
  %done = icmp eq i16 %back, 30000
  br i1 %done, label %end, label %loop
end:
  ret i16 %back
}

; EXPECT: i8 @aligned(i16 3) == 0
define i8 @aligned(i16 %n) {
  %fixed = alloca i8, align 128
  %array = alloca i8, i16 %n, align 64
  %slots = alloca [2 x ptr]
  %second = getelementptr ptr, ptr %slots, i8 1
  store volatile ptr %fixed, ptr %slots
  store volatile ptr %array, ptr %second
  %p = load volatile ptr, ptr %slots
  %q = load volatile ptr, ptr %second
  %a = ptrtoint ptr %p to i8
  %b = ptrtoint ptr %q to i8
  %a7 = and i8 %a, 127
  %b6 = and i8 %b, 63
  %both = or i8 %a7, %b6
  ret i8 %both
}

; EXPECT: i8 @large(i8 9) == 18
define i8 @large(i8 %x) {
  %low = alloca [5000 x i8]
  %high = alloca [5000 x i8]
  %end = getelementptr i8, ptr %high, i16 4999
  store volatile i8 %x, ptr %low
  store volatile i8 %x, ptr %end
  %a = load volatile i8, ptr %low
  %b = call i8 @peek(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, ptr %end)
  %sum = add i8 %a, %b
  ret i8 %sum
}
