; The intrinsics that move lanes, and those of llvm.vp.

; EXPECT: <4 x i8> @weave(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>) == <i8 3, i8 2, i8 4, i8 1>
define <4 x i8> @weave(<2 x i8> %a, <2 x i8> %b) {
  %woven = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %a, <2 x i8> %b)
  %r = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> %woven, <4 x i8> %woven, i32 1)
  ret <4 x i8> %r
}

; EXPECT: <6 x i8> @thirds(<6 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6>) == <i8 1, i8 2, i8 3, i8 6, i8 5, i8 6>
define <6 x i8> @thirds(<6 x i8> %a) {
  %all = call { <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave3.v6i8(<6 x i8> %a)
  %last = extractvalue { <2 x i8>, <2 x i8>, <2 x i8> } %all, 2
  %r = call <6 x i8> @llvm.vector.insert.v6i8.v2i8(<6 x i8> %a, <2 x i8> %last, i64 2)
  ret <6 x i8> %r
}

; EXPECT: <4 x i8> @compress(i4 6) == <i8 2, i8 3, i8 7, i8 8>
; EXPECT: <4 x i8> @compress(i4 -1) == <i8 1, i8 2, i8 3, i8 4>
define <4 x i8> @compress(i4 %bits) {
  %mask = bitcast i4 %bits to <4 x i1>
  %r = call <4 x i8> @llvm.experimental.vector.compress.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i1> %mask,
                                                             <4 x i8> <i8 5, i8 6, i8 7, i8 8>)
  ret <4 x i8> %r
}

; EXPECT: i8 @active(i32 5, i32 8) == 3
; EXPECT: i8 @active(i32 -2, i32 -1) == 1
; EXPECT: i8 @active(i32 0, i32 100000) == 8
define i8 @active(i32 %first, i32 %end) {
  %mask = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %first, i32 %end)
  %off = xor <8 x i1> %mask, splat (i1 true)
  %r = call i8 @llvm.experimental.cttz.elts.i8.v8i1(<8 x i1> %off, i1 false)
  ret i8 %r
}

; The lanes that would divide by zero are masked, or past the length.
; EXPECT: i32 @divide(<4 x i32> <i32 2, i32 0, i32 5, i32 0>, i32 3) == 71
; EXPECT: i32 @divide(<4 x i32> <i32 2, i32 0, i32 0, i32 0>, i32 2) == 51
define i32 @divide(<4 x i32> %b, i32 %length) {
  %mask = xor <4 x i1> <i1 false, i1 true, i1 false, i1 false>, splat (i1 true)
  %q = call <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32> splat (i32 100), <4 x i32> %b, <4 x i1> %mask, i32 %length)
  %r = call i32 @llvm.vp.reduce.add.v4i32(i32 1, <4 x i32> %q, <4 x i1> %mask, i32 %length)
  ret i32 %r
}

; EXPECT: <4 x i16> @merge(<4 x i16> <i16 -1, i16 2, i16 -3, i16 -4>) == <i16 1, i16 2, i16 3, i16 -4>
define <4 x i16> @merge(<4 x i16> %a) {
  %negative = call <4 x i1> @llvm.vp.icmp.v4i16(<4 x i16> %a, <4 x i16> zeroinitializer, metadata !"slt",
                                                <4 x i1> splat (i1 true), i32 4)
  %absolute = call <4 x i16> @llvm.vp.abs.v4i16(<4 x i16> %a, i1 false, <4 x i1> splat (i1 true), i32 4)
  %r = call <4 x i16> @llvm.vp.merge.v4i16(<4 x i1> %negative, <4 x i16> %absolute, <4 x i16> %a, i32 3)
  ret <4 x i16> %r
}

@table = global [8 x i8] [i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16, i8 17]

; EXPECT: <2 x i8> @strided(i32 3) == <i8 26, i8 13>
define <2 x i8> @strided(i32 %length) {
  %a = call <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i16(ptr @table, i16 3, <4 x i1> splat (i1 true),
                                                                    i32 %length)
  %reversed = call <4 x i8> @llvm.experimental.vp.reverse.v4i8(<4 x i8> %a, <4 x i1> splat (i1 true), i32 %length)
  %all = call <4 x i8> @llvm.vp.merge.v4i8(<4 x i1> splat (i1 true), <4 x i8> %reversed, <4 x i8> zeroinitializer,
                                           i32 %length)
  %r = call <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v4i8(<2 x i8> zeroinitializer, <4 x i8> %all)
  ret <2 x i8> %r
}

; EXPECT: i8 @last_odd(<4 x i8> <i8 1, i8 4, i8 7, i8 8>) == 7
; EXPECT: i8 @last_odd(<4 x i8> <i8 2, i8 4, i8 6, i8 8>) == -1
define i8 @last_odd(<4 x i8> %a) {
  %odd = trunc <4 x i8> %a to <4 x i1>
  %r = call i8 @llvm.experimental.vector.extract.last.active.v4i8(<4 x i8> %a, <4 x i1> %odd, i8 -1)
  ret i8 %r
}

declare <4 x i8> @llvm.experimental.vp.strided.load.v4i8.p0.i16(ptr, i16, <4 x i1>, i32)
declare <4 x i8> @llvm.experimental.vp.reverse.v4i8(<4 x i8>, <4 x i1>, i32)
declare <4 x i8> @llvm.vp.merge.v4i8(<4 x i1>, <4 x i8>, <4 x i8>, i32)
declare <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v4i8(<2 x i8>, <4 x i8>)
declare i8 @llvm.experimental.vector.extract.last.active.v4i8(<4 x i8>, <4 x i1>, i8)
declare <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8>, <2 x i8>)
declare <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8>, <4 x i8>, i32)
declare { <2 x i8>, <2 x i8>, <2 x i8> } @llvm.vector.deinterleave3.v6i8(<6 x i8>)
declare <6 x i8> @llvm.vector.insert.v6i8.v2i8(<6 x i8>, <2 x i8>, i64)
declare <4 x i8> @llvm.experimental.vector.compress.v4i8(<4 x i8>, <4 x i1>, <4 x i8>)
declare <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32, i32)
declare i8 @llvm.experimental.cttz.elts.i8.v8i1(<8 x i1>, i1)
declare <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32>, <4 x i32>, <4 x i1>, i32)
declare i32 @llvm.vp.reduce.add.v4i32(i32, <4 x i32>, <4 x i1>, i32)
declare <4 x i1> @llvm.vp.icmp.v4i16(<4 x i16>, <4 x i16>, metadata, <4 x i1>, i32)
declare <4 x i16> @llvm.vp.abs.v4i16(<4 x i16>, i1, <4 x i1>, i32)
declare <4 x i16> @llvm.vp.merge.v4i16(<4 x i1>, <4 x i16>, <4 x i16>, i32)
