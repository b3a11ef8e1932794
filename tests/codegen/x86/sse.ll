; TARGETS: x86_64

; CHECK-LABEL: widened:
; CHECK: paddd
; CHECK-NEXT: retq
define <3 x i32> @widened(<3 x i32> %a, <3 x i32> %b) {
  %r = add <3 x i32> %a, %b
  ret <3 x i32> %r
}

; CHECK-LABEL: split:
; CHECK: mulps
; CHECK: mulps
; CHECK-NOT: mulss
define <8 x float> @split(<8 x float> %a, <8 x float> %b) {
  %r = fmul <8 x float> %a, %b
  ret <8 x float> %r
}

; CHECK-LABEL: equal_bytes:
; CHECK: pcmpeqb
; CHECK-NEXT: pmovmskb
define i16 @equal_bytes(<16 x i8> %a, <16 x i8> %b) {
  %equal = icmp eq <16 x i8> %a, %b
  %r = bitcast <16 x i1> %equal to i16
  ret i16 %r
}

; A mask needs no shifts before it is packed.
; CHECK-LABEL: narrow_mask:
; CHECK-NOT: psrad
; CHECK: packssdw
define <8 x i16> @narrow_mask(<8 x i32> %a, <8 x i32> %b) {
  %less = icmp slt <8 x i32> %a, %b
  %r = sext <8 x i1> %less to <8 x i16>
  ret <8 x i16> %r
}

; Bytes that move in fours are dwords.
; CHECK-LABEL: whole_dwords:
; CHECK: pshufd
; CHECK-NEXT: retq
define <8 x i8> @whole_dwords(<8 x i8> %a) {
  %r = shufflevector <8 x i8> %a, <8 x i8> poison, <8 x i32> <i32 4, i32 5, i32 6, i32 7, i32 0, i32 1, i32 2, i32 3>
  ret <8 x i8> %r
}

; CHECK-LABEL: by_seven:
; CHECK-NOT: div
; CHECK: pmulhw
define <8 x i16> @by_seven(<8 x i16> %a) {
  %r = sdiv <8 x i16> %a, splat (i16 7)
  ret <8 x i16> %r
}

; CHECK-LABEL: mean:
; CHECK-NEXT: pavgw
define <8 x i16> @mean(<8 x i16> %a, <8 x i16> %b) nounwind {
  %x = zext <8 x i16> %a to <8 x i32>
  %y = zext <8 x i16> %b to <8 x i32>
  %more = add <8 x i32> %x, splat (i32 1)
  %sum = add <8 x i32> %more, %y
  %half = lshr <8 x i32> %sum, splat (i32 1)
  %mean = trunc <8 x i32> %half to <8 x i16>
  ret <8 x i16> %mean
}

; CHECK-LABEL: product_of_words:
; CHECK: pmaddwd
define <4 x i32> @product_of_words(<4 x i16> %a, <4 x i16> %b) nounwind {
  %x = sext <4 x i16> %a to <4 x i32>
  %y = sext <4 x i16> %b to <4 x i32>
  %product = mul <4 x i32> %x, %y
  ret <4 x i32> %product
}
