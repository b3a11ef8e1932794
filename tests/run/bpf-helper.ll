; Bytes in a global, a map, a stack object, a local call and a helper.
; TARGETS: bpfel
; EXPECT: i64 @entry() == 504403158265532370

@bytes = internal constant [8 x i8] c"\01\80\FF\07\00\10\C3\2A"
@counts = global [4 x i64] zeroinitializer, section ".maps", align 8

define internal i32 @mix(i32 %sum, i8 signext %byte) noinline {
  %wide = sext i8 %byte to i32
  %rotated = call i32 @llvm.fshl.i32(i32 %sum, i32 %sum, i32 5)
  %mixed = xor i32 %rotated, %wide
  %rest = urem i32 %mixed, 65521
  ret i32 %rest
}

define i64 @entry() section "socket" {
start:
  %sum = alloca i32
  store volatile i32 1, ptr %sum
  br label %loop
loop:
  %at = phi i64 [ 0, %start ], [ %next, %loop ]
  %place = getelementptr i8, ptr @bytes, i64 %at
  %byte = load i8, ptr %place
  %before = load volatile i32, ptr %sum
  %after = call i32 @mix(i32 %before, i8 signext %byte)
  store volatile i32 %after, ptr %sum
  %is_negative = icmp slt i8 %byte, 0
  %step = select i1 %is_negative, i64 -1, i64 2
  %count = load i64, ptr getelementptr (i64, ptr @counts, i64 2)
  %more = add i64 %count, %step
  store i64 %more, ptr getelementptr (i64, ptr @counts, i64 2)
  %next = add i64 %at, 1
  %is_done = icmp eq i64 %next, 8
  br i1 %is_done, label %done, label %loop
done:
  %failed = call i64 inttoptr (i64 1 to ptr)(i64 10)
  %total = add i64 %more, %failed
  %high = call i64 @llvm.bswap.i64(i64 %total)
  %low = zext i32 %after to i64
  %both = or i64 %high, %low
  ret i64 %both
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i64 @llvm.bswap.i64(i64)
