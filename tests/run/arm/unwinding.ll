; Frames whose codes don't fit in the index, and a filter, which the EHABI writes in its own way.
; TARGETS: arm
; LINK: -lstdc++

@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i32)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define void @large(ptr %type) {
  %buffer = alloca [70000 x i8]
  store volatile i8 0, ptr %buffer
  call void asm sideeffect "vmov.f64 d8, #1.0; vmov.f64 d11, #1.0; mov r4, #0; mov r9, #0", "~{d8},~{d11},~{r4},~{r9}"()
  %object = call ptr @__cxa_allocate_exception(i32 4)
  call void @__cxa_throw(ptr %object, ptr %type, ptr null)
  unreachable
}

define void @dynamic(ptr %type, i32 %size) {
  %buffer = alloca i8, i32 %size, align 64
  store volatile i8 0, ptr %buffer
  call void asm sideeffect "vmov.f64 d9, #1.0; mov r5, #0", "~{d9},~{r5}"()
  call void @large(ptr %type)
  ret void
}

; Lets only an int pass.
define void @filters(ptr %type) personality ptr @__gxx_personality_v0 {
  invoke void @dynamic(ptr %type, i32 100) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } filter [1 x ptr] [ptr @_ZTIi]
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  br label %done
done:
  ret void
}

; EXPECT: double @keeps(i1 true, double 2.5, double 4.0) == 10.0
; EXPECT: double @keeps(i1 false, double 2.5, double 4.0) == 2.5
define double @keeps(i1 %is_int, double %x, double %y) personality ptr @__gxx_personality_v0 {
  %type = select i1 %is_int, ptr @_ZTIi, ptr @_ZTIl
  invoke void @filters(ptr %type) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  %product = fmul double %x, %y
  %kept = select i1 %is_int, double %product, double 0.0
  ret double %kept
done:
  ret double %x
}
