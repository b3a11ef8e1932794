; Calls to and from Thumb code, with the arguments that the AAPCS places in its own ways.
; TARGETS: arm
; FLAGS: -mattr=-neon

%words = type { [20 x i32] }
%floats = type { float, float, float }
declare i32 @twice(i32)
declare i32 @calls_back(ptr, i32)
declare i32 @split(i32, ptr byval(%words) align 4, i32)
declare float @gaps(float, double, %floats, float)
declare double @unnamed(i32, ...)
declare i32 @gives_split()

; EXPECT: i32 @jumps_sometimes(i32 0) == 0
; EXPECT: i32 @jumps_sometimes(i32 4) == 8
define i32 @jumps_sometimes(i32 %x) {
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %done, label %jump
jump:
  %result = tail call i32 @twice(i32 %x)
  ret i32 %result
done:
  ret i32 0
}

; EXPECT: i32 @by_pointers() == 22
define i32 @by_pointers() {
  %a = call i32 @calls_back(ptr @jumps_sometimes, i32 2)
  %slot = alloca ptr
  store volatile ptr @twice, ptr %slot
  %function = load volatile ptr, ptr %slot
  %b = call i32 %function(i32 %a)
  %c = call i32 @calls_back(ptr %function, i32 %b)
  %sum = add i32 %c, 1
  ret i32 %sum
}

define i32 @takes_split(i32 %first, ptr byval(%words) align 4 %words, i32 %last) {
  %sum = tail call i32 @split(i32 %first, ptr byval(%words) align 4 %words, i32 %last)
  ret i32 %sum
}

; EXPECT: i32 @hands_on() == 4321
define i32 @hands_on() {
  %sum = call i32 @gives_split()
  ret i32 %sum
}

; EXPECT: float @fills_gaps() == 611.0
define float @fills_gaps() {
  %sum = call float @gaps(float 1.0, double 2.0, %floats { float 3.0, float 4.0, float 5.0 }, float 6.0)
  ret float %sum
}

; EXPECT: double @in_core_registers() == 4.5
define double @in_core_registers() {
  %product = call double (i32, ...) @unnamed(i32 3, double 1.5)
  ret double %product
}

; EXPECT: i32 @from_an_even_register() == 321
declare i32 @lanes(i32, <4 x i32>)
define i32 @from_an_even_register() {
  %sum = call i32 @lanes(i32 1, <4 x i32> <i32 20, i32 0, i32 0, i32 300>)
  ret i32 %sum
}
