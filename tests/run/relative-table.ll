; A table of distances, as LLVM makes of a table of pointers.
; EXCEPT: avr (no relocation for a distance in data)

@a = private constant i8 11
@b = private constant i8 22
@table = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @b to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

; EXPECT: i8 @entry(i32 0) == 11
; EXPECT: i8 @entry(i32 4) == 22
define i8 @entry(i32 %offset) {
  %p = call ptr @llvm.load.relative.i32(ptr @table, i32 %offset)
  %v = load i8, ptr %p
  ret i8 %v
}
declare ptr @llvm.load.relative.i32(ptr, i32)
