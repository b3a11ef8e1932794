; The intrinsics on floats that are built from comparisons and bits.

; EXPECT: <2 x i16> @saturate(float 1.0e10) == <i16 32767, i16 -1>
; EXPECT: <2 x i16> @saturate(float -40000.0) == <i16 -32768, i16 0>
; EXPECT: <2 x i16> @saturate(float 40000.5) == <i16 32767, i16 -25536>
; EXPECT: <2 x i16> @saturate(float 0x7FF8000000000000) == <i16 0, i16 0>
define <2 x i16> @saturate(float %x) {
  %signed = call i16 @llvm.fptosi.sat.i16.f32(float %x)
  %unsigned = call i16 @llvm.fptoui.sat.i16.f32(float %x)
  %first = insertelement <2 x i16> poison, i16 %signed, i32 0
  %r = insertelement <2 x i16> %first, i16 %unsigned, i32 1
  ret <2 x i16> %r
}

; Negative subnormals, positive normals and quiet NaNs.
; EXPECT: i1 @in_classes(i32 -2147483647) == true
; EXPECT: i1 @in_classes(i32 1) == false
; EXPECT: i1 @in_classes(i32 8388608) == true
; EXPECT: i1 @in_classes(i32 2139095040) == false
; EXPECT: i1 @in_classes(i32 2139095041) == false
; EXPECT: i1 @in_classes(i32 -1) == true
define i1 @in_classes(i32 %bits) {
  %x = bitcast i32 %bits to float
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 274)
  ret i1 %r
}

; EXPECT: i32 @exponent(float 24.0) == 5
; EXPECT: i32 @exponent(float 0x36A0000000000000) == -148
; EXPECT: i32 @exponent(float -0.0) == 0
define i32 @exponent(float %x) {
  %both = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %r = extractvalue { float, i32 } %both, 1
  ret i32 %r
}

; EXPECT: float @scale(float -24.0, i32 3) == -6.0
define float @scale(float %x, i32 %n) {
  %both = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %fraction = extractvalue { float, i32 } %both, 0
  %r = call float @llvm.ldexp.f32.i32(float %fraction, i32 %n)
  ret float %r
}

; EXPECT: float @least(float 0x7FF8000000000000, float 2.0) == 2.0
; EXPECT: float @least(float 0.0, float -0.0) == -0.0
define float @least(float %a, float %b) {
  %r = call float @llvm.minimumnum.f32(float %a, float %b)
  ret float %r
}

; EXPECT: i32 @nearest(float 2.5) == 3
; EXPECT: i32 @nearest(float -2.5) == -3
; EXPECT: i32 @nearest(float 0x3FDFFFFFE0000000) == 0
define i32 @nearest(float %x) {
  %r = call i32 @llvm.lround.i32.f32(float %x)
  ret i32 %r
}

declare i16 @llvm.fptosi.sat.i16.f32(float)
declare i16 @llvm.fptoui.sat.i16.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare float @llvm.ldexp.f32.i32(float, i32)
declare float @llvm.minimumnum.f32(float, float)
declare i32 @llvm.lround.i32.f32(float)
