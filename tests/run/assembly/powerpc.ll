; TARGETS: ppc64le

; EXPECT: i64 @mixed(i64 5, i64 3) == 39
define i64 @mixed(i64 %a, i64 %b) {
  %r = call i64 asm "sldi $0, $1, 3\0A\09add${2:I} $0, $0, $2\0A\09add${3:I} $0, $0, $3", "=&b,r,r,I"(i64 %a, i64 %b, i64 -4)
  ret i64 %r
}

; EXPECT: i32 @counts(i32 41) == 42
define i32 @counts(i32 %start) {
  %counter = alloca i32
  store i32 %start, ptr %counter
  call i32 asm sideeffect "1: lwarx $0, 0, $1\0A\09addic $0, $0, 1\0A\09stwcx. $0, 0, $1\0A\09bne- 1b\0A\09isync",
                          "=&r,r,~{cr0},~{xer},~{memory}"(ptr %counter)
  %r = call i32 asm "lwz${1:U}${1:X} $0, $1", "=r,*m"(ptr elementtype(i32) %counter)
  ret i32 %r
}

; EXPECT: double @named(double 1.5) == 3.0
define double @named(double %x) {
  %r = call double asm "fadd %f2, %f1, %f1", "={f2},{f1},~{r14},~{lr}"(double %x)
  ret double %r
}
