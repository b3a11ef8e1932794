; TARGETS: x86_64

; CHECK-LABEL: wide_constants:
; CHECK-NEXT: movl $3, %eax
define i32 @wide_constants() nounwind {
  %product = mul i256 18446744073709551616, 55340232221128654848
  %shifted = lshr i256 %product, 128
  %low = trunc i256 %shifted to i32
  ret i32 %low
}

; CHECK-LABEL: times_24:
; CHECK-NOT: imul
; CHECK: ret
define i64 @times_24(i64 %x) nounwind {
  %product = mul i64 %x, 24
  ret i64 %product
}

; CHECK-LABEL: times_1234:
; CHECK: imulq $1234
define i64 @times_1234(i64 %x) nounwind {
  %product = mul i64 %x, 1234
  ret i64 %product
}

; CHECK-LABEL: one_division:
; CHECK: divl
; CHECK-NOT: divl
; CHECK: ret
define i32 @one_division(i32 %a, i32 %b) nounwind {
  %rest = urem i32 %a, %b
  %quotient = udiv i32 %a, %b
  %both = xor i32 %rest, %quotient
  ret i32 %both
}

; CHECK-LABEL: two_divisions:
; CHECK: idivl
; CHECK: divl
define i32 @two_divisions(i32 %a, i32 %b) nounwind {
  %rest = srem i32 %a, %b
  %quotient = udiv i32 %a, %b
  %both = xor i32 %rest, %quotient
  ret i32 %both
}

; CHECK-LABEL: rotate:
; CHECK: roll $5
define i32 @rotate(i32 %x) nounwind {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 27
  %both = or i32 %down, %up
  ret i32 %both
}

; CHECK-LABEL: no_rotate:
; CHECK-NOT: rol
; CHECK: ret
define i32 @no_rotate(i32 %x) nounwind {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 26
  %both = or i32 %down, %up
  ret i32 %both
}

; CHECK-LABEL: mask_not_demanded:
; CHECK-NOT: and
; CHECK: movb
define void @mask_not_demanded(ptr %p, i32 %a, i32 %b) nounwind {
  %masked = and i32 %a, 4095
  %sum = add i32 %masked, %b
  %byte = trunc i32 %sum to i8
  store i8 %byte, ptr %p
  ret void
}

; CHECK-LABEL: mask_demanded:
; CHECK: andl $127
define void @mask_demanded(ptr %p, i32 %a, i32 %b) nounwind {
  %masked = and i32 %a, 127
  %sum = add i32 %masked, %b
  %byte = trunc i32 %sum to i8
  store i8 %byte, ptr %p
  ret void
}

; CHECK-LABEL: decided_across_a_phi:
; CHECK-NOT: cmp
; CHECK: movl $1, %eax
define i32 @decided_across_a_phi(i1 %c, i32 %a) nounwind {
entry:
  br i1 %c, label %masked, label %done
masked:
  %low = and i32 %a, 15
  br label %done
done:
  %x = phi i32 [ 3, %entry ], [ %low, %masked ]
  %is_small = icmp ult i32 %x, 16
  %result = zext i1 %is_small to i32
  ret i32 %result
}

; CHECK-LABEL: undecided:
; CHECK: cmp
define i1 @undecided(i32 %a) nounwind {
  %low = and i32 %a, 15
  %is_small = icmp ult i32 %low, 15
  ret i1 %is_small
}

; CHECK-LABEL: select_of_neighbours:
; CHECK-NOT: cmov
; CHECK: ret
define i32 @select_of_neighbours(i32 %a, i32 %b) nounwind {
  %is_less = icmp slt i32 %a, %b
  %result = select i1 %is_less, i32 8, i32 7
  ret i32 %result
}

; CHECK-LABEL: select_of_others:
; CHECK: cmov
define i32 @select_of_others(i32 %a, i32 %b) nounwind {
  %is_less = icmp slt i32 %a, %b
  %result = select i1 %is_less, i32 90, i32 7
  ret i32 %result
}

; CHECK-LABEL: least:
; CHECK-NEXT: pminsw
define <8 x i16> @least(<8 x i16> %a, <8 x i16> %b) nounwind {
  %is_greater = icmp sgt <8 x i16> %a, %b
  %result = select <8 x i1> %is_greater, <8 x i16> %b, <8 x i16> %a
  ret <8 x i16> %result
}

; CHECK-LABEL: inserted_lane:
; CHECK-NOT: xmm
; CHECK: ret
define i32 @inserted_lane(<4 x i32> %v, i32 %x) nounwind {
  %with = insertelement <4 x i32> %v, i32 %x, i32 1
  %turned = shufflevector <4 x i32> %with, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %lane = extractelement <4 x i32> %turned, i32 2
  ret i32 %lane
}

; CHECK-LABEL: other_lane:
; CHECK: xmm0
define i32 @other_lane(<4 x i32> %v, i32 %x) nounwind {
  %with = insertelement <4 x i32> %v, i32 %x, i32 1
  %lane = extractelement <4 x i32> %with, i32 2
  ret i32 %lane
}

; CHECK-LABEL: mask_before_phi:
; CHECK-NOT: 4095
; CHECK: ret
define i8 @mask_before_phi(i1 %c, ptr %p, i32 %x) nounwind {
entry:
  br i1 %c, label %masks, label %end
masks:
  %loaded = load volatile i32, ptr %p
  %masked = and i32 %loaded, 4095
  br label %end
end:
  %either = phi i32 [ %x, %entry ], [ %masked, %masks ]
  %low = trunc i32 %either to i8
  ret i8 %low
}

; CHECK-LABEL: needed_mask_before_phi:
; CHECK: 4095
define i16 @needed_mask_before_phi(i1 %c, ptr %p, i32 %x) nounwind {
entry:
  br i1 %c, label %masks, label %end
masks:
  %loaded = load volatile i32, ptr %p
  %masked = and i32 %loaded, 4095
  br label %end
end:
  %either = phi i32 [ %x, %entry ], [ %masked, %masks ]
  %low = trunc i32 %either to i16
  ret i16 %low
}
