; TARGETS: s390x

; CHECK-LABEL: offsets:
; CHECK-NEXT: l {{%r\d}}, 4092(%r2)
; CHECK-NEXT: sty {{%r\d}}, 4096(%r2)
define void @offsets(ptr %p) nounwind {
  %near = getelementptr i8, ptr %p, i64 4092
  %far = getelementptr i8, ptr %p, i64 4096
  %x = load i32, ptr %near
  store i32 %x, ptr %far
  ret void
}

; CHECK-LABEL: in_storage:
; CHECK-NEXT: agsi 0(%r2), -3
; CHECK-NEXT: oi 0(%r3), 4
; CHECK-NEXT: mvhi 0(%r4), 7
define void @in_storage(ptr %p, ptr %q, ptr %r) nounwind {
  %count = load i64, ptr %p
  %fewer = add i64 %count, -3
  store i64 %fewer, ptr %p
  %flags = load i8, ptr %q
  %more = or i8 %flags, 4
  store i8 %more, ptr %q
  store i32 7, ptr %r
  ret void
}

declare void @callee()

; CHECK-LABEL: divides:
; CHECK-NEXT: stmg %r13, %r15, 104(%r15)
; CHECK-NEXT: aghi %r15, -160
; CHECK: dsgr %r0, %r3
; CHECK: lmg %r13, %r15, 264(%r15)
; CHECK-NEXT: br %r14
define i64 @divides(i64 %a, i64 %b) nounwind {
  %quotient = sdiv i64 %a, %b
  call void @callee()
  ret i64 %quotient
}

; CHECK-LABEL: branches:
; CHECK-NEXT: cgij{{l|he}} %r2, 5,
define void @branches(i64 %a) nounwind {
  %is_small = icmp slt i64 %a, 5
  br i1 %is_small, label %small, label %end
small:
  tail call void @callee()
  br label %end
end:
  ret void
}
