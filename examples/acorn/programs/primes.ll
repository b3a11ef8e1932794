; Sums the primes below 1000 in 64 bits, with a sieve on the stack, a table of steps and a switch.

@steps = constant [2 x i16] [i16 1, i16 2]

define i32 @main() {
entry:
  %sieve = alloca [2000 x i8]
  br label %clear
clear:
  %at = phi i32 [ 0, %entry ], [ %after, %clear ]
  %byte = getelementptr i8, ptr %sieve, i32 %at
  store i8 0, ptr %byte
  %after = add i32 %at, 1
  %is_clear = icmp eq i32 %after, 1000
  br i1 %is_clear, label %test, label %clear
test:
  %n = phi i32 [ 2, %clear ], [ %following, %next ]
  %sum = phi i64 [ 4294967295, %clear ], [ %kept, %next ]
  %mark = getelementptr i8, ptr %sieve, i32 %n
  %state = load i8, ptr %mark
  switch i8 %state, label %next [ i8 0, label %prime ]
prime:
  %wide = zext i32 %n to i64
  %more = add i64 %sum, %wide
  br label %strike
strike:
  %multiple = phi i32 [ %n, %prime ], [ %further, %strike ]
  %place = getelementptr i8, ptr %sieve, i32 %multiple
  store i8 1, ptr %place
  %further = add i32 %multiple, %n
  %is_within = icmp slt i32 %further, 1000
  br i1 %is_within, label %strike, label %next
next:
  %kept = phi i64 [ %sum, %test ], [ %more, %strike ]
  %odd = and i32 %n, 1
  %entry_of_step = getelementptr i16, ptr @steps, i32 %odd
  %step = load i16, ptr %entry_of_step
  %wide_step = sext i16 %step to i32
  %following = add i32 %n, %wide_step
  %is_done = icmp uge i32 %following, 1000
  br i1 %is_done, label %done, label %test
done:
  %high = lshr i64 %kept, 32
  %total = add i64 %kept, %high
  %low = trunc i64 %total to i32
  ret i32 %low
}
