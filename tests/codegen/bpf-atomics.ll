; The kernel's verifier would refuse a loop around compare-and-swap.
; TARGETS: bpfel bpfeb

; CHECK-LABEL: set_bits:
; CHECK-NOT: goto
; CHECK: = atomic_fetch_or((u64 *)(r1 + 0), r
; CHECK: = atomic_fetch_and((u32 *)(r2 + 0), w
; CHECK: = atomic_fetch_xor((u32 *)(r2 + 0), w
; CHECK-NOT: goto
; CHECK: exit
define i32 @set_bits(ptr %pair, ptr %word) nounwind {
  %a = atomicrmw or ptr %pair, i64 6 seq_cst
  %b = atomicrmw and ptr %word, i32 5 seq_cst
  %c = atomicrmw xor ptr %word, i32 %b seq_cst
  ret i32 %c
}
