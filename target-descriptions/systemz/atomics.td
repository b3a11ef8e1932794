// Atomic accesses. Plain loads and stores are ordered enough, except that a store may pass a later load.

def BCR : RR<0x07, (outs), (ins uimm4:$t, EVEN:$b), "bcr\t$t, $b">, AliasOf<BR> { let hasSideEffects = true; }
def SERIALIZE : Pseudo<(outs), (ins), [(BCR 14, R0)]>, Selects<(atomic_fence)> { let hasSideEffects = true; }

defvar plainLoads = [LLGC, LLGH, L, LG];
defvar plainStores = [STC, STH, ST, STG];
foreach size = 0...3 in {
  defvar type = !if(!eq(size, 3), i64, i32);
  defvar width_ = !shl(8, size);
  defvar stores = (!cast<Narrow>("atomic_store_i" # width_) type:$t, $p);
  def : Pat<(type (!cast<Narrow>("atomic_load_i" # width_) at_index:$p)), (plainLoads[size] $p)>;
  def : Pat<stores, (plainStores[size] $t, (ops $p, 0, R0))>, If<[{ dag.ordering(root) != Ordering::SeqCst }]>;
  def ORDERED_STORE # width_ : Pseudo<(outs), (ins GPR:$t, ADDR:$p),
                                      [(plainStores[size] $t, (ops $p, 0, R0)), (SERIALIZE)]>, Stores, Selects<stores> {
    let hasSideEffects = true;
  }
}

let hasSideEffects = true, mayLoad = true, mayStore = true, Defs = [CC] in {
  def CS   : RSY<0xEB14, (outs GPR:$t), (ins GPR:$a, GPR:$b), "csy">, Tied;
  def CSG  : RSY<0xEB30, (outs GPR:$t), (ins GPR:$a, GPR:$b), "csg">, Tied;
  def CDSG : RSY<0xEB3E, (outs EVEN:$t), (ins EVEN:$a, EVEN:$b), "cdsg">, Tied;
  def LAA  : RSY<0xEBF8, (outs GPR:$t), (ins GPR:$b), "laa">;
  def LAAG : RSY<0xEBE8, (outs GPR:$t), (ins GPR:$b), "laag">;

  // A smaller one works on the word around it, which is rotated until its own bits are the lowest.
  let Defs = [R0, CC],
      Constraints = "@earlyclobber $t, @earlyclobber $word, @earlyclobber $there, @earlyclobber $back" in
    foreach width_ = [8, 16] in
      def CAS # width_
        : Pseudo<(outs ADDR:$t, ADDR:$word, ADDR:$there, ADDR:$back), (ins ADDR:$p, ADDR:$expected, ADDR:$new),
                 [(RISBG_ALONE R1, $p, 0, 189, 0), (SLLK $there, $p, 3), (LCR $back, $there), (L R0, (ops R1, 0, R0)),
                  (LABEL label:$retry), (RLL_BY $t, R0, (ops $there, width_)), (XRK $word, $t, $expected),
                  (TMLL $word, !sub(!shl(1, width_), 1)), (JNE label:$done), (LR $word, $t),
                  (RISBG $word, $word, $new, !sub(64, width_), 63, 0),
                  (RLL_BY $word, $word, (ops $back, !sub(0, width_))), (CS R0, R0, $word, (ops R1, 0)),
                  (JNE label:$retry), (LABEL label:$done)]>;

  let Defs = [R0, R4, R5, CC] in
    def CAS128 : Pseudo<(outs), (ins R2:$p, R3:$values),
                       [(LMG R0, R1, (ops $values, 0)), (LMG R4, R5, (ops $values, 16)), (CDSG R0, R0, R4, (ops $p, 0)),
                        (STMG R0, R1, (ops $values, 0))]>, Selects<(atomic_cmp_swap_pair $p, $values)>;
}
def : Pat<(atomic_cmp_swap_i8 $p, i32:$expected, $new), (CAS8 $p, $expected, $new)>;
def : Pat<(atomic_cmp_swap_i16 $p, i32:$expected, $new), (CAS16 $p, $expected, $new)>;
def : Pat<(atomic_cmp_swap_i32 $p, i32:$expected, $new), (CS $expected, $new, (ops $p, 0))>;
def : Pat<(atomic_cmp_swap_i64 $p, i64:$expected, $new), (CSG $expected, $new, (ops $p, 0))>;
def : Pat<(atomic_load_add_i32 $p, i32:$step), (LAA $step, (ops $p, 0))>;
def : Pat<(atomic_load_add_i64 $p, i64:$step), (LAAG $step, (ops $p, 0))>;
