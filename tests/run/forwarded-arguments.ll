; EXCEPT: avr (it has one convention)
; EXCEPT: ppc64le (no jump may leave the module)
; EXCEPT: s390x (its fifth argument is in a register that a callee must keep)
; EXPECT: i32 @forwards() == 10

@text = constant [12 x i8] c"%d %g %d %s\00"
@end = constant [4 x i8] c"end\00"
declare i32 @sprintf(ptr, ptr, ...)

define i32 @scrambles() {
  %buffer = alloca [32 x i8]
  %length = call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr @text, i32 1, double 2.0, i32 3, ptr @end)
  ret i32 %length
}

define i32 @thunk(ptr %buffer, ptr %format, ...) {
  call i32 @scrambles()
  %length = musttail call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr %format, ...)
  ret i32 %length
}

define i32 @forwards() {
  %buffer = alloca [32 x i8]
  %length = call i32 (ptr, ptr, ...) @thunk(ptr %buffer, ptr @text, i32 1, double 25.0, i32 3, ptr @end)
  ret i32 %length
}
