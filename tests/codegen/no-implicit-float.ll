; TARGETS: x86_64

; CHECK-NOT: xmm
; CHECK: ret
define void @copy(ptr noalias %to, ptr noalias %from) noimplicitfloat {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 32, i1 false)
  call void @llvm.memset.p0.i64(ptr %from, i8 0, i64 32, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
