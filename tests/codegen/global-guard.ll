; TARGETS: x86_64 s390x ppc64le

; CHECK: __stack_chk_guard
define void @guarded() sspreq {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"stack-protector-guard", !"global"}
