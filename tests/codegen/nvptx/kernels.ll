; TARGETS: nvptx64

@table = addrspace(4) constant [2 x i32] [i32 1, i32 2]
@first = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @second to ptr)
@second = addrspace(1) global i32 5
@dynamic = external addrspace(3) global [0 x i32]

; CHECK: .u8 second[4] = {5,0,0,0};
; CHECK: .u8 first[8] = {0xFF(generic(second)+0),

; CHECK: .entry spaces(.param .b8 _$in0, .param .b64 _$in1, .param .align 2 .b8 _$in2[6])
; CHECK-NEXT: .maxntid 256
; CHECK: ld.const.b32
; CHECK: st.shared.b32
; CHECK: bar.sync
; CHECK: ld.shared.b32
; CHECK: ld.volatile.b32
; CHECK: st.global.b32
define ptx_kernel void @spaces(i8 signext %i, ptr %out, ptr byval([3 x i16]) align 2 %three) "nvvm.maxntid"="256" {
  %entry = getelementptr i32, ptr addrspace(4) @table, i8 %i
  %constant = load i32, ptr addrspace(4) %entry
  store i32 %constant, ptr addrspace(3) @dynamic
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %shared = load i32, ptr addrspace(3) @dynamic
  %again = load volatile i32, ptr %out
  %third = getelementptr i16, ptr %three, i32 2
  %short = load i16, ptr %third
  %long = zext i16 %short to i32
  %sum = add i32 %shared, %long
  store i32 %sum, ptr %out
  ret void
}

; A convergent operation stays where it is, though only one branch needs its result.
; CHECK: stays(
; CHECK: shfl.sync.bfly.b32
; CHECK: vote.sync.ballot
; CHECK: bra
; CHECK: fence.sc.sys
; CHECK-NEXT: atom.acq_rel.sys.add.u32
; CHECK: atom.relaxed.sys.cas.b32
define float @stays(i1 %c, float %x, ptr %p) convergent {
  %other = call float @llvm.nvvm.shfl.sync.bfly.f32(i32 -1, float %x, i32 1, i32 31)
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c)
  br i1 %c, label %use, label %skip
use:
  atomicrmw add ptr %p, i32 %votes seq_cst
  cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret float %other
skip:
  ret float 0.0
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare float @llvm.nvvm.shfl.sync.bfly.f32(i32, float, i32, i32)
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)

; The padding at the end of an argument does not displace the next one.
; CHECK: ld.param.b32 {{.*}}[_$in1+0]
; CHECK: atom.relaxed.sys.or.b32
define double @after_padding(i133 %padded, i32 %next, ptr %place) {
  %old = atomicrmw or ptr %place, i32 %next monotonic
  %a = trunc i133 %padded to i128
  %b = zext i32 %old to i128
  %quotient = udiv i128 %a, %b
  %rounded = sitofp i128 %quotient to double
  ret double %rounded
}

; An input that is tied is copied to its output, as it may be used again.
; CHECK: mov.u32 {{%r[0-9]+}}, %laneid;
; CHECK: mov.b64
; CHECK: mad.wide.u32 {{%rd[0-9]+}}, {{%r[0-9]+}}, 12, {{%rd[0-9]+}};
; CHECK: ex2.approx.f32 {{%f[0-9]+}}, {{%f[0-9]+}};
define i64 @inline_assembly(i64 %base, float %x, ptr %out) {
  %lane = call i32 asm sideeffect "mov.u32 $0, %laneid;", "=r"()
  %sum = call i64 asm "mad.wide.u32 $0, $1, $2, $0;", "=l,r,n,0"(i32 %lane, i32 12, i64 %base)
  %power = call float asm "ex2.approx.f32 $0, $1;", "=f,f"(float %x)
  call void asm sideeffect "st.f32 $0, $1;", "=*m,f"(ptr elementtype(float) %out, float %power)
  %both = xor i64 %sum, %base
  ret i64 %both
}
