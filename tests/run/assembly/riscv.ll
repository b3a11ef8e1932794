; TARGETS: riscv64 riscv32

; EXPECT: i32 @choices(i32 5) == 22
define i32 @choices(i32 %x) {
  %y = call i32 asm "add${2:i} $0, $1, $2", "=r,r,rI"(i32 %x, i32 12)
  %z = call i32 asm "add${2:i} $0, $1, $2; or $0, $0, ${3:z}", "=r,r,rI,rJ"(i32 %y, i32 %x, i32 0)
  ret i32 %z
}

; The upper bits of a register say nothing of an i32.
; EXPECT: i32 @is_negative() == 1
define i32 @is_negative() {
  %y = call i32 asm "li $0, 0x80000001", "=r"()
  %less = icmp slt i32 %y, 0
  %z = zext i1 %less to i32
  ret i32 %z
}

; EXPECT: i32 @unallocated(i32 20) == 40
define i32 @unallocated(i32 %x) {
  %y = call i32 asm "jal 1f; 1: add a3, t6, t6", "={x13},{x31},~{x1}"(i32 %x)
  ret i32 %y
}

; EXPECT: i32 @memory(i32 41) == 42
define i32 @memory(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void asm "amoadd.w zero, $1, $0", "=*A,r"(ptr elementtype(i32) %slot, i32 1)
  %y = call i32 asm "lw $0, $1", "=r,*m"(ptr elementtype(i32) %slot)
  ret i32 %y
}

; EXPECT: i32 @rounded(double 2.5) == 3
define i32 @rounded(double %x) {
  %y = call i32 asm "fcvt.w.d $0, $1, rmm", "=r,f"(double %x)
  ret i32 %y
}

; The label is out of a branch's reach.
; EXPECT: i32 @jump(i32 0) == 1
; EXPECT: i32 @jump(i32 1) == 2
define i32 @jump(i32 %x) {
  callbr void asm "beqz $0, ${1:l}\0A.rept 1100\0Anop\0A.endr", "r,!i"(i32 %x) to label %on [label %zero]
on:
  ret i32 2
zero:
  ret i32 1
}
