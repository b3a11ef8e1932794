; Atomic operations give the old value, and leave their neighbours alone.
; EXCEPT: avr (its library has no atomic routines)

@word = global i32 0, align 4
@bytes = global [4 x i8] zeroinitializer, align 4

; EXPECT: i32 @updates(i32 10) == 1
define i32 @updates(i32 %x) {
  store atomic i32 %x, ptr @word seq_cst, align 4
  %a = atomicrmw add ptr @word, i32 5 monotonic
  %b = atomicrmw sub ptr @word, i32 20 acquire
  %c = atomicrmw max ptr @word, i32 3 release
  %d = atomicrmw umax ptr @word, i32 -8 acq_rel
  %e = atomicrmw min ptr @word, i32 1 seq_cst
  %f = atomicrmw umin ptr @word, i32 12 seq_cst
  %g = atomicrmw or ptr @word, i32 3 seq_cst
  %h = atomicrmw xor ptr @word, i32 6 seq_cst
  %i = atomicrmw nand ptr @word, i32 3 seq_cst
  %j = atomicrmw and ptr @word, i32 7 seq_cst
  fence seq_cst
  %k = atomicrmw xchg ptr @word, i32 %a seq_cst
  %l = load atomic i32, ptr @word acquire, align 4
  ; 15 - 5 + 3 - 8 - 8 + 12 + 15 + 9 - 2 + 6 - 10 - 26
  %s1 = add i32 %b, %c
  %s2 = add i32 %s1, %d
  %s3 = add i32 %s2, %e
  %s4 = add i32 %s3, %f
  %s5 = add i32 %s4, %g
  %s6 = add i32 %s5, %h
  %s7 = add i32 %s6, %i
  %s8 = add i32 %s7, %j
  %s9 = add i32 %s8, %k
  %s10 = sub i32 %s9, %l
  %s11 = sub i32 %s10, 26
  ret i32 %s11
}

; EXPECT: <4 x i8> @narrow(i8 -1) == <i8 0, i8 7, i8 0, i8 0>
; EXPECT: <4 x i8> @narrow(i8 5) == <i8 0, i8 -1, i8 0, i8 0>
define <4 x i8> @narrow(i8 %guess) {
  store i32 0, ptr @bytes
  %p = getelementptr i8, ptr @bytes, i8 1
  %old = atomicrmw sub ptr %p, i8 1 seq_cst
  %pair = cmpxchg ptr %p, i8 %guess, i8 7 seq_cst seq_cst
  %all = load <4 x i8>, ptr @bytes
  ret <4 x i8> %all
}

; EXPECT: i32 @exchange(i32 -4) == 9
; EXPECT: i32 @exchange(i32 4) == -4
define i32 @exchange(i32 %guess) {
  store i32 -4, ptr @word
  %pair = cmpxchg ptr @word, i32 %guess, i32 9 acq_rel acquire
  %old = extractvalue { i32, i1 } %pair, 0
  %won = extractvalue { i32, i1 } %pair, 1
  %now = load i32, ptr @word
  %r = select i1 %won, i32 %now, i32 %old
  ret i32 %r
}
