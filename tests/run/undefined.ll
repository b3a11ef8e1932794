; Undefined operands, in code that is not reached or whose result does not depend on them.

; EXPECT: i32 @address(i32 1) == 2
define i32 @address(i32 %x) {
  %never = icmp eq i32 %x, 0
  br i1 %never, label %stores, label %end
stores:
  store volatile i32 %x, ptr poison
  store <4 x i32> zeroinitializer, ptr undef
  %loaded = load volatile i32, ptr undef
  ret i32 %loaded
end:
  ret i32 2
}

define i32 @second(i32 %a, i32 %b, i64 %c) noinline {
  ret i32 %b
}

; EXPECT: i32 @argument(i32 7) == 7
define i32 @argument(i32 %x) {
  %y = call i32 @second(i32 undef, i32 %x, i64 poison)
  ret i32 %y
}

define i64 @nothing() noinline {
  ret i64 undef
}

; EXPECT: i32 @stored(i32 7) == 7
define i32 @stored(i32 %x) {
  %slot = alloca i32
  store volatile i32 undef, ptr %slot
  %frozen = freeze i32 poison
  store volatile i32 %frozen, ptr %slot
  call i64 @nothing()
  store volatile i32 %x, ptr %slot
  %y = load volatile i32, ptr %slot
  ret i32 %y
}

; EXPECT: i32 @merged(i32 7) == 8
define i32 @merged(i32 %x) {
entry:
  %never = icmp eq i32 %x, 0
  br i1 %never, label %any, label %sum
any:
  switch i32 undef, label %end [i32 1, label %sum  i32 2, label %branch]
branch:
  br i1 undef, label %sum, label %end
sum:
  %next = add i32 %x, 1
  br label %end
end:
  %y = phi i32 [undef, %any], [poison, %branch], [%next, %sum]
  ret i32 %y
}
