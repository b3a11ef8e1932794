; TARGETS: s390x

; EXPECT: i64 @mixed(i64 5, i64 3) == 39
define i64 @mixed(i64 %a, i64 %b) {
  %r = call i64 asm "sllg $0, $1, 3\0A\09la $0, 0($2,$0)\0A\09aghi $0, $3", "=&a,d,a,K,~{cc}"(i64 %a, i64 %b, i64 -4)
  ret i64 %r
}

; EXPECT: i32 @counts(i32 41) == 42
define i32 @counts(i32 %start) {
  %counter = alloca i32
  store i32 %start, ptr %counter
  call void asm sideeffect "l %r2, $0\0A0: ahik %r7, %r2, 1\0A\09cs %r2, %r7, $0\0A\09jl 0b",
                           "=*Q,~{r2},~{r7},~{cc},~{memory}"(ptr elementtype(i32) %counter)
  %r = load i32, ptr %counter
  ret i32 %r
}

; EXPECT: double @twice(double 1.5) == 3.0
define double @twice(double %x) {
  %r = call double asm "adbr $0, $0", "=f,0,~{cc}"(double %x)
  ret double %r
}

; EXPECT: double @beside_a_clobbered_vector(double 2.5) == 2.5
define double @beside_a_clobbered_vector(double %x) {
  call void asm sideeffect "lzdr %f0", "~{v0}"()
  ret double %x
}
