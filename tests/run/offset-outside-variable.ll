; An address may leave its variable on the way, however far, so long as the access is inside.
; EXCEPT: avr msp430 (an address has 16 bits)

@table = internal global [4 x i32] [i32 10, i32 11, i32 12, i32 13]

; EXPECT: i32 @before(i32 167792) == 11
define i32 @before(i32 %offset) {
  %address = getelementptr i8, ptr getelementptr (i8, ptr @table, i32 -167788), i32 %offset
  %value = load i32, ptr %address
  ret i32 %value
}

; EXPECT: i32 @after(i32 -899992) == 12
define i32 @after(i32 %offset) {
  %address = getelementptr i8, ptr getelementptr (i8, ptr @table, i32 900000), i32 %offset
  %value = load i32, ptr %address
  ret i32 %value
}
