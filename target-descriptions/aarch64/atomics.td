// Atomic accesses. A loop stays whole until registers are allocated, as a spill in it could make it fail for ever.

class Ordered<string stem, bits<2> size, bits<3> kind, dag outputs, dag inputs, string text>
  : Word<outputs, inputs, stem # !cond(!eq(size, 0): "b", !eq(size, 1): "h", true: "") # "\t" # text # "$rd, [$a]"> {
  bits<32> Inst = { size, 0b001000, kind, b, 0b111111, a, rd };
  let hasSideEffects = true;
  let mayLoad = kind{1};
  let mayStore = !not(kind{1});
}

foreach size = 0...3 in {
  defvar w = !if(!eq(size, 3), X, W);
  defvar RC = w.Class;
  defvar bits_ = !shl(8, size);
  defvar inner = "_i" # bits_;
  let b = 31 in {
    def LDAR # bits_ : Ordered<"ldar", size, 0b110, (outs RC:$rd), (ins GPR64sp:$a), ""> {
      let Pattern = [(set RC:$rd, (!cast<Narrow>("atomic_load" # inner) $a))];
    }
    def STLR # bits_ : Ordered<"stlr", size, 0b100, (outs), (ins RC:$rd, GPR64sp:$a), ""> {
      let Pattern = [(!cast<Narrow>("atomic_store" # inner) $rd, $a)];
    }
    def LDAXR # bits_ : Ordered<"ldaxr", size, 0b010, (outs RC:$rd), (ins GPR64sp:$a), "">;
  }
  def STLXR # bits_ : Ordered<"stlxr", size, 0b000, (outs GPR32:$b), (ins RC:$rd, GPR64sp:$a), "$b, ">;

  defvar start = [(LABEL label:$retry), (!cast<Instruction>("LDAXR" # bits_) $rd, $p)];
  defvar store_ = !cast<Instruction>("STLXR" # bits_);
  defvar again = (CBNZW X17, label:$retry);
  defvar compare = !if(!lt(size, 2), (CMPWe $rd, $expected, 0, !and(size, 1), 0),
                       (!cast<Instruction>("CMP" # w.Letter # "s") $rd, $expected, 0));
  let hasSideEffects = true, mayLoad = true, mayStore = true, Constraints = "@earlyclobber $rd" in {
    def SWAP # bits_ : Pseudo<(outs RC:$rd), (ins GPR64sp:$p, RC:$new), start # [(store_ X17, $new, $p), again]> {
      let Pattern = [(set RC:$rd, (!cast<Narrow>("atomic_swap" # inner) $p, $new))];
    }
    def FETCH_ADD # bits_
      : Pseudo<(outs RC:$rd), (ins GPR64sp:$p, RC:$step),
               start # [(!cast<Instruction>("ADD" # w.Letter # "s") X16, $rd, $step, 0), (store_ X17, X16, $p),
                        again]> {
      let Pattern = [(set RC:$rd, (!cast<Narrow>("atomic_load_add" # inner) $p, $step))];
    }
    def CAS # bits_ : Pseudo<(outs RC:$rd), (ins GPR64sp:$p, RC:$expected, RC:$new),
                             start # [compare, (BNE label:$done), (store_ X17, $new, $p), again, (LABEL label:$done)]>,
        WritesFlags {
      let Pattern = [(set RC:$rd, (!cast<Narrow>("atomic_cmp_swap" # inner) $p, $expected, $new))];
    }
  }
}
def DMB : Fixed<"dmb\tish", 0xD5033BBF, [(atomic_fence)]> { let hasSideEffects = true; }

let hasSideEffects = true in {
  def LDAXP : Word<(outs GPR64:$rd, GPR64:$b), (ins GPR64sp:$a), "ldaxp\t$rd, $b, [$a]"> {
    bits<32> Inst = { 0b11001000011111111, b, a, rd };
    let mayLoad = true;
  }
  def STLXP : Word<(outs GPR32:$status), (ins GPR64:$rd, GPR64:$b, GPR64sp:$a), "stlxp\t$status, $rd, $b, [$a]"> {
    bits<5> status;
    bits<32> Inst = { 0b11001000001, status, 1, b, a, rd };
    let mayStore = true;
  }
  // The two halves were read as one only if a store succeeds, so the old value is written back if it differs.
  def CAS128 : Pseudo<(outs), (ins X0:$p, X1:$values),
                  [(LDPX X9, X10, $values, 0), (LDPX X11, X12, $values, 16), (LABEL label:$retry), (LDAXP X13, X14, $p),
                   (CMPXs X13, X9, 0), (BNE label:$differs), (CMPXs X14, X10, 0), (BNE label:$differs),
                   (STLXP X17, X11, X12, $p),
                   (B label:$stored), (LABEL label:$differs), (STLXP X17, X13, X14, $p), (LABEL label:$stored),
                   (CBNZW X17, label:$retry), (STPX X13, X14, $values, 0)]> {
    let mayLoad = true;
    let mayStore = true;
    let Defs = [X9, X10, X11, X12, X13, X14, NZCV];
    let Pattern = [(atomic_cmp_swap_pair $p, $values)];
  }
}
