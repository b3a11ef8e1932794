; A function that does not trust its caller's alignment still finds its arguments, and restores the stack.
; EXCEPT: bpfel (more than five arguments)

define i32 @ninth(i32, i32, i32, i32, i32, i32, i32, i32, i32 %x) noinline alignstack(64) {
  ret i32 %x
}

; EXPECT: i32 @outer(i32 20) == 40
define i32 @outer(i32 %x) "stackrealign" {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  %back = call i32 @ninth(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 %x)
  %kept = load volatile i32, ptr %slot
  %sum = add i32 %back, %kept
  ret i32 %sum
}
