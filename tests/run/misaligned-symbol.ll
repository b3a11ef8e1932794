; An access that is never executed may claim any alignment, and the program must still link.

@bytes = dso_local global [16 x i8] c"0123456789abcdef", align 8

; EXPECT: i32 @rarely(i1 false) == 0
define i32 @rarely(i1 %c) {
  br i1 %c, label %never, label %end
never:
  %v = load i32, ptr getelementptr (i8, ptr @bytes, i32 1), align 4
  ret i32 %v
end:
  ret i32 0
}
