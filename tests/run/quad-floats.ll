; On a 32-bit machine, the library's routines give these results through memory.
; EXCEPT: avr arm mips mipsel (their libraries have no such routines)

; EXPECT: i32 @scaled(i32 7, float 1.5) == 10
define i32 @scaled(i32 %n, float %x) {
  %a = sitofp i32 %n to fp128
  %b = fpext float %x to fp128
  %product = fmul fp128 %a, %b
  %r = fptosi fp128 %product to i32
  ret i32 %r
}

; EXPECT: i64 @unsigned(i32 -2) == 4294967294
define i64 @unsigned(i32 %n) {
  %wide = uitofp i32 %n to fp128
  %whole = fptosi fp128 %wide to i64
  ret i64 %whole
}
