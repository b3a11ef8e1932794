// Atomic accesses. A loop stays whole until registers are allocated, as a spill in it could make it fail for ever.

def DMB : Fixed<"dmb\tish", 0xF57FF05B, [(atomic_fence)]> { let hasSideEffects = true; }

class LoadExclusive<string suffix, bits<2> size, dag outputs, string text>
  : Word<outputs, (ins GPR:$a), "ldrex" # suffix # "\t" # text # ", [$a]"> {
  bits<32> Inst = { cc, 0b00011, size, 0b1, a, rd, 0b111110011111 };
  let hasSideEffects = true;
  let mayLoad = true;
}
class StoreExclusive<string suffix, bits<2> size, dag values, string text>
  : Word<(outs GPR:$rd), !con(values, (ins GPR:$a)), "strex" # suffix # "\t$rd, " # text # ", [$a]"> {
  bits<32> Inst = { cc, 0b00011, size, 0b0, a, rd, 0b11111001, b };
  let Constraints = "@earlyclobber $rd";
  let hasSideEffects = true;
  let mayStore = true;
}
class Fenced<dag outputs, dag inputs, list<dag> code_> : Pseudo<outputs, inputs, [(DMB)] # code_ # [(DMB)]> {
  let hasSideEffects = true;
}
// Its stores put their outcome in lr.
class Loop<dag outputs, dag inputs, list<dag> body>
  : Fenced<outputs, inputs, [(LABEL label:$retry)] # body # [(CMP_i LR, (ops 0)), (B_NE label:$retry),
                                                             (LABEL label:$done)]> {
  let mayLoad = true;
  let mayStore = true;
  let Defs = [LR, CPSR];
}

foreach bits_ = [8, 16, 32] in {
  defvar suffix = !cond(!eq(bits_, 8): "b", !eq(bits_, 16): "h", true: "");
  defvar size = !cond(!eq(bits_, 8): 2, !eq(bits_, 16): 3, true: 0);
  defvar inner = "_i" # bits_;
  defvar load_ = !cast<Instruction>("LDR" # !toupper(suffix));
  defvar store_ = !cast<Instruction>("STR" # !toupper(suffix));
  def : Pat<(i32 (!cast<Narrow>("atomic_load" # inner) $p)), (load_ (ops $p, 0))>, When<IsRelaxed>;
  def : Pat<(!cast<Narrow>("atomic_store" # inner) i32:$new, $p), (store_ $new, (ops $p, 0))>, When<IsRelaxed>;
  def ACQUIRE # bits_ : Pseudo<(outs GPR:$rd), (ins GPR:$p), [(load_ $rd, (ops $p, 0)), (DMB)]> {
    let hasSideEffects = true;
    let mayLoad = true;
  }
  def RELEASE # bits_ : Fenced<(outs), (ins GPR:$new, GPR:$p), [(store_ $new, (ops $p, 0))]> { let mayStore = true; }
  def : Pat<(i32 (!cast<Narrow>("atomic_load" # inner) $p)), (!cast<Instruction>("ACQUIRE" # bits_) $p)>;
  def : Pat<(!cast<Narrow>("atomic_store" # inner) i32:$new, $p), (!cast<Instruction>("RELEASE" # bits_) $new, $p)>;

  def LDREX # bits_ : LoadExclusive<suffix, size, (outs GPR:$rd), "$rd">;
  def STREX # bits_ : StoreExclusive<suffix, size, (ins GPR:$b), "$b">;
  defvar start = (!cast<Instruction>("LDREX" # bits_) $rd, $p);
  defvar finish = !cast<Instruction>("STREX" # bits_);
  defvar compare = !if(!eq(bits_, 32), [(CMP_s $rd, $expected, 0)],
                       [(!cast<Instruction>(!if(!eq(bits_, 8), UXTB, UXTH)) LR, $expected, 0), (CMP_s $rd, LR, 0)]);
  let Constraints = "@earlyclobber $rd" in {
    def SWAP # bits_ : Loop<(outs GPR:$rd), (ins GPR:$p, GPR:$new), [start, (finish LR, $new, $p)]> {
      let Pattern = [(set GPR:$rd, (!cast<Narrow>("atomic_swap" # inner) $p, $new))];
    }
    def CAS # bits_ : Loop<(outs GPR:$rd), (ins GPR:$p, GPR:$expected, GPR:$new),
                           [start] # compare # [(B_NE label:$done), (finish LR, $new, $p)]> {
      let Pattern = [(set GPR:$rd, (!cast<Narrow>("atomic_cmp_swap" # inner) $p, $expected, $new))];
    }
  }
  def FETCH_ADD # bits_ : Loop<(outs GPR:$rd, GPR:$sum), (ins GPR:$p, GPR:$step),
                               [start, (ADD_s $sum, $rd, $step, 0), (finish LR, $sum, $p)]> {
    let Constraints = "@earlyclobber $rd, @earlyclobber $sum";
  }
  def : Pat<(i32 (!cast<Narrow>("atomic_load_add" # inner) $p, $step)),
            (!cast<Instruction>("FETCH_ADD" # bits_) $p, $step)>;
}

foreach n = !range(0, 12, 2) in {
  defvar even = !cast<Register>("R" # n);
  defvar odd = !cast<Register>("R" # !add(n, 1));
  def LDREXD # n : LoadExclusive<"d", 1, (outs even:$_even, odd:$_odd), "$_even, $_odd"> { let rd = n; }
  def STREXD # n : StoreExclusive<"d", 1, (ins even:$_even, odd:$_odd), "$_even, $_odd"> { let b = n; }
}
// The exclusive load of two words is atomic by itself.
def CAS_PAIR : Loop<(outs), (ins GPR:$p),
                    [(LDREXD2 R2, R3, $p), (CMP_s R2, R4, 0), (B_NE label:$done), (CMP_s R3, R5, 0), (B_NE label:$done),
                     (STREXD6 LR, R6, R7, $p)]>;
def CAS64 : Pseudo<(outs), (ins R0:$p, R1:$values),
                   [(LDRD4 R4, R5, (ops $values, 0)), (LDRD6 R6, R7, (ops $values, 8)), (CAS_PAIR $p),
                    (STRD2 R2, R3, (ops $values, 0))]> {
  let hasSideEffects = true;
  let mayLoad = true;
  let mayStore = true;
  let Defs = [R2, R3, R4, R5, R6, R7, LR, CPSR];
  let Pattern = [(atomic_cmp_swap_pair $p, $values)];
}
