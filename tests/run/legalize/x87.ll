; long double, passed to and from C.
; TARGETS: x86_64

; EXPECT: i32 @from_c() == 0
declare i32 @from_c()

define x86_fp80 @mixed(i32 %n, x86_fp80 %a, double %d, x86_fp80 %b) {
  %wide = fpext double %d to x86_fp80
  %count = sitofp i32 %n to x86_fp80
  %difference = fsub x86_fp80 %a, %b
  %quotient = fdiv x86_fp80 %difference, %wide
  %r = fmul x86_fp80 %quotient, %count
  ret x86_fp80 %r
}

define { x86_fp80, x86_fp80 } @conjugate(x86_fp80 %real, x86_fp80 %imaginary) {
  %negated = fneg x86_fp80 %imaginary
  %half = insertvalue { x86_fp80, x86_fp80 } poison, x86_fp80 %real, 0
  %r = insertvalue { x86_fp80, x86_fp80 } %half, x86_fp80 %negated, 1
  ret { x86_fp80, x86_fp80 } %r
}

; A result that nothing uses must still leave the stack, which has eight places.
; EXPECT: i64 @unused_results(i64 -1) == -1
; EXPECT: i64 @unused_results(i64 5) == 5
define i64 @unused_results(i64 %x) {
entry:
  %exact = uitofp i64 %x to x86_fp80
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = call { x86_fp80, x86_fp80 } @conjugate(x86_fp80 %exact, x86_fp80 0xK3FFF8000000000000000)
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 20
  br i1 %again, label %loop, label %done
done:
  %real = extractvalue { x86_fp80, x86_fp80 } %pair, 0
  %r = fptoui x86_fp80 %real to i64
  ret i64 %r
}

; EXPECT: i32 @truncated(double -2.75) == -2
; EXPECT: i32 @truncated(double 9.5) == 0
define i32 @truncated(double %x) {
  %wide = fpext double %x to x86_fp80
  %small = fcmp olt x86_fp80 %wide, 0xK40028000000000000000
  %chosen = select i1 %small, x86_fp80 %wide, x86_fp80 0xK00000000000000000000
  %r = fptosi x86_fp80 %chosen to i32
  ret i32 %r
}
