; Idioms that some processors have one instruction for, and negated forms of a fused multiplication.

; EXPECT: <4 x i32> @lowest(i32 -40, i32 15) == <i32 -48, i32 15, i32 8, i32 7>
; EXPECT: <4 x i32> @lowest(i32 0, i32 15) == <i32 0, i32 -1, i32 0, i32 15>
define <4 x i32> @lowest(i32 %a, i32 %b) {
  %below = add i32 %a, -1
  %cleared = and i32 %a, %below
  %again = sub i32 %a, 1
  %up_to = xor i32 %again, %a
  %negated = sub i32 0, %a
  %alone = and i32 %negated, %a
  %inverted = xor i32 %a, -1
  %without = and i32 %inverted, %b
  %v0 = insertelement <4 x i32> poison, i32 %cleared, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %up_to, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %alone, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %without, i32 3
  ret <4 x i32> %v3
}

; EXPECT: i64 @low_bits(i64 -1, i64 0) == 0
; EXPECT: i64 @low_bits(i64 -3, i64 63) == 9223372036854775805
define i64 @low_bits(i64 %a, i64 %n) {
  %high = shl i64 -1, %n
  %mask = xor i64 %high, -1
  %r = and i64 %a, %mask
  ret i64 %r
}

; EXPECT: float @minus_product(float 3.0, float 4.0, float 5.0) == -7.0
define float @minus_product(float %a, float %b, float %c) {
  %negated = fneg float %a
  %r = call float @llvm.fmuladd.f32(float %negated, float %b, float %c)
  ret float %r
}

; The addend is still needed, so a factor is overwritten.
; EXPECT: float @minus_addend(float 3.0, float 4.0, float 5.0) == 35.0
define float @minus_addend(float %a, float %b, float %c) {
  %negated = fneg float %c
  %fused = call float @llvm.fmuladd.f32(float %a, float %b, float %negated)
  %r = fmul float %fused, %c
  ret float %r
}

declare float @llvm.fmuladd.f32(float, float, float)
