; Initialisers, constant expressions, linkages and aliases.

%pair = type { i8, i32 }
@numbers = global [4 x i32] [i32 1, i32 -2, i32 3, i32 2147483647]
@text = private unnamed_addr constant [6 x i8] c"a\22\\\FF\00z"
@zeros = internal global [100 x i8] zeroinitializer, align 64
@shared = common global i16 0
@weak = weak global i32 5
@pairs = internal constant [2 x %pair] [%pair { i8 1, i32 2 }, %pair { i8 3, i32 4 }]
@packed = global <{ i8, i32, double }> <{ i8 9, i32 16909060, double -1.5 }>
@third = constant ptr getelementptr ([4 x i32], ptr @numbers, i32 0, i32 2)
@itself = global ptr @itself
@last = alias i32, getelementptr (i32, ptr @numbers, i32 3)
@"needs quotes" = internal global i8 77
@absent = extern_weak global i32
@odd = global i19 -2

; EXPECT: i32 @number(i8 1) == -2
define i32 @number(i8 %i) {
  %p = getelementptr [4 x i32], ptr @numbers, i8 0, i8 %i
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: i8 @byte(ptr @text, i16 1) == 34
; EXPECT: i8 @byte(ptr @text, i16 2) == 92
; EXPECT: i8 @byte(ptr @text, i16 3) == -1
; EXPECT: i8 @byte(ptr getelementptr (i8, ptr @text, i16 6), i16 -1) == 122
; EXPECT: i8 @byte(ptr @zeros, i16 99) == 0
; EXPECT: i8 @byte(ptr @shared, i16 1) == 0
; EXPECT: i8 @byte(ptr @"needs quotes", i16 0) == 77
define i8 @byte(ptr %base, i16 %i) {
  %p = getelementptr i8, ptr %base, i16 %i
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: i32 @word(ptr @weak) == 5
; EXPECT: i32 @word(ptr @last) == 2147483647
; EXPECT: i32 @word(ptr getelementptr ([2 x %pair], ptr @pairs, i32 0, i32 1, i32 1)) == 4
; EXPECT: i32 @word(ptr getelementptr (i8, ptr @packed, i32 1)) == 16909060
define i32 @word(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

; EXPECT: i32 @through_pointer() == 3
define i32 @through_pointer() {
  %p = load ptr, ptr @third
  %v = load i32, ptr %p
  ret i32 %v
}

; EXPECT: double @packed_double() == -1.5
define double @packed_double() {
  %v = load double, ptr getelementptr (i8, ptr @packed, i32 5), align 1
  ret double %v
}

; EXPECT: i19 @odd_width() == -2
define i19 @odd_width() {
  %v = load i19, ptr @odd
  ret i19 %v
}

; EXPECT: i1 @holds(ptr @itself, ptr @itself) == true
; EXPECT: i1 @holds(ptr @third, ptr @numbers) == false
define i1 @holds(ptr %p, ptr %wanted) {
  %v = load ptr, ptr %p
  %same = icmp eq ptr %v, %wanted
  ret i1 %same
}

; EXPECT: i1 @is_absent() == true
define i1 @is_absent() {
  %null = icmp eq ptr @absent, null
  ret i1 %null
}

; EXPECT: i16 @same(i16 sub (i16 ptrtoint (ptr @last to i16), i16 ptrtoint (ptr @numbers to i16))) == 12
; EXPECT: i16 @same(i16 ptrtoint (ptr getelementptr ([5 x i16], ptr null, i32 3) to i16)) == 30
define i16 @same(i16 %x) {
  ret i16 %x
}

; EXPECT: i8 @misalignment() == 0
define i8 @misalignment() {
  %low = and i8 ptrtoint (ptr @zeros to i8), 63
  ret i8 %low
}
