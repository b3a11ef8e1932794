; TARGETS: x86_64

; CHECK-LABEL: gathered:
; CHECK-NEXT: movzwl (%rdi), %eax
; CHECK-NEXT: ret
define i32 @gathered(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %p1
  %low = zext i8 %a to i32
  %wide = zext i8 %b to i32
  %high = shl i32 %wide, 8
  %both = or i32 %high, %low
  ret i32 %both
}

; CHECK-LABEL: gathered_around_a_store:
; CHECK-NOT: movzwl
; CHECK: ret
define i32 @gathered_around_a_store(ptr %p, ptr %q) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  store i8 0, ptr %q
  %b = load i8, ptr %p1
  %low = zext i8 %a to i32
  %wide = zext i8 %b to i32
  %high = shl i32 %wide, 8
  %both = or i32 %high, %low
  ret i32 %both
}

; CHECK-LABEL: narrowed:
; CHECK-NEXT: movzbl 2(%rdi), %eax
; CHECK-NEXT: ret
define i32 @narrowed(ptr %p) nounwind {
  %x = load i32, ptr %p
  %shifted = lshr i32 %x, 16
  %byte = and i32 %shifted, 255
  ret i32 %byte
}

; CHECK-LABEL: volatile_stays_whole:
; CHECK-NEXT: movl (%rdi), %e
define i32 @volatile_stays_whole(ptr %p) nounwind {
  %x = load volatile i32, ptr %p
  %byte = lshr i32 %x, 24
  ret i32 %byte
}

@first = dso_local global i64 0
@second = dso_local global i64 0
@also_first = dso_local alias i64, ptr @first

; CHECK-LABEL: forwarded:
; CHECK-NOT: first+4
; CHECK: shrq $32
define float @forwarded(i64 %x) nounwind {
  store i64 %x, ptr @first
  store i64 0, ptr @second
  %high = load float, ptr getelementptr (i8, ptr @first, i64 4)
  ret float %high
}

; CHECK-LABEL: not_forwarded_past_an_alias:
; CHECK: movss first+4
define float @not_forwarded_past_an_alias(i64 %x) nounwind {
  store i64 %x, ptr @first
  store i64 0, ptr @also_first
  %high = load float, ptr getelementptr (i8, ptr @first, i64 4)
  ret float %high
}
