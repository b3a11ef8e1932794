; TARGETS: x86_64

declare void @note(i32, i32, i32)

; CHECK-LABEL: same_ending:
; CHECK: movl $7, %esi
; CHECK-NOT: movl $7, %esi
; CHECK: .size
define i32 @same_ending(i1 %which, ptr %p) {
  br i1 %which, label %first, label %second
first:
  %x = load i32, ptr %p
  call void @note(i32 %x, i32 7, i32 8)
  br label %done
second:
  call void @note(i32 1, i32 7, i32 8)
  br label %done
done:
  ret i32 0
}

; CHECK-LABEL: power_of_two:
; CHECK-NOT: imul
; CHECK: sete
define i1 @power_of_two(i64 %x) {
  %count = call i64 @llvm.ctpop(i64 %x)
  %few = icmp ult i64 %count, 2
  ret i1 %few
}

; CHECK-LABEL: wanted_twice:
; CHECK-NEXT: .cfi_startproc
; CHECK-NEXT: movslq (%rdi), %rax
; CHECK: incl (%rdx)
define i64 @wanted_twice(ptr %p, ptr %copy, ptr %counter) {
  %x = load i32, ptr %p
  store i32 %x, ptr %copy
  %count = load i32, ptr %counter
  %more = add i32 %count, 1
  store i32 %more, ptr %counter
  %wide = sext i32 %x to i64
  ret i64 %wide
}
