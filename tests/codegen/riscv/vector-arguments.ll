; TARGETS: riscv32

; A vector of more than two registers comes by reference, with a register's width for each lane.
; CHECK-LABEL: last_lane:
; CHECK-NEXT: {{lw|lbu?}} a0, 12(a0)
define i8 @last_lane(<4 x i8> %vector) nounwind {
  %lane = extractelement <4 x i8> %vector, i32 3
  ret i8 %lane
}
