; TARGETS: avr

@table = addrspace(1) constant { i8, i16, i32 } { i8 7, i16 300, i32 100000 }

; EXPECT: i32 @sum() == 100307
define i32 @sum() {
  %p16 = getelementptr i8, ptr addrspace(1) @table, i16 1
  %p32 = getelementptr i8, ptr addrspace(1) @table, i16 3
  %a = load i8, ptr addrspace(1) @table
  %b = load i16, ptr addrspace(1) %p16
  %c = load i32, ptr addrspace(1) %p32
  %a16 = zext i8 %a to i16
  %ab = add i16 %a16, %b
  %wide = zext i16 %ab to i32
  %all = add i32 %wide, %c
  ret i32 %all
}

@ready = global i8 0
@llvm.global_ctors = appending global [1 x { i32, ptr addrspace(1), ptr }]
  [{ i32, ptr addrspace(1), ptr } { i32 65535, ptr addrspace(1) @prepare, ptr null }]

define void @prepare() {
  store i8 42, ptr @ready
  ret void
}

; EXPECT: i8 @was_prepared() == 42
define i8 @was_prepared() {
  %value = load volatile i8, ptr @ready
  ret i8 %value
}
