; TARGETS: mips mipsel
; FLAGS: -relocation-model=pic

; CHECK-LABEL: both_halves:
; CHECK: multu
; CHECK-NOT: mul
; CHECK: jr $ra
; CHECK-NEXT: mf
define i64 @both_halves(i32 %a, i32 %b) nounwind {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  ret i64 %product
}

; CHECK-LABEL: unaligned:
; CHECK: lwl
; CHECK-NEXT: jr $ra
; CHECK-NEXT: lwr
define i32 @unaligned(ptr %p) nounwind {
  %x = load i32, ptr %p, align 1
  ret i32 %x
}

@count = external global i32
; CHECK-LABEL: leaf:
; CHECK-NOT: $sp
; CHECK: %got(count)($gp)
define i32 @leaf() nounwind {
  %x = load i32, ptr @count
  ret i32 %x
}

declare void @other()
; CHECK-LABEL: caller:
; CHECK: lw $t9, %call16(other)($s7)
; CHECK-NEXT: jalr $t9
; CHECK-NEXT: move $gp, $s7
; CHECK: jr $ra
; CHECK-NEXT: addiu $sp, $sp, 24
define void @caller() nounwind {
  call void @other()
  ret void
}
