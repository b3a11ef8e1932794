; half and bfloat round once, whatever they are computed in.
; EXCEPT: avr riscv64 ppc64le s390x mips mipsel sparc64 (their run-time libraries have no routines for half)

; EXPECT: half @add(half 0xH3C00, half 0xH1000) == 0xH3C00
; EXPECT: half @add(half 0xH3C01, half 0xH1000) == 0xH3C02
; EXPECT: half @add(half 0xH7BFF, half 0xH7BFF) == 0xH7C00
define half @add(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}

; Through float, each of these would land on a tie and round down.
; EXPECT: half @half_of(double 0x3FF0020000000001) == 0xH3C01
define half @half_of(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}

; EXPECT: bfloat @bfloat_of(double 0x3FF0100000000001) == 0xR3F81
; EXPECT: bfloat @bfloat_of(double 0x3FF0100000000000) == 0xR3F80
; EXPECT: bfloat @bfloat_of(double -1.0e300) == 0xRFF80
; EXPECT: bfloat @bfloat_of(double 0x7FF8000000000000) == 0xR7FC0
define bfloat @bfloat_of(double %x) {
  %r = fptrunc double %x to bfloat
  ret bfloat %r
}

; EXPECT: bfloat @bfloat_of_integer(i32 1077936129) == 0xR4E81
; EXPECT: bfloat @bfloat_of_integer(i32 -1077936128) == 0xRCE80
define bfloat @bfloat_of_integer(i32 %x) {
  %r = sitofp i32 %x to bfloat
  ret bfloat %r
}

; The product, 17/16 squared, is a tie, which the tiny addend breaks.
; EXPECT: bfloat @fused(bfloat 0xR3F88, bfloat 0xR0080) == 0xR3F91
; EXPECT: bfloat @fused(bfloat 0xR3F88, bfloat 0xR8080) == 0xR3F90
define bfloat @fused(bfloat %a, bfloat %c) {
  %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %a, bfloat %c)
  ret bfloat %r
}

; EXPECT: i32 @order(half 0xH3C00, half 0xH4000) == 1
; EXPECT: i32 @order(half 0xH7E00, half 0xH4000) == 2
define i32 @order(half %a, half %b) {
  %less = fcmp olt half %a, %b
  %chosen = select i1 %less, half %a, half %b
  %r = fptosi half %chosen to i32
  ret i32 %r
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
