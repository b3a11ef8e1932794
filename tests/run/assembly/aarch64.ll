; TARGETS: aarch64

; EXPECT: i32 @views(i32 5, i64 -1) == 4105
define i32 @views(i32 %x, i64 %y) {
  %z = call i32 asm "add ${0:w}, ${1:w}, ${2:w}; add $0, $0, $3; sub $0, $0, $4; add $0, $0, $5", "=&r,r,rz,I,r,I"
                    (i32 %x, i32 0, i32 4096, i64 %y, i32 3)
  ret i32 %z
}

; EXPECT: float @floats(float 1.5, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>) == 4.5
define float @floats(float %x, <4 x float> %v) {
  %y = call float asm "dup ${0:s}, $2.s[2]; fadd ${0:s}, ${0:s}, ${1:s}", "=&w,x,{v9}"(float %x, <4 x float> %v)
  ret float %y
}

; Neither register is ever allocated, and the second must be saved.
; EXPECT: i64 @unallocated(i64 20) == 41
define i64 @unallocated(i64 %x) {
  %y = call i64 asm "bl 1f; 1: add x17, x16, x16; add x17, x17, 1", "={x17},{x16},~{lr}"(i64 %x)
  ret i64 %y
}

; EXPECT: i32 @exclusive(i32 41) == 42
define i32 @exclusive(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call { i32, i32 } asm "1: ldxr ${0:w}, $2; add ${0:w}, ${0:w}, #1; stxr ${1:w}, ${0:w}, $2; cbnz ${1:w}, 1b",
                        "=&r,=&r,=*Q,*Q"(ptr elementtype(i32) %slot, ptr elementtype(i32) %slot)
  %y = load i32, ptr %slot
  ret i32 %y
}

; EXPECT: i32 @flags(i64 3) == 1
define i32 @flags(i64 %x) {
  %y = call i32 asm "cmp $1, 2", "={@cchi},r"(i64 %x)
  ret i32 %y
}

; EXPECT: i32 @jump(i32 4) == 4
; EXPECT: i32 @jump(i32 5) == 106
define i32 @jump(i32 %x) {
  %y = callbr i32 asm "and $0, $1, 1; add $0, $0, $1; tbnz $1, 0, ${2:l}", "=&{x1},r,!i"(i32 %x) to label %on [label %odd]
on:
  ret i32 %y
odd:
  %z = add i32 %y, 100
  ret i32 %z
}
