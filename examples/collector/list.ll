; Builds a list, with garbage between its cells, and sums it. Each allocation may move all that is alive.

%Cell = type { ptr addrspace(1), i64 }

@__LLVM_StackMaps = external constant i8
@stack_maps = constant ptr @__LLVM_StackMaps

declare ptr addrspace(1) @allocate()

define ptr addrspace(1) @prepend(i64 %number, ptr addrspace(1) %rest) gc "statepoint-example" {
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 0, i32 0, ptr elementtype(ptr addrspace(1) ()) @allocate, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %rest) ]
  %cell = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %point)
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  store ptr addrspace(1) %moved, ptr addrspace(1) %cell
  %field = getelementptr %Cell, ptr addrspace(1) %cell, i32 0, i32 1
  store i64 %number, ptr addrspace(1) %field
  ret ptr addrspace(1) %cell
}

; The sum of the squares up to %count, which is at least 1.
define i64 @sum_of_squares(i64 %count) gc "statepoint-example" {
entry:
  br label %build
build:
  %number = phi i64 [ 1, %entry ], [ %next, %build ]
  %list = phi ptr addrspace(1) [ null, %entry ], [ %kept, %build ]
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 1, i32 0, ptr elementtype(ptr addrspace(1) (i64, ptr addrspace(1))) @prepend, i32 2, i32 0,
      i64 0, ptr addrspace(1) %list, i32 0, i32 0)
  %head = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %first)
  ; A pointer into the middle of a cell moves with that cell.
  %field = getelementptr %Cell, ptr addrspace(1) %head, i32 0, i32 1
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 2, i32 0, ptr elementtype(ptr addrspace(1) (i64, ptr addrspace(1))) @prepend, i32 2, i32 0,
      i64 -1, ptr addrspace(1) null, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %head, ptr addrspace(1) %field) ]
  %kept = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  %moved_field = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 1)
  %square = mul i64 %number, %number
  store i64 %square, ptr addrspace(1) %moved_field
  %next = add i64 %number, 1
  %more = icmp ule i64 %next, %count
  br i1 %more, label %build, label %walk
walk:
  %at = phi ptr addrspace(1) [ %kept, %build ], [ %rest, %walk ]
  %sum = phi i64 [ 0, %build ], [ %total, %walk ]
  %place = getelementptr %Cell, ptr addrspace(1) %at, i32 0, i32 1
  %value = load i64, ptr addrspace(1) %place
  %total = add i64 %sum, %value
  %rest = load ptr addrspace(1), ptr addrspace(1) %at
  %is_last = icmp eq ptr addrspace(1) %rest, null
  br i1 %is_last, label %done, label %walk
done:
  ret i64 %total
}
