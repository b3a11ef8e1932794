; A value from before `setjmp` keeps its slot, though the first return has no more use for it.

@buffer = internal global [128 x i64] zeroinitializer, align 16
@source = global i32 7
@sink = global i32 0

declare i8 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn

define void @touch() {
  store volatile i32 0, ptr @sink
  ret void
}

; EXPECT: i32 @twice() == 7
define i32 @twice() {
  %kept = load volatile i32, ptr @source
  %again = call i8 @setjmp(ptr @buffer) returns_twice
  %first = icmp eq i8 %again, 0
  br i1 %first, label %busy, label %end
busy:
  %v1 = load volatile i32, ptr @sink
  %v2 = load volatile i32, ptr @sink
  %v3 = load volatile i32, ptr @sink
  %v4 = load volatile i32, ptr @sink
  %v5 = load volatile i32, ptr @sink
  %v6 = load volatile i32, ptr @sink
  %v7 = load volatile i32, ptr @sink
  %v8 = load volatile i32, ptr @sink
  %v9 = load volatile i32, ptr @sink
  %v10 = load volatile i32, ptr @sink
  %v11 = load volatile i32, ptr @sink
  %v12 = load volatile i32, ptr @sink
  %v13 = load volatile i32, ptr @sink
  %v14 = load volatile i32, ptr @sink
  call void @touch()
  store volatile i32 %v1, ptr @sink
  store volatile i32 %v2, ptr @sink
  store volatile i32 %v3, ptr @sink
  store volatile i32 %v4, ptr @sink
  store volatile i32 %v5, ptr @sink
  store volatile i32 %v6, ptr @sink
  store volatile i32 %v7, ptr @sink
  store volatile i32 %v8, ptr @sink
  store volatile i32 %v9, ptr @sink
  store volatile i32 %v10, ptr @sink
  store volatile i32 %v11, ptr @sink
  store volatile i32 %v12, ptr @sink
  store volatile i32 %v13, ptr @sink
  store volatile i32 %v14, ptr @sink
  call void @longjmp(ptr @buffer, i32 65537)
  unreachable
end:
  ret i32 %kept
}
