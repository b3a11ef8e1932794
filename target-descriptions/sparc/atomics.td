// Atomic accesses. Memory is in total store order, so only a store and a later load need a barrier.

def IsSequential : Guard<[{ dag.ordering(root) == Ordering::SeqCst }]>;

let hasSideEffects = true in
  def MEMBAR : WithNumber<(outs), (ins UImm<7>:$imm), "membar\t$imm", 0x28> { let d = 0; let a = 15; }
defvar storeLoad = 2;
def : Pat<(atomic_fence), (MEMBAR storeLoad)>;

defvar atPointer = (ops $p, 0);
foreach size = 0...3 in {
  defvar inner = "_i" # !shl(8, size);
  defvar type = !if(!eq(size, 3), i64, i32);
  defvar plainStore = [STB, STH, STW, STX][size];
  defvar atomicStore = (!cast<Narrow>("atomic_store" # inner) type:$a, $p);
  def : Pat<(type (!cast<Narrow>("atomic_load" # inner) $p)), ([LDUB, LDUH, LDUW, LDX][size] atPointer)>;
  def !cast<string>(plainStore) # _ORDERED
    : Pseudo<(outs), (ins GPR:$a, GPR:$p), [(plainStore $a, atPointer), (MEMBAR storeLoad)]> {
    let mayStore = true;
    let hasSideEffects = true;
  }
  def : Pat<atomicStore, (!cast<Instruction>(!cast<string>(plainStore) # "_ORDERED") $a, $p)>, When<IsSequential>;
  def : Pat<atomicStore, (plainStore $a, atPointer)>;
}

let hasSideEffects = true, mayLoad = true, mayStore = true in {
  foreach type = [i32, i64] in {
    defvar X = !if(!eq(type, i64), "X", "");
    def CAS # X : OfRegisters<(outs GPR:$d), (ins GPR:$new, GPR:$a, GPR:$b), "cas" # !tolower(X) # "\t[$a], $b, $d",
                              !if(!empty(X), 0x3C, 0x3E), 0x80, 3> {
      let Constraints = "$new = $d";
      let Pattern = [(set GPR:$d, (!cast<Narrow>("atomic_cmp_swap_" # !cast<string>(type)) $a, type:$b, $new))];
    }
  }
  // The same on the bits of a word that `$mask` has. `$change` is the difference of the expected and the new value.
  def CAS_MASKED : Pseudo<(outs GPR:$d), (ins GPR:$p, GPR:$expected, GPR:$change, GPR:$mask),
                          [(LABEL label:$retry), (LDUW $d, atPointer), (XOR Scratch, $d, $expected),
                           (BTST Scratch, $mask), (BI_NE label:$done), (AND Scratch, $change, $mask),
                           (XOR Scratch, Scratch, $d), (CAS Scratch, Scratch, $p, $d), (CMP Scratch, $d),
                           (BI_NE label:$retry), (LABEL label:$done)]> {
    let Constraints = "@earlyclobber $d";
    let Defs = [CC];
  }
}
foreach n = [8, 16] in {
  defvar position = (SLLI (XORI $p, !sub(4, !div(n, 8))), 3);
  def : Pat<(!cast<Narrow>("atomic_cmp_swap_i" # n) $p, i32:$expected, $new),
            (SRL (CAS_MASKED (ANDI $p, -4), (SLL $expected, position), (SLL (XOR $expected, $new), position),
                  (SLL (SET !sub(!shl(1, n), 1)), position)),
             position)>;
}
