; TARGETS: aarch64 avr

; CHECK-LABEL: copy:
; CHECK: {{ld .*[XZ]\+$|ldrb .*\], #1}}
; CHECK-NEXT: {{st [XZ]\+|strb .*\], #1}}
define void @copy(ptr %to, ptr %from) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %to, %entry ], [ %q.next, %loop ]
  %p.next = getelementptr i8, ptr %p, i16 1
  %byte = load i8, ptr %p
  %q.next = getelementptr i8, ptr %q, i16 1
  store i8 %byte, ptr %q
  %is_last = icmp eq i8 %byte, 0
  br i1 %is_last, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: copy_back:
; CHECK: {{ld .*-[XZ]|ldrb .*#-1\]!}}
; CHECK-NEXT: {{st -[XZ]|strb .*#-1\]!}}
define void @copy_back(ptr %to, ptr %from, ptr %first) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %to, %entry ], [ %q.next, %loop ]
  %p.next = getelementptr i8, ptr %p, i16 -1
  %byte = load i8, ptr %p.next
  %q.next = getelementptr i8, ptr %q, i16 -1
  store i8 %byte, ptr %q.next
  %is_last = icmp eq ptr %p.next, %first
  br i1 %is_last, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: total:
; CHECK: {{ld .*Z\+$|ldrh .*\], #2}}
define i16 @total(ptr %first, ptr %limit) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %p.next, %loop ]
  %sum = phi i16 [ 0, %entry ], [ %sum.next, %loop ]
  %p.next = getelementptr i8, ptr %p, i16 2
  %word = load i16, ptr %p
  %sum.next = add i16 %sum, %word
  %is_last = icmp eq ptr %p.next, %limit
  br i1 %is_last, label %end, label %loop
end:
  ret i16 %sum.next
}

; CHECK-LABEL: fill_back:
; CHECK: {{st -Z|strh .*#-2\]!}}
define void @fill_back(ptr %limit, ptr %first, i16 %word) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %limit, %entry ], [ %p.next, %loop ]
  %p.next = getelementptr i8, ptr %p, i16 -2
  store i16 %word, ptr %p.next
  %is_last = icmp eq ptr %p.next, %first
  br i1 %is_last, label %end, label %loop
end:
  ret void
}
