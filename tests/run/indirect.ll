; A threaded interpreter, and a call through a table.
; EXCEPT: avr (code is in another address space)

@handlers = internal constant [3 x ptr] [ptr blockaddress(@interpret, %add), ptr blockaddress(@interpret, %double),
                                         ptr blockaddress(@interpret, %stop)]
@program = constant [6 x i8] c"\00\01\01\00\01\02"
@functions = global [2 x ptr] [ptr null, ptr @interpret]

; EXPECT: i32 @interpret(ptr @program) == 10
define i32 @interpret(ptr %start) {
entry:
  br label %dispatch
dispatch:
  %at = phi ptr [ %start, %entry ], [ %next, %add ], [ %next, %double ]
  %value = phi i32 [ 0, %entry ], [ %more, %add ], [ %twice, %double ]
  %code = load i8, ptr %at
  %next = getelementptr i8, ptr %at, i8 1
  %slot = getelementptr ptr, ptr @handlers, i8 %code
  %handler = load ptr, ptr %slot
  indirectbr ptr %handler, [label %add, label %double, label %stop]
add:
  %more = add i32 %value, 1
  br label %dispatch
double:
  %twice = shl i32 %value, 1
  br label %dispatch
stop:
  ret i32 %value
}

; The edges can't be split, yet each phi needs its own value.
; EXPECT: i32 @phis(i1 true, i32 3) == 4
; EXPECT: i32 @phis(i1 false, i32 3) == 3
define i32 @phis(i1 %c, i32 %x) {
entry:
  %to = select i1 %c, ptr blockaddress(@phis, %first), ptr blockaddress(@phis, %second)
  indirectbr ptr %to, [label %first, label %second]
first:
  %y = add i32 %x, 1
  indirectbr ptr blockaddress(@phis, %second), [label %second]
second:
  %r = phi i32 [ %x, %entry ], [ %y, %first ]
  ret i32 %r
}

; EXPECT: i32 @through_table(i8 1) == 10
define i32 @through_table(i8 %i) {
  %slot = getelementptr ptr, ptr @functions, i8 %i
  %f = load ptr, ptr %slot
  %r = tail call i32 %f(ptr @program)
  ret i32 %r
}
