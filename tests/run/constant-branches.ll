; Code behind a constant condition is left out at every level, so what it calls need not exist.

declare void @never_defined()

; EXPECT: i32 @skips(i32 0) == 1
; EXPECT: i32 @skips(i32 5) == 2
define i32 @skips(i32 %x) {
entry:
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %test, label %end
test:
  br i1 false, label %dead, label %live
dead:
  call void @never_defined()
  br i1 %is_zero, label %dead, label %end
live:
  br label %end
end:
  %result = phi i32 [ 2, %entry ], [ 3, %dead ], [ 1, %live ]
  ret i32 %result
}

; A loop with two entries, of which one is dead.
; EXPECT: i32 @enters_second(i32 3) == 12
define i32 @enters_second(i32 %x) {
entry:
  br i1 false, label %first, label %second
first:
  %a = phi i32 [ 100, %entry ], [ %b, %second ]
  %double = shl i32 %a, 1
  br label %second
second:
  %b = phi i32 [ %x, %entry ], [ %double, %first ]
  %is_small = icmp ult i32 %b, 10
  br i1 %is_small, label %first, label %end
end:
  ret i32 %b
}

; EXPECT: i32 @enters_second_if_true(i32 3) == 12
define i32 @enters_second_if_true(i32 %x) {
entry:
  br i1 true, label %second, label %first
first:
  %a = phi i32 [ 100, %entry ], [ %b, %second ]
  %double = shl i32 %a, 1
  br label %second
second:
  %b = phi i32 [ %x, %entry ], [ %double, %first ]
  %is_small = icmp ult i32 %b, 10
  br i1 %is_small, label %first, label %end
end:
  ret i32 %b
}
