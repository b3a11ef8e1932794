; Structs and arrays as values, in memory, and through calls.

%mixed = type { i8, { i64, float }, [2 x i16] }
%big = type { i32, [9 x i32] }

define internal fastcc %mixed @make(i16 %x) {
  %a = insertvalue %mixed { i8 1, { i64, float } { i64 -5, float 2.5 }, [2 x i16] zeroinitializer }, i16 %x, 2, 1
  ret %mixed %a
}

; EXPECT: i64 @choose(i1 true) == 4
; EXPECT: i64 @choose(i1 false) == 0
define i64 @choose(i1 %c) {
entry:
  %slot = alloca %mixed
  br i1 %c, label %made, label %join
made:
  %m = call fastcc %mixed @make(i16 7)
  br label %join
join:
  %v = phi %mixed [ %m, %made ], [ zeroinitializer, %entry ]
  %w = select i1 %c, %mixed %v, %mixed zeroinitializer
  store %mixed %w, ptr %slot
  %back = load volatile %mixed, ptr %slot
  %inner = extractvalue %mixed %back, 1
  %n = extractvalue { i64, float } %inner, 0
  %f = extractvalue { i64, float } %inner, 1
  %x = extractvalue %mixed %back, 2, 1
  %fi = fptosi float %f to i64
  %xi = zext i16 %x to i64
  %s = add i64 %n, %fi
  %t = add i64 %s, %xi
  ret i64 %t
}

; Too many values for any target's result registers.
define [12 x i64] @many(i64 %x) {
  %a = insertvalue [12 x i64] zeroinitializer, i64 %x, 11
  ret [12 x i64] %a
}

; EXPECT: i64 @last_of_many() == 81985529216486895
define i64 @last_of_many() {
  %a = call [12 x i64] @many(i64 81985529216486895)
  %v = extractvalue [12 x i64] %a, 11
  ret i64 %v
}

define void @fill(ptr sret(%big) %out, i32 %x) {
  %end = getelementptr %big, ptr %out, i32 0, i32 1, i32 8
  store i32 %x, ptr %out
  store i32 100, ptr %end
  ret void
}

define i32 @spoil(i8 %before, ptr byval(%big) %copy, i32 %after) {
  %end = getelementptr %big, ptr %copy, i32 0, i32 1, i32 8
  %a = load i32, ptr %copy
  %b = load i32, ptr %end
  store volatile i32 0, ptr %copy
  %s = add i32 %a, %b
  %t = add i32 %s, %after
  ret i32 %t
}

; The callee's store goes to its own copy.
; EXPECT: i32 @by_value(i32 3) == 1106
define i32 @by_value(i32 %x) {
  %s = alloca %big
  call void @fill(ptr sret(%big) %s, i32 %x)
  %r = call i32 @spoil(i8 1, ptr byval(%big) %s, i32 1000)
  %kept = load i32, ptr %s
  %t = add i32 %r, %kept
  ret i32 %t
}
