; The addresses of two blocks that only trap are compared, so they must stay apart.
; EXCEPT: avr (code is in another address space)

define void @case0() {
b0:
  %b0.exit.1 = select i1 0, ptr blockaddress(@case0, %b2), ptr blockaddress(@case0, %b1)
  indirectbr ptr %b0.exit.1, [label %b2, label %b1]
b1:
  %b1.exit.1 = zext i1 0 to i8
  %b1.exit.2 = getelementptr ptr, ptr @case0.table1, i8 %b1.exit.1
  %b1.exit.3 = load ptr, ptr %b1.exit.2
  indirectbr ptr %b1.exit.3, [label %b3, label %b4]
b2:
  ret void
b3:
  ret void
b4:
  store i16 -25701, ptr @memory, align 16
  ret void
}
@case0.table1 = global [2 x ptr] [ptr blockaddress(@case0, %b4), ptr blockaddress(@case0, %b3)]

@memory = dso_local global [10 x i8] c"\9E\F1\00\01\41\FF\00\FF\8B\08", align 16
@expected = private constant [10 x i8] c"\9B\9B\00\01\41\FF\00\FF\8B\08"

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
  %done = icmp eq i16 %next, 10
  br i1 %done, label %end, label %loop
end:
  ret i32 %more
}
