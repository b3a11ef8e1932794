; Data that assembly defines, in a function and in the module.
; EXCEPT: avr (it has its own test)

; EXPECT: i32 @in_a_section() == 42
@answer = external dso_local global i32
define i32 @in_a_section() {
  call void asm sideeffect ".pushsection .rodata\0A.p2align 2\0Aanswer: .long ${0:c} + ${1:n}\0A.popsection", "i,n"(i32 50, i32 8)
  %x = load volatile i32, ptr @answer
  ret i32 %x
}

module asm ".data"
module asm ".p2align 2"
module asm ".globl listed"
module asm "listed: .long 11, 2f - listed"
module asm "2: .set other, listed + 4"
@other = external dso_local global i32

; EXPECT: i32 @from_the_module() == 8
define i32 @from_the_module() {
  %x = load i32, ptr @other
  ret i32 %x
}
