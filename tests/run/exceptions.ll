; TARGETS: x86_64 aarch64 arm ppc64le s390x mips mipsel sparc64 riscv64
; LINK: -lstdc++
; EXPECT: i64 @sorts(i64 0) == 1
; EXPECT: i64 @sorts(i64 1) == 115
; EXPECT: i64 @sorts(i64 2) == 216
; EXPECT: i64 @rethrows(i64 1) == 41
; EXPECT: i32 @cleanups() == 4

@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
@cleaned = global i32 0
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)
declare void @__cxa_rethrow()
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

; Throws an int for 1 and a long for 2.
define i64 @thrower(i64 %kind) {
  %none = icmp eq i64 %kind, 0
  br i1 %none, label %return, label %throw
throw:
  %object = call ptr @__cxa_allocate_exception(ptr inttoptr (i32 8 to ptr))
  store i64 %kind, ptr %object
  %is_int = icmp eq i64 %kind, 1
  %type = select i1 %is_int, ptr @_ZTIi, ptr @_ZTIl
  call void @__cxa_throw(ptr %object, ptr %type, ptr null)
  unreachable
return:
  ret i64 1
}

define i64 @cleaner(i64 %kind) personality ptr @__gxx_personality_v0 {
  %result = invoke i64 @thrower(i64 %kind) to label %done unwind label %pad
done:
  ret i64 %result
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %count = load i32, ptr @cleaned
  %more = add i32 %count, 1
  store i32 %more, ptr @cleaned
  resume { ptr, i32 } %exception
}

; The values that live across the call must come back, in integer and float registers alike.
define i64 @sorts(i64 %kind) personality ptr @__gxx_personality_v0 {
entry:
  %kept = add i64 %kind, 6
  %float = sitofp i64 %kept to double
  %first = invoke i64 @cleaner(i64 0) to label %next unwind label %pad
next:
  %second = invoke i64 @cleaner(i64 %kind) to label %done unwind label %pad
done:
  ret i64 %second
pad:
  %site = phi i64 [ 1000, %entry ], [ %first, %next ]
  %exception = landingpad { ptr, i32 } catch ptr @_ZTIl catch ptr @_ZTIi
  %pointer = extractvalue { ptr, i32 } %exception, 0
  %selector = extractvalue { ptr, i32 } %exception, 1
  call ptr @__cxa_begin_catch(ptr %pointer)
  call void @__cxa_end_catch()
  %int = call i32 @llvm.eh.typeid.for(ptr @_ZTIi)
  %is_int = icmp eq i32 %selector, %int
  %base = select i1 %is_int, i64 100, i64 199
  %back = fptosi double %float to i64
  %sum = add i64 %kept, %back
  %more = add i64 %sum, %site
  %total = add i64 %more, %base
  ret i64 %total
}

; An invoke that never returns keeps its landing pad.
define i64 @rethrows(i64 %kind) personality ptr @__gxx_personality_v0 {
  invoke i64 @cleaner(i64 %kind) to label %never unwind label %inner
inner:
  %first = landingpad { ptr, i32 } catch ptr null
  %pointer = extractvalue { ptr, i32 } %first, 0
  call ptr @__cxa_begin_catch(ptr %pointer)
  invoke void @__cxa_rethrow() to label %never unwind label %outer
outer:
  %second = landingpad { ptr, i32 } catch ptr @_ZTIi
  call void @__cxa_end_catch()
  %again = extractvalue { ptr, i32 } %second, 0
  %object = call ptr @__cxa_begin_catch(ptr %again)
  %value = load i64, ptr %object
  call void @__cxa_end_catch()
  %total = add i64 %value, 40
  ret i64 %total
never:
  unreachable
}

define i32 @cleanups() {
  call i64 @sorts(i64 2)
  %count = load i32, ptr @cleaned
  ret i32 %count
}
