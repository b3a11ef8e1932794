; TARGETS: avr

; EXPECT: i32 @bytes(i32 16909060) == 67240705
define i32 @bytes(i32 %x) {
  %y = call i32 asm "mov __tmp_reg__, ${0:A}\0Amov ${0:A}, ${0:D}\0Amov ${0:D}, r0", "=r,0"(i32 %x)
  ret i32 %y
}

; EXPECT: i8 @loop(i8 4) == 12
define i8 @loop(i8 %n) {
  %both = call { i8, i8 } asm "clr $0\0A1: subi $0, $3\0Adec $1\0Abrne 1b\0Arjmp .+2\0Aclr $0", "=&d,=r,1,n"(i8 %n, i8 -3)
  %sum = extractvalue { i8, i8 } %both, 0
  ret i8 %sum
}

@text = global [2 x i8] c"ab"

; EXPECT: i8 @pointer() == 98
define i8 @pointer() {
  %both = call { i8, ptr } asm "ld $0, ${1:a}+\0Ald $0, ${1:a}", "=&r,=e,1"(ptr @text)
  %second = extractvalue { i8, ptr } %both, 0
  ret i8 %second
}
