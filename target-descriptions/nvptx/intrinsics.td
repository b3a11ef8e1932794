// Thread indices, barriers, exchanges within a warp, and approximate functions.
//
// What is convergent has side effects here, and so stays in its block and in its order.

class ClassOf<ValueType type> { RegisterClass RC = !cond(!eq(type, f32): F32, !eq(type, i64): I64, true: I32); }
multiclass Does<string name, list<ValueType> results, list<ValueType> operands, string text, bit hasEffects = true> {
  defvar names = !foreach(n, !range(operands), ["a", "b", "c", "e"][n]);
  defvar inputs = !dag(ins, !foreach(type, operands, ClassOf<type>.RC), names);
  defvar node_ = Intrinsic<"nvvm." # name, results, operands,
                           !if(hasEffects, [SDNPSideEffect, SDNPMayLoad, SDNPMayStore], []<SDNodeProperty>)>;
  def "" : Inst<!dag(outs, !foreach(type, results, ClassOf<type>.RC), !listsplat("d", !size(results))), inputs, text> {
    let hasSideEffects = hasEffects;
    let mayLoad = hasEffects;
    let mayStore = hasEffects;
    let Defs = !if(!lt(!find(text, "%p"), 0), []<Register>, [P]);
  }
  def : Pat<!setdagop(inputs, node_), !dag(!cast<Instruction>(NAME), ?, names)>;
}
class Word<string name> { string Text = !toupper(!subst(".", "_", name)); }

foreach name = !listflatten(!foreach(name, ["tid", "ntid", "ctaid", "nctaid"], [name # ".x", name # ".y", name # ".z"]))
    # ["laneid"] in
  defm Word<name>.Text : Does<"read.ptx.sreg." # name, [i32], [], "mov.u32\t$d, %" # name, false>;
defm WARP_SIZE : Does<"read.ptx.sreg.warpsize", [i32], [], "mov.u32\t$d, WARP_SZ", false>;
defm CLOCK : Does<"read.ptx.sreg.clock64", [i64], [], "mov.u64\t$d, %clock64">;

defm BARRIER0 : Does<"barrier0", [], [], "bar.sync\t0">;
defm BARRIER : Does<"barrier.cta.sync.aligned.all", [], [i32], "bar.sync\t$a">;
defm WARP_BARRIER : Does<"bar.warp.sync", [], [i32], "bar.warp.sync\t$a">;
foreach level = ["cta", "gl", "sys"] in
  defm MEMBAR_ # Word<level>.Text : Does<"membar." # level, [], [], "membar." # level>;

// The lane and its bounds come as one operand.
foreach type = [i32, f32] in {
  defvar RC = ClassOf<type>.RC;
  foreach mode = ["up", "down", "bfly", "idx"] in {
    defvar name = "shfl.sync." # mode # "." # !cast<string>(type);
    def !tolower(Word<name>.Text) : SDNode<SDTExactly<[type], [i32, type, i64]>, [SDNPSideEffect]>;
    defvar node_ = !cast<SDNode>(!tolower(Word<name>.Text));
    def : IntrinsicFor<"nvvm." # name, [type], [i32, type, i32, i32], [node_]>;
    def Word<name>.Text : Inst<(outs RC:$d), (ins I32:$mask, RC:$a, I64:$where),
                              "mov.b64\t{%t32, %u32}, $where;\n\tshfl.sync." # mode # ".b32\t$d, $a, %t32, %u32, $mask",
                               [(set RC:$d, (node_ I32:$mask, RC:$a, I64:$where))]> { let hasSideEffects = true; }
  }
}
defm ACTIVE : Does<"activemask", [i32], [], "activemask.b32\t$d">;
defvar asPredicate = "setp.ne.s32\t%p, $b, 0;\n\t";
defm BALLOT : Does<"vote.ballot.sync", [i32], [i32, i1], asPredicate # "vote.sync.ballot.b32\t$d, %p, $a">;
foreach mode = ["all", "any", "uni"] in
  defm VOTE_ # Word<mode>.Text
    : Does<"vote." # mode # ".sync", [i1], [i32, i1],
           asPredicate # "vote.sync." # mode # ".pred\t%p, %p, $a;\n\tselp.b32\t$d, 1, 0, %p">;

foreach name = ["sin", "cos", "ex2", "lg2", "rsqrt", "sqrt"] in
  defm Word<name>.Text # "_APPROX" : Does<name # ".approx.f", [f32], [f32], name # ".approx.f32\t$d, $a", false>;
