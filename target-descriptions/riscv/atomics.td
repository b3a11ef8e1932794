// Atomic accesses. Loads and stores need only fences; updates need A.

let hasSideEffects = true in {
  def FENCE : Fixed<"fence\trw, rw", 0x0330000F, [(atomic_fence)]>;
  def FENCE_ACQUIRE : Fixed<"fence\tr, rw", 0x0230000F>;
  def FENCE_RELEASE : Fixed<"fence\trw, w", 0x0310000F>;
}

foreach size = !range(!logtwo(!mul(XLenBytes, 2))) in {
  defvar letter = ["B", "H", "W", "D"][size];
  defvar inner = "_i" # !shl(8, size);
  defvar type = !if(!eq(size, 3), i64, i32);
  defvar plainLoad = !cast<Instruction>("L" # letter);
  defvar plainStore = !cast<Instruction>("S" # letter);
  defvar atomicLoad = (type (!cast<Narrow>("atomic_load" # inner) $p));
  defvar atomicStore = (!cast<Narrow>("atomic_store" # inner) type:$a, $p);
  def : Pat<atomicLoad, (plainLoad (ops $p, 0))>, When<IsRelaxed>;
  def : Pat<atomicStore, (plainStore $a, (ops $p, 0))>, When<IsRelaxed>;
  let hasSideEffects = true in {
    def L # letter # _ORDERED : Pseudo<(outs GPR:$rd), (ins GPR:$p),
                                       [(FENCE), (plainLoad $rd, (ops $p, 0)), (FENCE_ACQUIRE)]> {
      let Pattern = [(set GPR:$rd, atomicLoad)];
      let mayLoad = true;
    }
    def S # letter # _ORDERED : Pseudo<(outs), (ins GPR:$a, GPR:$p),
                                       [(FENCE_RELEASE), (plainStore $a, (ops $p, 0)), (FENCE)]> {
      let Pattern = [atomicStore];
      let mayStore = true;
    }
  }
}

class AtomicType<string mnemonic, int size, int funct5, dag inputs, string text>
  : WithResult<(outs GPR:$rd), inputs, mnemonic # !if(!eq(size, 2), ".w", ".d") # ".aqrl\t$rd, " # text, 0b0101111,
               size> {
  let Inst{31-27} = funct5;
  let Inst{26-25} = 0b11;
}
class Update<string mnemonic, int size, int funct5>
  : AtomicType<mnemonic, size, funct5, (ins GPR:$a, GPR:$b), "$b, ($a)"> {
  bits<5> b;
  let Inst{24-20} = b;
}

let Predicates = [HasA], hasSideEffects = true, mayLoad = true, mayStore = true in {
  foreach size = !if(is64, [2, 3], [2]) in {
    defvar S = !if(!eq(size, 2), "_W", "_D");
    defvar inner = "_i" # !shl(8, size);
    defvar type = !if(!eq(size, 2), i32, i64);
    def LR # S : AtomicType<"lr", size, 2, (ins GPR:$a), "($a)"> { let Inst{24-20} = 0; }
    def SC # S : Update<"sc", size, 3>;
    def AMOSWAP # S : Update<"amoswap", size, 1> {
      let Pattern = [(set GPR:$rd, (!cast<Narrow>("atomic_swap" # inner) $a, type:$b))];
    }
    def AMOADD # S : Update<"amoadd", size, 0> {
      let Pattern = [(set GPR:$rd, (!cast<Narrow>("atomic_load_add" # inner) $a, type:$b))];
    }
    // The loop stays whole until registers are allocated, since a spill within it could make it fail for ever.
    def CAS # S : Pseudo<(outs GPR:$rd), (ins GPR:$p, GPR:$expected, GPR:$new),
                         [(LABEL label:$retry), (!cast<Instruction>("LR" # S) $rd, $p),
                          (BNE $rd, $expected, label:$done), (!cast<Instruction>("SC" # S) Scratch, $p, $new),
                          (BNE Scratch, X0, label:$retry), (LABEL label:$done)]> {
      let Constraints = "@earlyclobber $rd";
      let Pattern = [(set GPR:$rd, (!cast<Narrow>("atomic_cmp_swap" # inner) $p, type:$expected, $new))];
    }
  }
  // The same on the bits of a word that `$mask` has. `$change` is the difference of the expected and the new value.
  def CAS_MASKED : Pseudo<(outs GPR:$rd), (ins GPR:$p, GPR:$expected, GPR:$change, GPR:$mask),
                          [(LABEL label:$retry), (LR_W $rd, $p), (XOR Scratch, $rd, $expected),
                           (AND Scratch, Scratch, $mask), (BNE Scratch, X0, label:$done), (AND Scratch, $change, $mask),
                           (XOR Scratch, Scratch, $rd), (SC_W Scratch, $p, Scratch), (BNE Scratch, X0, label:$retry),
                           (LABEL label:$done)]> {
    let Constraints = "@earlyclobber $rd";
  }
}
foreach n = [8, 16] in {
  defvar up = !cast<Instruction>(!strconcat("SLL", W32));
  defvar position = (SLLI $p, 3);
  def : Pat<(!cast<Narrow>("atomic_cmp_swap_i" # n) $p, i32:$expected, $new),
            (!cast<Instruction>(!strconcat("SRL", W32))
             (CAS_MASKED (ANDI $p, -4), (up $expected, position), (up (XOR $expected, $new), position),
              (up (LI32 !sub(!shl(1, n), 1)), position)),
             position)>;
}
