; Constraints that mean the same on every target, with templates that do nothing.
; EXCEPT: avr (it has too few registers for some, and its own test)

; EXPECT: i32 @tied(i32 7) == 7
define i32 @tied(i32 %x) {
  %y = call i32 asm "", "=r,0"(i32 %x)
  %z = call i32 asm sideeffect "", "=&r,0,r,~{memory},~{cc}"(i32 %y, i32 %y)
  ret i32 %z
}

; EXPECT: double @float_as_bits(double 1.5) == 3.0
define double @float_as_bits(double %x) {
  %y = call double asm "", "=r,0"(double %x)
  %z = call double asm "", "=X,0"(double %y)
  %sum = fadd double %y, %z
  ret double %sum
}

; EXPECT: i32 @crossed(i8 200, i16 300) == 100
define i32 @crossed(i8 %a, i16 %b) {
  %both = call { i16, i8 } asm "", "=r,=r,1,0"(i8 %a, i16 %b)
  %first = extractvalue { i16, i8 } %both, 0
  %second = extractvalue { i16, i8 } %both, 1
  %x = zext i16 %first to i32
  %y = zext i8 %second to i32
  %difference = sub i32 %x, %y
  ret i32 %difference
}

@global = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; EXPECT: i32 @indirect(i32 5) == 15
define i32 @indirect(i32 %x) {
  %a = alloca i32
  %b = alloca i32
  %c = alloca { i16, i16 }
  call void asm "", "=*imr,0"(ptr elementtype(i32) %a, i32 %x)
  call void asm "", "=*X,0"(ptr elementtype(i32) %b, i32 %x)
  call void asm "", "=*r,0"(ptr elementtype({ i16, i16 }) %c, i32 %x)
  call void asm "", "=*m,*m"(ptr elementtype([4 x i32]) @global, ptr elementtype([4 x i32]) @global)
  call void asm sideeffect "", "m,X,imr,r|m,X"(i32 %x, ptr @global, i64 1, i32 %x, double 2.0)
  %first = load i32, ptr %a
  %second = load i32, ptr %b
  %third = load i32, ptr %c
  %two = add i32 %first, %second
  %sum = add i32 %two, %third
  ret i32 %sum
}
