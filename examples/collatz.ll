; A whole program. It names no target, so by default it is compiled for this machine.

@format = private constant [19 x i8] c"27 takes %d steps\0A\00"

declare i32 @printf(ptr, ...)

define internal i32 @steps(i32 %start) {
entry:
  br label %loop
loop:
  %n = phi i32 [ %start, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %is_odd = trunc i32 %n to i1
  %half = lshr i32 %n, 1
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  %next = select i1 %is_odd, i32 %up, i32 %half
  %more = add i32 %count, 1
  %done = icmp eq i32 %next, 1
  br i1 %done, label %end, label %loop
end:
  ret i32 %more
}

define i32 @main() {
  %count = call i32 @steps(i32 27)
  call i32 (ptr, ...) @printf(ptr @format, i32 %count)
  ret i32 0
}
