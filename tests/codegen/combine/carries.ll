; TARGETS: x86_64 aarch64

; CHECK-LABEL: sum:
; CHECK-NOT: {{set|csinc}}
; CHECK: {{addq|adds}}
; CHECK-NOT: {{set|csinc|add}}
; CHECK: adc
; CHECK-NEXT: {{setb|csinc}}
define i64 @sum(ptr %a, ptr %b) nounwind {
  %pa0 = getelementptr i64, ptr %a, i16 0
  %pb0 = getelementptr i64, ptr %b, i16 0
  %a0 = load i64, ptr %pa0
  %b0 = load i64, ptr %pb0
  %x0 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a0, i64 %b0)
  %r0 = extractvalue { i64, i1 } %x0, 0
  %o0 = extractvalue { i64, i1 } %x0, 1
  %c0 = zext i1 %o0 to i64
  store i64 %r0, ptr %pa0
  %pa1 = getelementptr i64, ptr %a, i16 1
  %pb1 = getelementptr i64, ptr %b, i16 1
  %a1 = load i64, ptr %pa1
  %b1 = load i64, ptr %pb1
  %x1 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a1, i64 %b1)
  %s1 = extractvalue { i64, i1 } %x1, 0
  %p1 = extractvalue { i64, i1 } %x1, 1
  %y1 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %s1, i64 %c0)
  %r1 = extractvalue { i64, i1 } %y1, 0
  %q1 = extractvalue { i64, i1 } %y1, 1
  %o1 = or i1 %p1, %q1
  %c1 = zext i1 %o1 to i64
  store i64 %r1, ptr %pa1
  ret i64 %c1
}

; CHECK-LABEL: difference:
; CHECK-NEXT: {{subl|subs}}
; CHECK-NEXT: {{movl|str}}
; CHECK-NEXT: {{sbbl|sbcs}}
define void @difference(ptr %low, i32 %a0, i32 %a1, i32 %b0, i32 %b1) nounwind {
  %r0 = sub i32 %a0, %b0
  store i32 %r0, ptr %low
  %partial = sub i32 %a1, %b1
  %borrows = icmp ult i32 %a0, %b0
  %borrow = sext i1 %borrows to i32
  %r1 = add i32 %partial, %borrow
  %high = getelementptr i32, ptr %low, i64 2
  store i32 %r1, ptr %high
  ret void
}

; A term that may be more than 1 is no carry.
; CHECK-LABEL: three_terms:
; CHECK-NOT: adc
; CHECK: ret
define i1 @three_terms(i64 %a, i64 %b, i64 %c, ptr %p) nounwind {
  %partial = add i64 %a, %b
  %first = icmp ult i64 %partial, %a
  %sum = add i64 %partial, %c
  %second = icmp ult i64 %sum, %partial
  store i64 %sum, ptr %p
  %either = or i1 %first, %second
  ret i1 %either
}

; CHECK-LABEL: checked:
; CHECK-NEXT: {{addl|adds}}
; CHECK-NEXT: {{jo|b.vs}}
define i32 @checked(i32 %a, i32 %b) nounwind {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %overflows = extractvalue { i32, i1 } %pair, 1
  br i1 %overflows, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %sum = extractvalue { i32, i1 } %pair, 0
  ret i32 %sum
}
