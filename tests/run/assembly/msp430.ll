; TARGETS: msp430

; EXPECT: i16 @operands(i16 4660, i16 2) == 13332
define i16 @operands(i16 %x, i16 %y) {
  %slot = alloca i16
  store i16 %y, ptr %slot
  %z = call i16 asm "swpb $0\0A\09add $2, $0", "=r,0,*m"(i16 %x, ptr elementtype(i16) %slot)
  ret i16 %z
}
