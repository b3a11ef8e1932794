; Each way to lower a switch, at the ends of its ranges.

; EXPECT: i32 @dense(i32 -3) == -1
; EXPECT: i32 @dense(i32 -2) == 10
; EXPECT: i32 @dense(i32 0) == 30
; EXPECT: i32 @dense(i32 2) == -1
; EXPECT: i32 @dense(i32 4) == 20
; EXPECT: i32 @dense(i32 5) == -1
; EXPECT: i32 @dense(i32 -2147483648) == -1
define i32 @dense(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 -2, label %a  i32 -1, label %b  i32 0, label %c
                              i32 1, label %d  i32 3, label %e  i32 4, label %b ]
a:
  br label %end
b:
  br label %end
c:
  br label %end
d:
  br label %end
e:
  br label %end
end:
  %r = phi i32 [ -1, %entry ], [ 10, %a ], [ 20, %b ], [ 30, %c ], [ 40, %d ], [ 50, %e ]
  ret i32 %r
}

; EXPECT: i8 @sparse(i64 -9223372036854775808) == 1
; EXPECT: i8 @sparse(i64 -70000) == 2
; EXPECT: i8 @sparse(i64 7) == 3
; EXPECT: i8 @sparse(i64 4294967303) == 1
; EXPECT: i8 @sparse(i64 9223372036854775807) == 2
; EXPECT: i8 @sparse(i64 8589934599) == 0
define i8 @sparse(i64 %x) {
  switch i64 %x, label %other [ i64 -9223372036854775808, label %a  i64 -70000, label %b  i64 7, label %c
                                i64 4294967303, label %a  i64 9223372036854775807, label %b ]
a:
  ret i8 1
b:
  ret i8 2
c:
  ret i8 3
other:
  ret i8 0
}

; The bits above a narrow value don't count.
; EXPECT: i1 @is_vowel(i32 97) == true
; EXPECT: i1 @is_vowel(i32 373) == true
; EXPECT: i1 @is_vowel(i32 98) == false
; EXPECT: i1 @is_vowel(i32 161) == false
define i1 @is_vowel(i32 %wide) {
  %x = trunc i32 %wide to i8
  switch i8 %x, label %no [ i8 97, label %yes  i8 101, label %yes  i8 105, label %yes
                            i8 111, label %yes  i8 117, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

; EXPECT: i8 @wide(i128 1) == 1
; EXPECT: i8 @wide(i128 18446744073709551617) == 2
; EXPECT: i8 @wide(i128 18446744073709551616) == 0
define i8 @wide(i128 %x) {
  switch i128 %x, label %other [ i128 1, label %a  i128 18446744073709551617, label %b ]
a:
  ret i8 1
b:
  ret i8 2
other:
  ret i8 0
}
