
@initial = private constant [SIZE x i8] c"BEFORE"

define void @start() noinline {
  call void @llvm.memcpy.p0.p0.i32(ptr @memory, ptr @initial, i32 SIZE, i1 false)
  call void @case0()
  ret void
}
