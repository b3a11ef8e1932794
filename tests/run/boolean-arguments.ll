; A boolean with no `zeroext` still fills its byte, as C compilers expect.

declare i8 @as_byte(i1)

; EXPECT: i8 @odd(i8 -1) == 1
; EXPECT: i8 @odd(i8 -2) == 0
define i8 @odd(i8 %number) {
  %bit = trunc i8 %number to i1
  %byte = call i8 @as_byte(i1 %bit)
  ret i8 %byte
}
