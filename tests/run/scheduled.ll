; FLAGS: -pre-RA-sched=list-hybrid

; The scheduler must keep a load behind a store to the same place, and flags beside their readers.
; EXPECT: i32 @mixed(i32 5, i32 9) == 34
; EXPECT: i32 @mixed(i32 9, i32 5) == 26

@cell = global i32 0
@pointer = global ptr @cell

define i32 @mixed(i32 %a, i32 %b) {
  %p = load volatile ptr, ptr @pointer
  %is_less = icmp slt i32 %a, %b
  store i32 %a, ptr @cell
  %first = load i32, ptr %p
  %sum = add i32 %a, %b
  store i32 %sum, ptr @cell
  %second = load i32, ptr %p
  %chosen = select i1 %is_less, i32 15, i32 3
  %both = add i32 %first, %second
  %all = add i32 %both, %chosen
  ret i32 %all
}
