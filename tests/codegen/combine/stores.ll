; TARGETS: x86_64

; CHECK-LABEL: constants:
; CHECK-NEXT: movl $67305985, (%rdi)
; CHECK-NEXT: ret
define void @constants(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %p2 = getelementptr i8, ptr %p, i64 2
  store i8 2, ptr %p1
  store i8 1, ptr %p
  store i16 1027, ptr %p2
  ret void
}

; CHECK-LABEL: constants_around_an_unknown_store:
; CHECK: movb $1, (%rdi)
; CHECK: movb $2, 1(%rdi)
define void @constants_around_an_unknown_store(ptr %p, ptr %q) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %p
  store i8 9, ptr %q
  store i8 2, ptr %p1
  ret void
}

; CHECK-LABEL: volatile_constants:
; CHECK: movb $1, (%rdi)
; CHECK: movb $2, 1(%rdi)
define void @volatile_constants(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  store volatile i8 1, ptr %p
  store i8 2, ptr %p1
  ret void
}

; CHECK-LABEL: swapped_pieces:
; CHECK: bswapl
; CHECK-NEXT: movl {{%e..}}, (%rdi)
; CHECK-NEXT: ret
define void @swapped_pieces(ptr %p, i32 %x) nounwind {
  %s3 = lshr i32 %x, 24
  %b3 = trunc i32 %s3 to i8
  store i8 %b3, ptr %p
  %s2 = lshr i32 %x, 16
  %b2 = trunc i32 %s2 to i8
  %p1 = getelementptr i8, ptr %p, i64 1
  store i8 %b2, ptr %p1
  %s1 = lshr i32 %x, 8
  %b1 = trunc i32 %s1 to i8
  %p2 = getelementptr i8, ptr %p, i64 2
  store i8 %b1, ptr %p2
  %b0 = trunc i32 %x to i8
  %p3 = getelementptr i8, ptr %p, i64 3
  store i8 %b0, ptr %p3
  ret void
}

; CHECK-LABEL: copy:
; CHECK-NEXT: movq (%rsi), %rax
; CHECK-NEXT: movq %rax, (%rdi)
; CHECK-NEXT: ret
define void @copy(ptr %p, ptr %q) nounwind {
  %p1 = getelementptr i32, ptr %p, i64 1
  %q1 = getelementptr i32, ptr %q, i64 1
  %a = load i32, ptr %q
  %b = load i32, ptr %q1
  store i32 %a, ptr %p
  store i32 %b, ptr %p1
  ret void
}

; CHECK-LABEL: copy_that_may_overlap:
; CHECK-NOT: movq
; CHECK: ret
define void @copy_that_may_overlap(ptr %p, ptr %q) nounwind {
  %p1 = getelementptr i32, ptr %p, i64 1
  %q1 = getelementptr i32, ptr %q, i64 1
  %a = load i32, ptr %q
  store i32 %a, ptr %p
  %b = load i32, ptr %q1
  store i32 %b, ptr %p1
  ret void
}

; CHECK-LABEL: lanes:
; CHECK-NEXT: %xmm0, (%rdi)
; CHECK-NEXT: ret
define void @lanes(ptr %p, <2 x double> %v) nounwind {
  %p1 = getelementptr double, ptr %p, i64 1
  %a = extractelement <2 x double> %v, i32 0
  %b = extractelement <2 x double> %v, i32 1
  store double %a, ptr %p
  store double %b, ptr %p1
  ret void
}

; CHECK-LABEL: overwritten:
; CHECK-NEXT: movl %esi, (%rdi)
; CHECK-NEXT: ret
define void @overwritten(ptr %p, i32 %x) nounwind {
  store i16 7, ptr %p
  store i32 %x, ptr %p
  ret void
}

; CHECK-LABEL: overwritten_after_a_load:
; CHECK: movw $7, (%rdi)
define i32 @overwritten_after_a_load(ptr %p, ptr %q) nounwind {
  store i16 7, ptr %p
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  ret i32 %x
}

; CHECK-LABEL: update_past_a_neighbour:
; CHECK: addl %esi, (%rdi)
define void @update_past_a_neighbour(ptr %p, i32 %x) nounwind {
  %old = load i32, ptr %p
  %p2 = getelementptr i32, ptr %p, i64 2
  store i32 0, ptr %p2
  %new = add i32 %old, %x
  store i32 %new, ptr %p
  ret void
}

; CHECK-LABEL: update_past_an_unknown_store:
; CHECK-NEXT: movl (%rdi), %e
define void @update_past_an_unknown_store(ptr %p, i32 %x, ptr %q) nounwind {
  %old = load i32, ptr %p
  store i32 0, ptr %q
  %new = add i32 %old, %x
  store i32 %new, ptr %p
  ret void
}

; CHECK-LABEL: update_of_one_byte:
; CHECK-NEXT: orb $1, 5(%rdi)
define void @update_of_one_byte(ptr %p) nounwind {
  %old = load i64, ptr %p
  %new = or i64 %old, 1099511627776
  store i64 %new, ptr %p
  ret void
}
