; TARGETS: arm
; EXPECT: i64 @adds(i64 4294967295) == 8589934590
; EXPECT: i64 @swaps(i64 1) == 4294967297
; EXPECT: i64 @swaps(i64 4294967296) == 4294967297
; EXPECT: i64 @swaps(i64 4294967297) == 7

@pair = global i64 0, align 8

define i64 @adds(i64 %x) {
  store atomic i64 %x, ptr @pair seq_cst, align 8
  atomicrmw add ptr @pair, i64 %x acq_rel, align 8
  %sum = load atomic i64, ptr @pair acquire, align 8
  ret i64 %sum
}

define i64 @swaps(i64 %expected) {
  store i64 4294967297, ptr @pair
  cmpxchg ptr @pair, i64 %expected, i64 7 seq_cst monotonic, align 8
  %now = load i64, ptr @pair
  ret i64 %now
}
