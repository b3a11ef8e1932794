; TARGETS: x86_64 aarch64 arm s390x sparc64 riscv64
; LINK: -latomic
; EXPECT: i128 @adds(i128 18446744073709551615) == 36893488147419103230
; EXPECT: i128 @swaps(i128 1) == 18446744073709551617
; EXPECT: i128 @swaps(i128 18446744073709551617) == 7
; EXPECT: i32 @misaligned(i32 5) == 15

@wide = global i128 0, align 16
@bytes = global [16 x i8] zeroinitializer, align 16

define i128 @adds(i128 %x) {
  store atomic i128 %x, ptr @wide seq_cst, align 16
  atomicrmw add ptr @wide, i128 %x acq_rel, align 16
  %sum = load atomic i128, ptr @wide acquire, align 16
  ret i128 %sum
}

define i128 @swaps(i128 %expected) {
  store i128 18446744073709551617, ptr @wide
  cmpxchg ptr @wide, i128 %expected, i128 7 seq_cst monotonic, align 16
  %now = load i128, ptr @wide
  ret i128 %now
}

define i32 @misaligned(i32 %x) {
  %p = getelementptr i8, ptr @bytes, i32 6
  store atomic i32 %x, ptr %p release, align 1
  %old = atomicrmw add ptr %p, i32 %x seq_cst, align 1
  %new = load atomic i32, ptr %p monotonic, align 1
  %sum = add i32 %old, %new
  ret i32 %sum
}
