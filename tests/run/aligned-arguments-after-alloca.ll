; TARGETS: x86_64

%wide = type { <8 x i32> }
@source = global %wide zeroinitializer, align 32

define i64 @misalignment(ptr byval(%wide) align 32 %copy) {
  %slot = alloca ptr
  store volatile ptr %copy, ptr %slot
  %address = load volatile i64, ptr %slot
  %rest = and i64 %address, 31
  ret i64 %rest
}

; EXPECT: i64 @after_alloca(i64 16) == 0
; EXPECT: i64 @after_alloca(i64 32) == 0
define i64 @after_alloca(i64 %bytes) {
  %object = alloca i8, i64 %bytes
  store volatile i8 1, ptr %object
  %rest = call i64 @misalignment(ptr byval(%wide) align 32 @source)
  ret i64 %rest
}
