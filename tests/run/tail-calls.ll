; EXCEPT: avr (it has one convention)
; EXCEPT: s390x (its fifth argument is in a register that a callee must keep)
; EXPECT: i32 @rotates(i32 1000001, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10) == 210

; A million frames would not fit, and some of the arguments are on the stack.
define i32 @rotates(i32 %n, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, i32 %j) {
  %is_done = icmp eq i32 %n, 0
  br i1 %is_done, label %done, label %again
again:
  %m = sub i32 %n, 1
  %r = musttail call i32 @rotates(i32 %m, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, i32 %j,
                                  i32 %a)
  ret i32 %r
done:
  %hundreds = mul i32 %a, 100
  %result = add i32 %hundreds, %i
  ret i32 %result
}
