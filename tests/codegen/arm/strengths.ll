; TARGETS: arm

; CHECK-LABEL: shifted:
; CHECK: add r0, r0, r1, lsl #3
; CHECK-NEXT: bx lr
define i32 @shifted(i32 %a, i32 %b) nounwind {
  %scaled = shl i32 %b, 3
  %sum = add i32 %a, %scaled
  ret i32 %sum
}

; CHECK-LABEL: conditional:
; CHECK: cmp r1, #0
; CHECK-NEXT: strne r1, [r0, #0]
; CHECK-NEXT: bx lr
define void @conditional(ptr %p, i32 %x) nounwind {
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %done, label %write
write:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; The linker drops the condition of a call.
; CHECK-LABEL: calls_sometimes:
; CHECK: push {r4, lr}
; CHECK: bl other
; CHECK: pop {r4, pc}
declare void @other()
define i32 @calls_sometimes(i32 %x) nounwind {
  call void @other()
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %done, label %again
again:
  call void @other()
  br label %done
done:
  ret i32 %x
}

; CHECK-LABEL: several:
; CHECK: stm r0, {r1, r2, r3}
define void @several(ptr %p, i32 %a, i32 %b, i32 %c) nounwind {
  %q = getelementptr i32, ptr %p, i32 1
  %r = getelementptr i32, ptr %p, i32 2
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  store i32 %c, ptr %r
  ret void
}

; CHECK-LABEL: unaligned:
; CHECK-NOT: {{stm|strd|vstr}}
; CHECK: bx lr
define void @unaligned(ptr %p, i64 %a, float %b) nounwind {
  %q = getelementptr i64, ptr %p, i32 1
  store i64 %a, ptr %p, align 1
  store float %b, ptr %q, align 2
  ret void
}

; CHECK-LABEL: fills_the_gap:
; CHECK: vadd.f32 s0, s0, s1
define float @fills_the_gap(float %a, double %b, float %c) nounwind {
  %sum = fadd float %a, %c
  ret float %sum
}

; CHECK-LABEL: backwards:
; CHECK: vldr d0, [r0, #-8]
define double @backwards(ptr %p) nounwind {
  %q = getelementptr double, ptr %p, i32 -1
  %x = load double, ptr %q
  ret double %x
}
