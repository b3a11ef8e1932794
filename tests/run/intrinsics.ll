; Intrinsics at their edges. The arguments arrive at run time, so nothing is folded.

; EXPECT: i32 @fshl(i32 1, i32 -1, i32 4) == 31
; EXPECT: i32 @fshl(i32 1, i32 -1, i32 32) == 1
; EXPECT: i32 @fshl(i32 1, i32 -2147483648, i32 33) == 3
define i32 @fshl(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}
declare i32 @llvm.fshl.i32(i32, i32, i32)

; EXPECT: i8 @fshr(i8 1, i8 0, i8 1) == -128
; EXPECT: i8 @fshr(i8 1, i8 5, i8 8) == 5
define i8 @fshr(i8 %a, i8 %b, i8 %c) {
  %r = call i8 @llvm.fshr.i8(i8 %a, i8 %b, i8 %c)
  ret i8 %r
}
declare i8 @llvm.fshr.i8(i8, i8, i8)

; EXPECT: i64 @sadd_sat(i64 9223372036854775807, i64 1) == 9223372036854775807
; EXPECT: i64 @sadd_sat(i64 -9223372036854775807, i64 -5) == -9223372036854775808
; EXPECT: i64 @sadd_sat(i64 3, i64 -5) == -2
define i64 @sadd_sat(i64 %a, i64 %b) {
  %r = call i64 @llvm.sadd.sat.i64(i64 %a, i64 %b)
  ret i64 %r
}
declare i64 @llvm.sadd.sat.i64(i64, i64)

; EXPECT: i16 @usub_sat(i16 3, i16 5) == 0
; EXPECT: i16 @usub_sat(i16 -1, i16 1) == -2
define i16 @usub_sat(i16 %a, i16 %b) {
  %r = call i16 @llvm.usub.sat.i16(i16 %a, i16 %b)
  ret i16 %r
}
declare i16 @llvm.usub.sat.i16(i16, i16)

; EXPECT: i16 @ctlz(i16 0) == 16
; EXPECT: i16 @ctlz(i16 1) == 15
; EXPECT: i16 @ctlz(i16 -1) == 0
define i16 @ctlz(i16 %a) {
  %r = call i16 @llvm.ctlz.i16(i16 %a, i1 false)
  ret i16 %r
}
declare i16 @llvm.ctlz.i16(i16, i1)

; EXPECT: i64 @cttz(i64 0) == 64
; EXPECT: i64 @cttz(i64 4294967296) == 32
define i64 @cttz(i64 %a) {
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 false)
  ret i64 %r
}
declare i64 @llvm.cttz.i64(i64, i1)

; EXPECT: i64 @ctpop(i64 -1) == 64
; EXPECT: i64 @ctpop(i64 4294967297) == 2
define i64 @ctpop(i64 %a) {
  %r = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %r
}
declare i64 @llvm.ctpop.i64(i64)

; EXPECT: i8 @abs(i8 -128) == -128
; EXPECT: i8 @abs(i8 -7) == 7
define i8 @abs(i8 %a) {
  %r = call i8 @llvm.abs.i8(i8 %a, i1 false)
  ret i8 %r
}
declare i8 @llvm.abs.i8(i8, i1)

; EXPECT: i32 @bswap(i32 16909060) == 67305985
define i32 @bswap(i32 %a) {
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}
declare i32 @llvm.bswap.i32(i32)

; EXPECT: i5 @bitreverse(i5 1) == -16
; EXPECT: i5 @bitreverse(i5 6) == 12
define i5 @bitreverse(i5 %a) {
  %r = call i5 @llvm.bitreverse.i5(i5 %a)
  ret i5 %r
}
declare i5 @llvm.bitreverse.i5(i5)

; EXPECT: i8 @smin(i8 -1, i8 1) == -1
define i8 @smin(i8 %a, i8 %b) {
  %r = call i8 @llvm.smin.i8(i8 %a, i8 %b)
  ret i8 %r
}
declare i8 @llvm.smin.i8(i8, i8)

; EXPECT: i8 @ucmp(i32 -1, i32 1) == 1
; EXPECT: i8 @ucmp(i32 1, i32 -1) == -1
; EXPECT: i8 @ucmp(i32 4, i32 4) == 0
define i8 @ucmp(i32 %a, i32 %b) {
  %r = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  ret i8 %r
}
declare i8 @llvm.ucmp.i8.i32(i32, i32)

; EXPECT: i8 @reduce_add(<3 x i8> <i8 100, i8 100, i8 100>) == 44
define i8 @reduce_add(<3 x i8> %a) {
  %r = call i8 @llvm.vector.reduce.add.v3i8(<3 x i8> %a)
  ret i8 %r
}
declare i8 @llvm.vector.reduce.add.v3i8(<3 x i8>)

; EXPECT: i32 @reduce_umax(<4 x i32> <i32 1, i32 -2, i32 3, i32 0>) == -2
define i32 @reduce_umax(<4 x i32> %a) {
  %r = call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> %a)
  ret i32 %r
}
declare i32 @llvm.vector.reduce.umax.v4i32(<4 x i32>)

; EXPECT: float @sign(float 2.0, float -0.0) == -2.0
define float @sign(float %a, float %b) {
  %r = call float @llvm.copysign.f32(float %a, float %b)
  ret float %r
}
declare float @llvm.copysign.f32(float, float)

; EXPECT: float @down(float -0.5) == -1.0
; EXPECT: float @down(float -0.0) == -0.0
define float @down(float %a) {
  %r = call float @llvm.floor.f32(float %a)
  ret float %r
}
declare float @llvm.floor.f32(float)

; EXPECT: i1 @product_overflows(i32 65536, i32 32768) == true
; EXPECT: i1 @product_overflows(i32 65536, i32 -32768) == false
define i1 @product_overflows(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %a, i32 %b)
  %r = extractvalue { i32, i1 } %pair, 1
  ret i1 %r
}
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)

; The two ranges overlap.
; EXPECT: <4 x i8> @move(<4 x i8> <i8 1, i8 2, i8 3, i8 4>) == <i8 1, i8 1, i8 2, i8 3>
define <4 x i8> @move(<4 x i8> %a) {
  %from = alloca <4 x i8>
  %to = getelementptr i8, ptr %from, i8 1
  store <4 x i8> %a, ptr %from
  call void @llvm.memmove.p0.p0.i16(ptr %to, ptr %from, i16 3, i1 false)
  %r = load <4 x i8>, ptr %from
  ret <4 x i8> %r
}
declare void @llvm.memmove.p0.p0.i16(ptr, ptr, i16, i1)
