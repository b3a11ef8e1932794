; One of nearly everything that the reader knows. sample.txt is how its bodies print.
source_filename = "sample.c"
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "toy-unknown-linux"

%pair = type { i8, %inner }
%inner = type { i32, [3 x i16] }
$shared = comdat any

@text = private unnamed_addr constant [4 x i8] c"a\0A\\\00", align 1
@table = global { i8, ptr, [2 x float] } { i8 -1, ptr getelementptr (i8, ptr @text, i64 2),
                                           [2 x float] [float 1.0, float undef] }
@labels = internal constant [1 x ptr] [ptr blockaddress(@control, %far)]
@shared = linkonce_odr thread_local(initialexec) global i128 -2, comdat
@other = alias i8, ptr @text
@llvm.used = appending global [1 x ptr] [ptr @labels], section "llvm.metadata"

define dso_local signext i8 @arithmetic(i32 noundef %a, double %0, <2 x i32> %v) #0 !dbg !1 {
  %sum = add nuw nsw i32 %a, -7, !dbg !1
    #dbg_value(i32 %sum, !1, !DIExpression(), !1)
  %2 = fmul nnan double %0, 2.5e-01
  %3 = fneg double %2
  %4 = fcmp uno double %3, 0x7FF8000000000000
  %"a b" = select i1 %4, i32 %sum, i32 ptrtoint (ptr @text to i32)
  %wide = zext nneg i32 %"a b" to i128
  %big = xor i128 %wide, 18446744073709551616
  %5 = insertelement <2 x i32> %v, i32 %a, i64 1
  %6 = shufflevector <2 x i32> %5, <2 x i32> splat (i32 3), <3 x i32> <i32 3, i32 poison, i32 0>
  %7 = extractelement <3 x i32> %6, i32 %a
  %8 = call i32 @llvm.ctpop.i32(i32 %7)
  %9 = trunc i32 %8 to i8
  %10 = freeze i8 %9
  ret i8 %10
}

define internal fastcc void @memory(ptr byval(%pair) align 8 %p, i64 %i) {
entry:
  %fixed = alloca %pair, i32 2
  %varying = alloca i16, i64 %i, align 16
  %field = getelementptr inbounds %pair, ptr %p, i64 1, i32 1, i32 1, i64 %i
  %whole = load volatile %pair, ptr %p
  %part = extractvalue %pair %whole, 1, 1, 2
  %new = insertvalue %pair %whole, %inner { i32 1, [3 x i16] zeroinitializer }, 1
  store atomic i16 %part, ptr %field release, align 2
  %old = atomicrmw umax ptr %p, i64 1 syncscope("singlethread") monotonic
  %both = cmpxchg weak ptr %p, ptr null, ptr %fixed acq_rel acquire
  fence seq_cst
  %next = va_arg ptr %varying, i32
  %count = tail call i32 (ptr, ...) @print(ptr nonnull @text, i8 zeroext 1) [ "note"(i32 0) ]
  call void asm sideeffect "nop", "~{memory}"()
  ret void
}

define i32 @control(i32 %n, ptr %where) personality ptr @print {
entry:
  switch i32 %n, label %loop [ i32 1, label %jump
                               i32 -1, label %loop ]
loop:
  %i = phi i32 [ %next, %loop ], [ 0, %entry ], [ 0, %entry ]
  %next = add i32 %i, 1
  %done = icmp samesign ult i32 %next, %n
  br i1 %done, label %loop, label %far, !prof !2
jump:
  indirectbr ptr %where, [label %far]
far:
  %result = invoke i32 %where() to label %exit unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught
exit:
  ret i32 %result
dead:
  unreachable
}

declare i32 @print(ptr, ...) nounwind

attributes #0 = { nounwind memory(argmem: read) uwtable "frame-pointer"="all" }

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = distinct !DISubprogram(name: "a ) b", line: 1)
!2 = !{!"branch_weights", i32 9, i32 1}
