; Shifted and extended operands, logical immediates, bit fields, selections, pairs and indexed accesses.
; TARGETS: aarch64

; CHECK-LABEL: shifted:
; CHECK: eor w0, w0, w1, lsr #3
define i32 @shifted(i32 %a, i32 %b) nounwind {
  %part = lshr i32 %b, 3
  %result = xor i32 %a, %part
  ret i32 %result
}

; CHECK-LABEL: extended:
; CHECK: ldr w0, [x0, w1, sxtw #2]
define i32 @extended(ptr %p, i32 %i) nounwind {
  %cell = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %cell
  ret i32 %value
}

; CHECK-LABEL: masked:
; CHECK: and x0, x0, #71777214294589695
define i64 @masked(i64 %a) nounwind {
  %result = and i64 %a, u0x00FF00FF00FF00FF
  ret i64 %result
}

; CHECK-LABEL: field:
; CHECK: ubfx w0, w0, #5, #7
define i32 @field(i32 %a) nounwind {
  %down = lshr i32 %a, 5
  %result = and i32 %down, 127
  ret i32 %result
}

; CHECK-LABEL: choose:
; CHECK: csel w0, w2, w3, lt
define i32 @choose(i32 %a, i32 %b, i32 %c, i32 %d) nounwind {
  %less = icmp slt i32 %a, %b
  %chosen = select i1 %less, i32 %c, i32 %d
  ret i32 %chosen
}

; CHECK-LABEL: paired:
; CHECK: stp x1, x2, [x0, #0]
define void @paired(ptr %p, i64 %a, i64 %b) nounwind {
  %second = getelementptr i64, ptr %p, i64 1
  store i64 %a, ptr %p
  store i64 %b, ptr %second
  ret void
}

; CHECK-LABEL: never_paired:
; CHECK-NOT: stp
; CHECK: ret
define void @never_paired(ptr %p, i64 %a, i64 %b) nounwind {
  %second = getelementptr i64, ptr %p, i64 1
  store volatile i64 %a, ptr %p
  store volatile i64 %b, ptr %second
  ret void
}

; CHECK-LABEL: stepping:
; CHECK: strb w1, [x0], #1
define ptr @stepping(ptr %p, i8 %byte) nounwind {
  store i8 %byte, ptr %p
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next
}

; CHECK-LABEL: calling:
; CHECK-NEXT: stp x29, x30, [sp, #-16]!
; CHECK: bl __addtf3
; CHECK-NEXT: ldp x29, x30, [sp], #16
define fp128 @calling(fp128 %a, fp128 %b) nounwind "frame-pointer"="non-leaf" {
  %sum = fadd fp128 %a, %b
  ret fp128 %sum
}
