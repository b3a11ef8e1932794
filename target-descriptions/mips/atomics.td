// Atomic accesses.

let hasSideEffects = true in {
  def SYNC : Fixed<"sync", 0x0000000F, [(atomic_fence)]>;
  def LL : Access<(outs GPR:$t), (ins), "ll", 0x30> { let mayLoad = true; }
  def SC : Access<(outs GPR:$t), (ins GPR:$new), "sc", 0x38> { let mayStore = true; let Constraints = "$new = $t"; }
}
defvar atPointer = (ops $p, 0);

foreach size = 0...2 in {
  defvar letter = ["B", "H", "W"][size];
  defvar inner = "_i" # !shl(8, size);
  defvar plainLoad = !cast<Instruction>("L" # letter);
  defvar plainStore = !cast<Instruction>("S" # letter);
  defvar atomicLoad = (!cast<Narrow>("atomic_load" # inner) $p);
  defvar atomicStore = (!cast<Narrow>("atomic_store" # inner) $a, $p);
  def : Pat<atomicLoad, (plainLoad atPointer)>, When<IsRelaxed>;
  def : Pat<atomicStore, (plainStore $a, atPointer)>, When<IsRelaxed>;
  let hasSideEffects = true in {
    def L # letter # _ORDERED : Pseudo<(outs GPR:$d), (ins GPR:$p), [(plainLoad $d, atPointer), (SYNC)]> {
      let Pattern = [(set GPR:$d, atomicLoad)];
      let mayLoad = true;
    }
    def S # letter # _ORDERED : Pseudo<(outs), (ins GPR:$a, GPR:$p), [(SYNC), (plainStore $a, atPointer), (SYNC)]> {
      let Pattern = [atomicStore];
      let mayStore = true;
    }
  }
}

// `work` puts the new value in `at`. The loop stays whole until registers are allocated, since a spill within it could
// make it fail for ever.
class Update<dag inputs, list<dag> work>
  : Pseudo<(outs GPR:$d), !con((ins GPR:$p), inputs),
           [(SYNC), (LABEL label:$retry), (LL $d, atPointer)] # work
           # [(SC AT, AT, atPointer), (BEQ AT, ZERO, label:$retry), (LABEL label:$done), (SYNC)]> {
  let Constraints = "@earlyclobber $d";
  let hasSideEffects = true;
  let mayLoad = true;
  let mayStore = true;
}
def SWAP : Update<(ins GPR:$a), [(MOVE AT, $a)]> { let Pattern = [(set GPR:$d, (atomic_swap_i32 $p, $a))]; }
def FETCH_ADD : Update<(ins GPR:$a), [(ADDU AT, $d, $a)]> { let Pattern = [(set GPR:$d,
                                                                            (atomic_load_add_i32 $p, $a))]; }
def CAS : Update<(ins GPR:$expected, GPR:$new), [(MOVE AT, $new), (BNE $d, $expected, label:$done)]> {
  let Pattern = [(set GPR:$d, (atomic_cmp_swap_i32 $p, $expected, $new))];
}
// The same on the bits of a word that `$mask` has. `$change` is the difference of the expected and the new value.
def CAS_MASKED : Update<(ins GPR:$expected, GPR:$change, GPR:$mask),
                        [(XOR AT, $d, $expected), (AND AT, AT, $mask), (BNE AT, ZERO, label:$done),
                         (AND AT, $change, $mask), (XOR AT, AT, $d)]>;
foreach n = [8, 16] in {
  defvar position = !if(isBigEndian, (SLL (XORI $p, !sub(4, !div(n, 8))), 3), (SLL $p, 3));
  def : Pat<(!cast<Narrow>("atomic_cmp_swap_i" # n) $p, $expected, $new),
            (SRLV (CAS_MASKED (AND $p, (ADDIU ZERO, -4)), (SLLV $expected, position),
                   (SLLV (XOR $expected, $new), position), (SLLV (ORI ZERO, !sub(!shl(1, n), 1)), position)),
             position)>;
}
