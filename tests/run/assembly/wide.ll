; An operand in several registers.
; EXCEPT: avr msp430 (an operand takes at most four)

; EXPECT: i128 @wide(i128 85070591730234615865843651857942052865) == 85070591730234615865843651857942052865
define i128 @wide(i128 %x) {
  %y = call i128 asm "", "=r,0"(i128 %x)
  ret i128 %y
}
