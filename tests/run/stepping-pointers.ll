; Loops whose steps become a part of their accesses.
; EXCEPT: mips s390x sparc64 (the sums are of little-endian words)

@text = global [6 x i8] c"\01\02\03\04\05\00", align 2
@buffer = global [6 x i8] c"......", align 2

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

; EXPECT: i16 @forwards() == 1545
define i16 @forwards() {
  call void @copy(ptr @buffer, ptr @text)
  %sum = call i16 @total(ptr @buffer, ptr getelementptr (i8, ptr @buffer, i16 6))
  ret i16 %sum
}

; EXPECT: i16 @backwards() == 1545
define i16 @backwards() {
  call void @fill_back(ptr getelementptr (i8, ptr @buffer, i16 6), ptr @buffer, i16 5)
  call void @copy_back(ptr getelementptr (i8, ptr @buffer, i16 4), ptr getelementptr (i8, ptr @text, i16 4), ptr @text)
  %sum = call i16 @total(ptr @buffer, ptr getelementptr (i8, ptr @buffer, i16 6))
  ret i16 %sum
}
