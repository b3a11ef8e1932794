; TARGETS: x86_64 aarch64
; LINK: -Wl,--wrap=__stack_chk_fail
; EXPECT: i32 @is_caught(i32 16) == 0
; EXPECT: i32 @is_caught(i32 48) == 1
; EXPECT: i32 @is_probed(i32 0) == 1
; EXPECT: i32 @is_probed(i32 1) == 1

declare i32 @is_caught(i32)
declare i32 @is_probed(i32)

define void @overflows(i32 %count) sspstrong {
  %buffer = alloca [16 x i8]
  call void @llvm.memset.p0.i32(ptr %buffer, i8 65, i32 %count, i1 true)
  ret void
}

define void @deep() "probe-stack"="inline-asm" {
  %buffer = alloca [70000 x i8]
  store volatile i8 1, ptr %buffer
  ret void
}

define void @dynamic(i64 %bytes) "probe-stack"="inline-asm" {
  %buffer = alloca i8, i64 %bytes
  store volatile i8 1, ptr %buffer
  ret void
}
