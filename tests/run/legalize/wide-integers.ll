; Integers beyond the run-time library: division, shifts through memory, odd widths and conversions.

; EXPECT: i64 @divide(i64 1, i64 3) == 5764607523034234883
; EXPECT: i64 @divide(i64 -7, i64 1000000007) == -5169336636594309467
; EXPECT: i64 @divide(i64 0, i64 -1) == 0
; EXPECT: i64 @divide(i64 12345, i64 -77) == -374325163833391840
define i64 @divide(i64 %x, i64 %y) {
  %wide = sext i64 %x to i200
  %a = shl i200 %wide, 130
  %b = sext i64 %y to i200
  %signed = sdiv i200 %a, %b
  %rest = srem i200 %a, %b
  %unsigned = udiv i200 %a, %b
  %middle = lshr i200 %signed, 70
  %one = add i200 %middle, %rest
  %all = xor i200 %one, %unsigned
  %low = trunc i200 %all to i64
  ret i64 %low
}

; EXPECT: i64 @shifts(i16 0) == -81985529216486894
; EXPECT: i64 @shifts(i16 63) == -81985529216486896
; EXPECT: i64 @shifts(i16 64) == -81985529216486896
; EXPECT: i64 @shifts(i16 470) == 2853843513872
; EXPECT: i64 @shifts(i16 511) == -2
define i64 @shifts(i16 %count) {
  %n = zext i16 %count to i512
  %up = shl i512 81985529216486895, %n
  %down = ashr i512 %up, %n
  %top = lshr i512 -3, %n
  %both = xor i512 %down, %top
  %low = trunc i512 %both to i64
  ret i64 %low
}

; EXPECT: i32 @rotate(i32 0) == -1234567
; EXPECT: i32 @rotate(i32 131) == -2469133
; EXPECT: i32 @rotate(i32 -1) == -10
define i32 @rotate(i32 %count) {
  %n = sext i32 %count to i130
  %r = call i130 @llvm.fshl.i130(i130 -1234567, i130 -1234567, i130 %n)
  %low = trunc i130 %r to i32
  ret i32 %low
}

; A tie goes to the even neighbour, unless a bit far below breaks it.
; EXPECT: double @to_double(i64 9007199254740993, i8 0) == 0x4CB0000000000000
; EXPECT: double @to_double(i64 9007199254740993, i8 1) == 0x4CB0000000000001
; EXPECT: double @to_double(i64 -9007199254740995, i8 0) == 0xCCB0000000000002
; EXPECT: double @to_double(i64 0, i8 0) == 0.0
define double @to_double(i64 %high, i8 %low) {
  %wide = sext i64 %high to i256
  %raised = shl i256 %wide, 151
  %rest = zext i8 %low to i256
  %whole = or i256 %raised, %rest
  %r = sitofp i256 %whole to double
  ret double %r
}

; EXPECT: float @overflows(i8 127) == 0x47E0000000000000
; EXPECT: float @overflows(i8 -128) == 0x7FF0000000000000
; EXPECT: float @overflows(i8 -1) == 0x7FF0000000000000
define float @overflows(i8 %power) {
  %n = zext i8 %power to i256
  %whole = shl i256 1, %n
  %r = uitofp i256 %whole to float
  ret float %r
}

; EXPECT: i64 @from_float(float 0xC7A8000000000000) == -13194139533312
; EXPECT: i64 @from_float(float 0x3FEF000000000000) == 0
; EXPECT: i64 @from_float(float 0x7FF0000000000000) == -1
; EXPECT: i64 @from_float(float 0x7FF8000000000000) == 0
define i64 @from_float(float %x) {
  %whole = call i160 @llvm.fptosi.sat.i160.f32(float %x)
  %high = ashr i160 %whole, 80
  %r = trunc i160 %high to i64
  ret i64 %r
}

; EXPECT: i32 @fixed(i16 384, i16 -640) == -62849178
; EXPECT: i32 @fixed(i16 32767, i16 3) == 25133055
; EXPECT: i32 @fixed(i16 -32768, i16 -32768) == 2147418368
define i32 @fixed(i16 %a, i16 %b) {
  %product = call i16 @llvm.smul.fix.sat.i16(i16 %a, i16 %b, i32 8)
  %quotient = call i16 @llvm.sdiv.fix.sat.i16(i16 %a, i16 %b, i32 8)
  %high = zext i16 %product to i32
  %raised = shl i32 %high, 16
  %low = zext i16 %quotient to i32
  %r = or i32 %raised, %low
  ret i32 %r
}

declare i130 @llvm.fshl.i130(i130, i130, i130)
declare i160 @llvm.fptosi.sat.i160.f32(float)
declare i16 @llvm.smul.fix.sat.i16(i16, i16, i32)
declare i16 @llvm.sdiv.fix.sat.i16(i16, i16, i32)
