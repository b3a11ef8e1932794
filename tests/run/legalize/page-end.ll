; Padding and lanes that are off touch no memory. The C file gives the end of a page, with none after it.
; EXCEPT: avr (it has no pages)

declare ptr @page_end()

; EXPECT: <3 x i32> @three() == <i32 2, i32 4, i32 6>
define <3 x i32> @three() {
  %end = call ptr @page_end()
  %place = getelementptr i32, ptr %end, i32 -3
  store volatile <3 x i32> <i32 1, i32 2, i32 3>, ptr %place, align 4
  %a = load volatile <3 x i32>, ptr %place, align 4
  %r = add <3 x i32> %a, %a
  ret <3 x i32> %r
}

; EXPECT: i32 @masked(i32 0) == -6
; EXPECT: i32 @masked(i32 5) == 14
; EXPECT: i32 @masked(i32 6) == 21
define i32 @masked(i32 %count) {
  %end = call ptr @page_end()
  %back = sub i32 0, %count
  %place = getelementptr i32, ptr %end, i32 %back
  %mask = call <6 x i1> @llvm.get.active.lane.mask.v6i1.i32(i32 0, i32 %count)
  call void @llvm.masked.store.v6i32.p0(<6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>, ptr align 4 %place,
                                        <6 x i1> %mask)
  %a = call <6 x i32> @llvm.masked.load.v6i32.p0(ptr align 4 %place, <6 x i1> %mask, <6 x i32> splat (i32 -1))
  %r = call i32 @llvm.vector.reduce.add.v6i32(<6 x i32> %a)
  ret i32 %r
}

; EXPECT: <4 x i16> @packed(<4 x i16> <i16 7, i16 0, i16 0, i16 9>) == <i16 7, i16 -1, i16 -1, i16 9>
define <4 x i16> @packed(<4 x i16> %a) {
  %end = call ptr @page_end()
  %place = getelementptr i16, ptr %end, i32 -2
  %mask = icmp ne <4 x i16> %a, zeroinitializer
  call void @llvm.masked.compressstore.v4i16(<4 x i16> %a, ptr align 2 %place, <4 x i1> %mask)
  %r = call <4 x i16> @llvm.masked.expandload.v4i16(ptr align 2 %place, <4 x i1> %mask, <4 x i16> splat (i16 -1))
  ret <4 x i16> %r
}

; Of two lanes with one address, the later is stored last.
; EXPECT: <4 x i8> @scattered(<4 x i8> <i8 -1, i8 0, i8 -2, i8 -1>) == <i8 4, i8 0, i8 3, i8 4>
define <4 x i8> @scattered(<4 x i8> %offsets) {
  %end = call ptr @page_end()
  %places = getelementptr i8, ptr %end, <4 x i8> %offsets
  %mask = icmp slt <4 x i8> %offsets, zeroinitializer
  call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x ptr> %places, <4 x i1> %mask)
  %r = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> %places, <4 x i1> %mask, <4 x i8> zeroinitializer)
  ret <4 x i8> %r
}

declare <6 x i1> @llvm.get.active.lane.mask.v6i1.i32(i32, i32)
declare void @llvm.masked.store.v6i32.p0(<6 x i32>, ptr, <6 x i1>)
declare <6 x i32> @llvm.masked.load.v6i32.p0(ptr, <6 x i1>, <6 x i32>)
declare i32 @llvm.vector.reduce.add.v6i32(<6 x i32>)
declare void @llvm.masked.compressstore.v4i16(<4 x i16>, ptr, <4 x i1>)
declare <4 x i16> @llvm.masked.expandload.v4i16(ptr, <4 x i1>, <4 x i16>)
declare void @llvm.masked.scatter.v4i8.v4p0(<4 x i8>, <4 x ptr>, <4 x i1>)
declare <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr>, <4 x i1>, <4 x i8>)
