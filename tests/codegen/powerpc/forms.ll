; TARGETS: ppc64le

; CHECK-LABEL: field:
; CHECK-NEXT: rlwinm 3, 3, 27, 22, 29
; CHECK-NEXT: blr
define zeroext i32 @field(i32 %x) nounwind {
  %shifted = lshr i32 %x, 5
  %masked = and i32 %shifted, 1020
  ret i32 %masked
}

; CHECK-LABEL: inserts:
; CHECK-NEXT: rldimi 3, 4, 8, 48
define i64 @inserts(i64 %a, i64 %b) nounwind {
  %kept = and i64 %a, -65281
  %shifted = shl i64 %b, 8
  %new = and i64 %shifted, 65280
  %both = or i64 %kept, %new
  ret i64 %both
}

; CHECK-LABEL: skips:
; CHECK: lbzu {{\d+}}, 1(3)
define ptr @skips(ptr %start) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 1
  %byte = load i8, ptr %next
  %is_end = icmp eq i8 %byte, 0
  br i1 %is_end, label %end, label %loop
end:
  ret ptr %next
}

; CHECK-LABEL: chooses:
; CHECK-NEXT: fcmpu 0, 1, 2
; CHECK-NEXT: cror 2, 0, 2
; CHECK-NEXT: isel 3, 0, 5, 2
define i64 @chooses(double %a, double %b, i64 %x) nounwind {
  %at_most = fcmp ole double %a, %b
  %r = select i1 %at_most, i64 0, i64 %x
  ret i64 %r
}

; CHECK-LABEL: clobbers:
; CHECK: mfcr 0
; CHECK-NEXT: stw 0, 8(1)
; CHECK: stvx 20, 1, 0
; CHECK: lvx 20, 1, 0
; CHECK: mtcrf 56, 0
define void @clobbers() nounwind {
  call void asm sideeffect "", "~{cr3},~{v20}"()
  ret void
}
