; TARGETS: x86_64 aarch64 ppc64le riscv64
; EXPECT: i64 @patched(i64 4) == 12
; EXPECT: i32 @field(i32 3) == 2
; EXPECT: i32 @field(i32 2) == 1
; EXPECT: i32 @field(i32 10) == 1
; EXPECT: i32 @field(i32 12) == 77
; EXPECT: i32 @field(i32 18) == 5

; The header has 4 words, the function 6 and the constant 2. A record starts with 4, and each location has 3.
@__LLVM_StackMaps = external constant i32

define i32 @field(i32 %index) {
  %place = getelementptr i32, ptr @__LLVM_StackMaps, i32 %index
  %word = load i32, ptr %place
  ret i32 %word
}

define i64 @triple(i64 %x) {
  %product = mul i64 %x, 3
  ret i64 %product
}

define i64 @patched(i64 %x) {
  %object = alloca i64
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 77, i32 8, i32 5, i64 4294967297, i64 %x, ptr %object)
  %result = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 78, i32 16, ptr @triple, i32 1,
                                                                                i64 %x, i64 %x)
  ret i64 %result
}
