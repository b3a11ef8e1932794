; EXCEPT: avr (no threads)
; EXPECT: i32 @in_two_threads() == 2814

@general = thread_local global i32 1
@dynamic = internal thread_local(localdynamic) global [4 x i32] [i32 0, i32 0, i32 2, i32 0]
@initial = thread_local(initialexec) global i32 0
@local = dso_local thread_local(localexec) global i32 3, align 64
@defined_in_c = external thread_local global i32

declare i32 @in_two_threads()

define internal i32 @step(ptr %variable) {
  %old = load i32, ptr %variable
  %new = add i32 %old, 1
  store i32 %new, ptr %variable
  ret i32 %old
}

; Gives 14 the first time in each thread.
define i32 @sum() {
  %address = call ptr @llvm.threadlocal.address(ptr @general)
  %a = call i32 @step(ptr %address)
  %b = call i32 @step(ptr getelementptr (i32, ptr @dynamic, i32 2))
  %c = call i32 @step(ptr @initial)
  %d = call i32 @step(ptr @local)
  %e = call i32 @step(ptr @defined_in_c)
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %all = add i32 %abcd, %e
  ret i32 %all
}
