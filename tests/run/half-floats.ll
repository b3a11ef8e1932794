; Halves go to and from the library's routines in the registers that the ABI has for them.
; EXCEPT: avr riscv64 ppc64le s390x mips mipsel sparc64 (their libraries have no such routines)

; EXPECT: half @sum(half 1.5, half 2.25) == 3.75
define half @sum(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}
