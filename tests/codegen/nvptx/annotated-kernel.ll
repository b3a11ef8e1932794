; TARGETS: nvptx64

; CHECK: .entry old
define void @old() {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @old, !"kernel", i32 1}
