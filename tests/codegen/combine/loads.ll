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

; CHECK-LABEL: gathered_and_swapped:
; CHECK-NEXT: movl (%rdi), %eax
; CHECK-NEXT: bswapl %eax
; CHECK-NEXT: ret
define i32 @gathered_and_swapped(ptr %p) nounwind {
  %p0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %p0
  %wide0 = zext i8 %byte0 to i32
  %moved0 = shl i32 %wide0, 24
  %sum0 = or i32 0, %moved0
  %p1 = getelementptr i8, ptr %p, i64 1
  %byte1 = load i8, ptr %p1
  %wide1 = zext i8 %byte1 to i32
  %moved1 = shl i32 %wide1, 16
  %sum1 = or i32 %sum0, %moved1
  %p2 = getelementptr i8, ptr %p, i64 2
  %byte2 = load i8, ptr %p2
  %wide2 = zext i8 %byte2 to i32
  %moved2 = shl i32 %wide2, 8
  %sum2 = or i32 %sum1, %moved2
  %p3 = getelementptr i8, ptr %p, i64 3
  %byte3 = load i8, ptr %p3
  %wide3 = zext i8 %byte3 to i32
  %moved3 = shl i32 %wide3, 0
  %sum3 = or i32 %sum2, %moved3
  ret i32 %sum3
}

; CHECK-LABEL: tested_byte:
; CHECK-NEXT: testb $4, 1(%rdi)
define i1 @tested_byte(ptr %p) nounwind {
  %x = load i16, ptr %p
  %bit = and i16 %x, 1024
  %is_clear = icmp eq i16 %bit, 0
  ret i1 %is_clear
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

; CHECK-LABEL: sliced:
; CHECK-NOT: shr
; CHECK: 4(%rdi)
define i32 @sliced(ptr %p) nounwind {
  %pair = load i64, ptr %p
  %low = trunc i64 %pair to i32
  %shifted = lshr i64 %pair, 32
  %high = trunc i64 %shifted to i32
  %difference = sub i32 %low, %high
  ret i32 %difference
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
