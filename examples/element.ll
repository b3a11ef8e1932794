; int element(int *row, long i) { return row[i + 2] + 1; }
target triple = "x86_64-linux-gnu"

define i32 @element(ptr %row, i64 %i) nounwind {
  %index = add i64 %i, 2
  %address = getelementptr i32, ptr %row, i64 %index
  %value = load i32, ptr %address
  %result = add i32 %value, 1
  ret i32 %result
}
