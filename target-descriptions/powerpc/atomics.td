// Atomic accesses. A loop stays whole until registers are allocated, as a spill in it could make it fail for ever.

let hasSideEffects = true in {
  def SYNC   : Fixed<"sync", 0x7C0004AC, [(atomic_fence)]>;
  def LWSYNC : Fixed<"lwsync", 0x7C2004AC>;
}
def IsNotSequential : Guard<[{ dag.ordering(root) != Ordering::SeqCst }]>;
def : Pat<(atomic_fence), (LWSYNC)>, When<IsNotSequential> { let AddedComplexity = 1; }

defvar reservingLoads = [52, 116, 20, 84];
defvar conditionalStores = [694, 726, 150, 214];
foreach size = 0...3 in {
  defvar suffix = laneLetters[size];
  defvar letter = !toupper(suffix);
  defvar type = !if(!eq(size, 3), i64, i32);
  defvar inner = "_i" # !shl(8, size);
  let hasSideEffects = true in {
    def L # letter # ARX : IndexedAccess<"l" # suffix # "arx", reservingLoads[size]>;
    def ST # letter # CX : IndexedAccess<"st" # suffix # "cx.", conditionalStores[size]>, WritesFlags;
  }

  defvar read = !cast<Instruction>("L" # letter # !if(!eq(size, 3), "", "Z"));
  defvar write = !cast<Instruction>("ST" # letter);
  defvar loads = (type (!cast<Narrow>("atomic_load" # inner) $p));
  defvar stores = (!cast<Narrow>("atomic_store" # inner) type:$t, $p);
  defvar at = (ops $p, 0);
  def : Pat<loads, (read at)>, When<IsRelaxed>;
  def : Pat<stores, (write $t, at)>, When<IsRelaxed>;
  let hasSideEffects = true in {
    let mayLoad = true in {
      def ACQUIRE # letter : Pseudo<(outs GPR:$t), (ins GPR:$p), [(read $t, at), (LWSYNC)]>;
      def ORDERED_LOAD # letter : Pseudo<(outs GPR:$t), (ins GPR:$p), [(SYNC), (read $t, at), (LWSYNC)]>;
    }
    let mayStore = true in {
      def RELEASE # letter : Pseudo<(outs), (ins GPR:$t, GPR:$p), [(LWSYNC), (write $t, at)]>;
      def ORDERED_STORE # letter : Pseudo<(outs), (ins GPR:$t, GPR:$p), [(SYNC), (write $t, at)]>;
    }
  }
  def : Pat<loads, (!cast<Instruction>("ACQUIRE" # letter) $p)>, When<IsNotSequential>;
  def : Pat<loads, (!cast<Instruction>("ORDERED_LOAD" # letter) $p)>;
  def : Pat<stores, (!cast<Instruction>("RELEASE" # letter) $t, $p)>, When<IsNotSequential>;
  def : Pat<stores, (!cast<Instruction>("ORDERED_STORE" # letter) $t, $p)>;

  defvar place = (ops R0, $p);
  defvar start = [(SYNC), (LABEL label:$retry), (!cast<Instruction>("L" # letter # "ARX") $t, place)];
  defvar store_ = !cast<Instruction>("ST" # letter # "CX");
  defvar finish = [(BNE label:$retry), (LABEL label:$done), (LWSYNC)];
  defvar compare = !if(!eq(size, 3), [(CMPD $t, $expected)],
                       [(RLWINM R0, $expected, 0, !sub(32, !shl(8, size)), 31), (CMPW $t, R0)]);
  let hasSideEffects = true, mayLoad = true, mayStore = true, Constraints = "@earlyclobber $t", Defs = [CR0] in {
    def EXCHANGE # letter : Pseudo<(outs GPR:$t), (ins GPR:$p, GPR:$new), start # [(store_ $new, place)] # finish>,
        Selects<(set GPR:$t, (!cast<Narrow>("atomic_swap" # inner) $p, type:$new))>;
    def FETCH_ADD # letter
      : Pseudo<(outs GPR:$t), (ins GPR:$p, GPR:$step), start # [(ADD R0, $t, $step), (store_ R0, place)] # finish>,
        Selects<(set GPR:$t, (!cast<Narrow>("atomic_load_add" # inner) $p, type:$step))>;
    def CAS # letter : Pseudo<(outs GPR:$t), (ins GPR:$p, GPR:$expected, GPR:$new),
                              start # compare # [(BNE label:$done), (store_ $new, place)] # finish>,
        Selects<(set GPR:$t, (!cast<Narrow>("atomic_cmp_swap" # inner) $p, type:$expected, $new))>;
  }
}

let hasSideEffects = true in {
  def LQARX : IndexedAccess<"lqarx", 276, Even>;
  def STQCX : IndexedAccess<"stqcx.", 182, Even>, WritesFlags;
  def CAS128 : Pseudo<(outs), (ins R3:$p, R4:$values),
        [(LD R11, (ops $values, 0)), (LD R10, (ops $values, 8)), (LD R9, (ops $values, 16)), (LD R8, (ops $values, 24)),
         (SYNC), (LABEL label:$retry), (LQARX R6, (ops R0, $p)), (CMPD R6, R10), (BNE label:$done), (CMPD R7, R11),
         (BNE label:$done), (STQCX R8, (ops R0, $p)), (BNE label:$retry), (LABEL label:$done), (LWSYNC),
         (STD R7, (ops $values, 0)), (STD R6, (ops $values, 8))]>, Selects<(atomic_cmp_swap_pair $p, $values)> {
    let mayLoad = true;
    let mayStore = true;
    let Defs = [R6, R7, R8, R9, R10, R11, CR0];
  }
}
