
@memory = dso_local global [SIZE x i8] c"BEFORE", align 16
@expected = private constant [SIZE x i8] c"AFTER"

define i32 @main() {
entry:
  call void @case0()
  br label %loop
loop:
  %at = phi i16 [ 0, %entry ], [ %next, %loop ]
  %wrong = phi i32 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr i8, ptr @memory, i16 %at
  %q = getelementptr i8, ptr @expected, i16 %at
  %got = load i8, ptr %p
  %wanted = load i8, ptr %q
  %same = icmp eq i8 %got, %wanted
  %more = select i1 %same, i32 %wrong, i32 1
  %next = add i16 %at, 1
  %done = icmp eq i16 %next, SIZE
  br i1 %done, label %end, label %loop
end:
  ret i32 %more
}
