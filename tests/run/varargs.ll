; Variadic functions, called by us and by C.

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare void @llvm.va_end.p0(ptr)
declare i32 @weigh_list(i32, ptr)
declare i32 @weigh_in_c(i32, ...)

; Reads the list twice, in C, since each ABI has its own way to walk one.
define i32 @weigh_twice(i32 %pairs, ...) {
  %list = alloca [4 x i64], align 8
  %copy = alloca [4 x i64], align 8
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %a = call i32 @weigh_list(i32 %pairs, ptr %list)
  %b = call i32 @weigh_list(i32 %pairs, ptr %copy)
  call void @llvm.va_end.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %copy)
  %sum = add i32 %a, %b
  ret i32 %sum
}

; EXPECT: i32 (i32, ...) @weigh_twice(i32 0) == 0
; EXPECT: i32 (i32, ...) @weigh_twice(i32 1, i32 5, i64 8589934592) == 14
; EXPECT: i32 @long_lists() == 777
define i32 @long_lists() {
  %a = call i32 (i32, ...) @weigh_twice(i32 5, i32 1, i64 4294967296, i32 2, i64 0, i32 3, i64 0, i32 4, i64 0,
                                        i32 5, i64 -4294967296)
  %b = call i32 (i32, ...) @weigh_in_c(i32 5, i32 1, i64 4294967296, i32 2, i64 0, i32 3, i64 0, i32 4, i64 0,
                                       i32 5, i64 -4294967296)
  %sum = add i32 %a, %b
  ret i32 %sum
}
