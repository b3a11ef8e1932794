; TARGETS: sparc64

; EXPECT: i64 @in_the_slot(i64 0) == 1
; EXPECT: i64 @in_the_slot(i64 4) == 12
define i64 @in_the_slot(i64 %x) {
  %y = call i64 asm "brz $0, 1f; inc $0; add $0, $2, $0; 1:", "=&r,0,rI"(i64 %x, i64 7)
  ret i64 %y
}

; EXPECT: i32 @memory(i32 41) == 82
define i32 @memory(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = call i32 asm "membar #StoreLoad; ld $1, %g1; add %g1, %g1, %o2", "={o2},*m,~{g1}"(ptr elementtype(i32) %slot)
  ret i32 %y
}

; EXPECT: double @root(double 6.25) == 2.5
define double @root(double %x) {
  %y = call double asm "fsqrtd $1, $0", "=e,e"(double %x)
  ret double %y
}
