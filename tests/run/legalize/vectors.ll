; Vectors that are widened, split or scalarised, and masks that change their width.

; EXPECT: <5 x i8> @round_trip(<5 x i8> <i8 1, i8 -2, i8 127, i8 -128, i8 9>) == <i8 0, i8 0, i8 -31, i8 32, i8 -2>
define <5 x i8> @round_trip(<5 x i8> %a) {
  %wide = sext <5 x i8> %a to <5 x i32>
  %real = sitofp <5 x i32> %wide to <5 x float>
  %scaled = fmul <5 x float> %real, splat (float -0.75)
  %whole = fptosi <5 x float> %scaled to <5 x i16>
  %thirds = sdiv <5 x i16> %whole, splat (i16 3)
  %r = trunc <5 x i16> %thirds to <5 x i8>
  ret <5 x i8> %r
}

; EXPECT: <8 x i8> @bytes(<8 x i8> <i8 1, i8 -2, i8 127, i8 -128, i8 9, i8 77, i8 -91, i8 0>) == <i8 0, i8 -1, i8 15, i8 -16, i8 81, i8 9, i8 -12, i8 0>
define <8 x i8> @bytes(<8 x i8> %a) {
  %square = mul <8 x i8> %a, %a
  %eighth = ashr <8 x i8> %a, splat (i8 3)
  %above = icmp ugt <8 x i8> %square, %a
  %r = select <8 x i1> %above, <8 x i8> %square, <8 x i8> %eighth
  ret <8 x i8> %r
}

; The mask comes from lanes of 64 or of 8 bits, and chooses between lanes of 16.
; EXPECT: <4 x i16> @mask_in_phi(i1 true, <4 x i8> <i8 -1, i8 5, i8 0, i8 -7>) == <i16 1, i16 2, i16 -1, i16 -1>
; EXPECT: <4 x i16> @mask_in_phi(i1 false, <4 x i8> <i8 -1, i8 5, i8 0, i8 -7>) == <i16 -1, i16 -1, i16 3, i16 -1>
define <4 x i16> @mask_in_phi(i1 %which, <4 x i8> %a) {
entry:
  %zero = icmp eq <4 x i8> %a, zeroinitializer
  br i1 %which, label %wide, label %join
wide:
  %long = sext <4 x i8> %a to <4 x i64>
  %small = icmp slt <4 x i64> %long, <i64 0, i64 4294967296, i64 -4294967296, i64 -7>
  br label %join
join:
  %mask = phi <4 x i1> [ %zero, %entry ], [ %small, %wide ]
  %r = select <4 x i1> %mask, <4 x i16> <i16 1, i16 2, i16 3, i16 4>, <4 x i16> splat (i16 -1)
  ret <4 x i16> %r
}

; EXPECT: i19 @reverse_bits(i19 -200000) == 6777
define i19 @reverse_bits(i19 %x) {
  %mask = bitcast i19 %x to <19 x i1>
  %reversed = call <19 x i1> @llvm.vector.reverse.v19i1(<19 x i1> %mask)
  %r = bitcast <19 x i1> %reversed to i19
  ret i19 %r
}

; EXPECT: <6 x i16> @shuffle(i16 100) == <i16 361, i16 100, i16 0, i16 10000, i16 17, i16 4>
define <6 x i16> @shuffle(i16 %x) {
  %steps = call <20 x i16> @llvm.stepvector.v20i16()
  %a = insertelement <20 x i16> %steps, i16 %x, i16 9
  %b = mul <20 x i16> %a, %a
  %r = shufflevector <20 x i16> %a, <20 x i16> %b, <6 x i32> <i32 39, i32 9, i32 0, i32 29, i32 17, i32 22>
  ret <6 x i16> %r
}

; EXPECT: i5 @by_index(i8 2, i8 2) == 7
; EXPECT: i5 @by_index(i8 0, i8 2) == -3
define i5 @by_index(i8 %written, i8 %read) {
  %changed = insertelement <3 x i5> <i5 1, i5 2, i5 -3>, i5 7, i8 %written
  %r = extractelement <3 x i5> %changed, i8 %read
  ret i5 %r
}

; EXPECT: i32 @reduce(<7 x i32> <i32 3, i32 -9, i32 4, i32 1, i32 5, i32 2, i32 60>) == 6
define i32 @reduce(<7 x i32> %a) {
  %sum = call i32 @llvm.vector.reduce.add.v7i32(<7 x i32> %a)
  %most = call i32 @llvm.vector.reduce.smax.v7i32(<7 x i32> %a)
  %r = sub i32 %sum, %most
  ret i32 %r
}

; The bytes around a vector stay as they are.
; EXPECT: <9 x i8> @store_seven(i8 5) == <i8 -1, i8 5, i8 5, i8 5, i8 5, i8 5, i8 5, i8 5, i8 -1>
define <9 x i8> @store_seven(i8 %x) {
  %memory = alloca <16 x i8>
  store volatile <16 x i8> splat (i8 -1), ptr %memory
  %first = insertelement <7 x i8> poison, i8 %x, i32 0
  %all = shufflevector <7 x i8> %first, <7 x i8> poison, <7 x i32> zeroinitializer
  %place = getelementptr i8, ptr %memory, i32 1
  store <7 x i8> %all, ptr %place, align 1
  %r = load volatile <9 x i8>, ptr %memory
  ret <9 x i8> %r
}

declare <19 x i1> @llvm.vector.reverse.v19i1(<19 x i1>)
declare <20 x i16> @llvm.stepvector.v20i16()
declare i32 @llvm.vector.reduce.add.v7i32(<7 x i32>)
declare i32 @llvm.vector.reduce.smax.v7i32(<7 x i32>)
