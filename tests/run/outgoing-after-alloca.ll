; The place of stack arguments moves with each dynamic allocation, so its address is neither reused nor hoisted.

%big = type [40 x i32]
@source = global %big zeroinitializer

define i32 @first(ptr byval(%big) %a, ptr byval(%big) %b) {
  %v = load i32, ptr %b
  ret i32 %v
}

; EXPECT: i32 @in_loop(i16 48) == 6
define i32 @in_loop(i16 %size) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  store i32 %i, ptr @source
  %v = call i32 @first(ptr byval(%big) @source, ptr byval(%big) @source)
  %object = alloca i8, i16 %size
  store volatile i8 0, ptr %object
  %more = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, 3
  br i1 %done, label %end, label %loop
end:
  ret i32 %more
}

; EXPECT: i32 @in_turn(i16 48) == 12
define i32 @in_turn(i16 %size) {
  store i32 5, ptr @source
  %a = call i32 @first(ptr byval(%big) @source, ptr byval(%big) @source)
  %object = alloca i8, i16 %size
  store volatile i8 0, ptr %object
  store i32 7, ptr @source
  %b = call i32 @first(ptr byval(%big) @source, ptr byval(%big) @source)
  %sum = add i32 %a, %b
  ret i32 %sum
}
