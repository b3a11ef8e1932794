; TARGETS: mips mipsel

; The assembler fills the slot, so the addition runs only if the branch is not taken.
; EXPECT: i32 @filled(i32 0) == 0
; EXPECT: i32 @filled(i32 4) == 5
define i32 @filled(i32 %x) {
  %y = call i32 asm "beqz $0, 1f; addiu $0, $0, 1; 1:", "=r,0,~{$1}"(i32 %x)
  ret i32 %y
}

; EXPECT: i32 @in_order(i32 0) == 1
define i32 @in_order(i32 %x) {
  %y = call i32 asm ".set push; .set noreorder; beqz $0, 1f; addiu $0, $0, 1; .set pop; 1:", "=r,0"(i32 %x)
  ret i32 %y
}

; EXPECT: i32 @named(i32 6, i32 7) == 1058
define i32 @named(i32 %x, i32 %y) {
  %z = call i32 asm "mult $$5, $2; mflo $$2; ins $0, $1, 9, 2; or $0, $0, ${3:z}; addiu $0, -8",
                    "=&{$2},{$5},r,rJ,~{hi},~{lo}"(i32 %x, i32 %y, i32 0)
  ret i32 %z
}

; EXPECT: i32 @jump(i32 0) == 1
; EXPECT: i32 @jump(i32 1) == 2
define i32 @jump(i32 %x) {
  callbr void asm "beqz $0, ${1:l}", "r,!i"(i32 %x) to label %on [label %zero]
on:
  ret i32 2
zero:
  ret i32 1
}

; EXPECT: i32 @memory(i32 41) == 42
define i32 @memory(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = call i32 asm "ll $0, $1; addiu $0, $0, 1", "=r,*^ZC"(ptr elementtype(i32) %slot)
  ret i32 %y
}
