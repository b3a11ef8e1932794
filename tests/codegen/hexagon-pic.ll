; TARGETS: hexagon
; FLAGS: -relocation-model=pic

@own = internal global [4 x i32] zeroinitializer
@other = external global i32
@anywhere = external thread_local global i32
@initial = external thread_local(initialexec) global i32

; CHECK-LABEL: local:
; CHECK-NOT: _GLOBAL_OFFSET_TABLE_
; CHECK: = add(pc,##own{{.*}}@PCREL
define ptr @local() nounwind {
  ret ptr getelementptr (i32, ptr @own, i32 2)
}

; CHECK-LABEL: preemptible:
; CHECK: r26 = add(pc,##_GLOBAL_OFFSET_TABLE_@PCREL)
; CHECK: = memw(r26+##other@GOT)
define ptr @preemptible() nounwind {
  ret ptr @other
}

; CHECK-LABEL: dynamic:
; CHECK: r0 = add(r26,##anywhere@GDGOT)
define ptr @dynamic() nounwind {
  ret ptr @anywhere
}

; CHECK-LABEL: at_start:
; CHECK: = memw(r26+##initial@IEGOT)
define ptr @at_start() nounwind {
  ret ptr @initial
}
