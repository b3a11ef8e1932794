; Each atomic instruction, in both widths, with branches and a call that pass over them.
; TARGETS: bpfel
; EXPECT: i64 @words(i32 12) == 3807372
; EXPECT: i64 @pairs(i64 4294967308) == 30064771165

@word = global [2 x i32] [i32 0, i32 3], align 8
@pair = global i64 0, align 8

define i64 @words(i32 %x) {
  store atomic i32 %x, ptr @word seq_cst, align 4
  %a = atomicrmw add ptr @word, i32 -20 seq_cst
  %b = atomicrmw and ptr @word, i32 61 seq_cst
  %c = atomicrmw or ptr @word, i32 9 seq_cst
  %d = atomicrmw xor ptr @word, i32 8 seq_cst
  %missed = cmpxchg ptr @word, i32 %b, i32 1 seq_cst seq_cst
  %e = extractvalue { i32, i1 } %missed, 0
  %f = atomicrmw umin ptr @word, i32 34 seq_cst
  %g = atomicrmw xchg ptr @word, i32 0 seq_cst
  %neighbour = load atomic i32, ptr getelementptr (i32, ptr @word, i64 1) acquire, align 4
  ; 12, -8, 56, 57, 49, 49, 34 and 3
  %all = call i64 @weigh(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  %more = call i64 @weigh(i32 0, i32 0, i32 %f, i32 %g, i32 %neighbour)
  %sum = add i64 %all, %more
  ret i64 %sum
}

define i64 @pairs(i64 %x) {
  store atomic i64 %x, ptr @pair seq_cst, align 8
  %a = atomicrmw sub ptr @pair, i64 1 seq_cst
  %b = atomicrmw or ptr @pair, i64 8589934596 seq_cst
  %c = atomicrmw and ptr @pair, i64 -4294967298 seq_cst
  %d = atomicrmw xor ptr @pair, i64 8589934593 seq_cst
  %e = atomicrmw max ptr @pair, i64 26 seq_cst
  %f = load atomic i64, ptr @pair seq_cst, align 8
  %ab = add i64 %a, %b
  %cd = add i64 %c, %d
  %ef = add i64 %e, %f
  %abcd = add i64 %ab, %cd
  %all = add i64 %abcd, %ef
  ret i64 %all
}

; The digits of a number in base 16, lowest first.
define internal i64 @weigh(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) noinline {
  %b1 = shl i32 %b, 4
  %c1 = shl i32 %c, 8
  %d1 = shl i32 %d, 12
  %e1 = shl i32 %e, 16
  %ab = add i32 %a, %b1
  %cd = add i32 %c1, %d1
  %abcd = add i32 %ab, %cd
  %all = add i32 %abcd, %e1
  %wide = zext i32 %all to i64
  ret i64 %wide
}
