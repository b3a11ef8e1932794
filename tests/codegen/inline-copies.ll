; These two must not call the library, as they may be part of it.
; TARGETS: x86_64 aarch64 riscv64

; CHECK-LABEL: copy_and_fill:
; CHECK-NOT: mem
; CHECK: .size
define void @copy_and_fill(ptr %to, ptr %from, i8 %byte) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %to, ptr %from, i64 300, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr %from, i8 %byte, i64 300, i1 false)
  ret void
}

declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.inline.p0.i64(ptr, i8, i64, i1)
