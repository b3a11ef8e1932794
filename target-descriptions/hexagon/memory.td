// Loads and stores. An offset is scaled by the size, unless it has an extender.

def address : ComplexPattern<i32, 2, "address"> { let AlwaysMatches = true; }
def At : CompoundOperand<(ops GPR:$s, word:$i)> { let AsmString = "$s+##$i"; }
class Scaled<int shift> {
  bits<32> i;
  bits<11> Offset = !cond(!eq(shift, 0): i{10-0}, !eq(shift, 1): i{11-1}, !eq(shift, 2): i{12-2}, true: i{13-3});
}
defvar indexed = (add $p, (shl $x, UImm<2>:$n));

// `kind` is bits 24 to 21.
multiclass Load<int kind, string name, int shift, SDPatternOperator loaded, RegisterClass RC = GPR> {
  defvar bits_ = !or(!shl(kind, 21), 0xC000);
  let mayLoad = true in {
    def "" : Plain<!or(0x90000000, bits_), Loading, (outs RC:$d), (ins GPR:$s, SImm<11, shift>:$i),
                   "$d = " # name # "($s+#$i)">, Scaled<shift> {
      let Inst{26-25} = Offset{10-9};
      let Inst{13-5} = Offset{8-0};
    }
    def _X : Extended<!or(0x90000000, bits_), Loading, (outs RC:$d), (ins GPR:$s, word:$i),
                      "$d = " # name # "($s+#$i)">;
    def _ABSOLUTE : Extended<!or(0x48000000, bits_), Loading, (outs RC:$d), (ins UImm<32>:$i), "$d = " # name
                             # "(#$i)">;
    def _INDEXED : Plain<!xor(0x3B000000, bits_), Loading, (outs RC:$d), (ins GPR:$s, GPR:$t, UImm<2>:$i),
                         "$d = " # name # "($s+$t<<#$i)"> {
      let Inst{13} = i{1};
      let Inst{7} = i{0};
    }
    defvar long = !cast<Instruction>(NAME # "_X");
    def _ANY : Pseudo<(outs RC:$d), (ins At:$p), [(long $d, $p_s, $p_i)]>;
  }
  defvar byIndex = !cast<Instruction>(NAME # "_INDEXED");
  def : Shorten<(!cast<Instruction>(NAME # "_X") $d, $s, SImm<11, shift>:$i), (!cast<Instruction>(NAME) $d, $s, $i)>;
  foreach type = !if(!lt(shift, 2), [i32], RC.RegTypes) in {
    def : Pat<(type (loaded address:$p)), (!cast<Instruction>(NAME # "_ANY") $p)>;
    let AddedComplexity = 10 in {
      def : Pat<(type (loaded symbol:$s)), (!cast<Instruction>(NAME # "_ABSOLUTE") (Absolute $s))>,
          Requires<[IsNotPIC]>;
      def : Pat<(type (loaded indexed)), (byIndex $p, $x, $n)>;
      def : Pat<(type (loaded (add $p, $x))), (byIndex $p, $x, 0)>, If<[{ !dag.is_constant(x) }]>;
    }
  }
}
defm LOADB : Load<0b1000, "memb", 0, sextloadi8>;
defm LOADUB : Load<0b1001, "memub", 0, zextloadi8>;
defm LOADH : Load<0b1010, "memh", 1, sextloadi16>;
defm LOADUH : Load<0b1011, "memuh", 1, zextloadi16>;
defm LOADW : Load<0b1100, "memw", 2, load>;
defm LOADD : Load<0b1110, "memd", 3, load, PAIR>;

multiclass Store<string name, int shift, SDPatternOperator stored, RegisterClass RC = GPR> {
  defvar bits_ = !or(!shl(shift, 22), 0xC000);
  let mayStore = true in {
    def "" : Plain<!or(0xA1000000, bits_), Storing, (outs), (ins RC:$t, GPR:$s, SImm<11, shift>:$i),
                   name # "($s+#$i) = $t">, Scaled<shift> {
      let Inst{26-25} = Offset{10-9};
      let Inst{13} = Offset{8};
      let Inst{7-0} = Offset{7-0};
    }
    def _X : Extended<!or(0xA1000000, bits_), Storing, (outs), (ins RC:$t, GPR:$s, word:$i),
                      name # "($s+#$i) = $t", true>;
    def _ABSOLUTE : Extended<!or(0x48000000, bits_), Storing, (outs), (ins RC:$t, UImm<32>:$i), name # "(#$i) = $t",
                             true>;
    def _INDEXED : Plain<!or(0x3B000000, bits_), Storing, (outs), (ins RC:$d, GPR:$s, GPR:$t, UImm<2>:$i),
                         name # "($s+$t<<#$i) = $d"> {
      let Inst{13} = i{1};
      let Inst{7} = i{0};
    }
    defvar long = !cast<Instruction>(NAME # "_X");
    def _ANY : Pseudo<(outs), (ins RC:$t, At:$p), [(long $t, $p_s, $p_i)]>;
    if !lt(shift, 3) then {
      def _CONSTANT : Plain<!or(0x3C00C000, !shl(shift, 21)), Storing, (outs),
                            (ins SImm<8>:$j, GPR:$s, UImm<6, shift>:$i),
                            name # "($s+#$i) = #$j">, Scaled<shift> {
        bits<8> j;
        let Inst{13} = j{7};
        let Inst{12-7} = Offset{5-0};
        let Inst{6-0} = j{6-0};
      }
    }
  }
  defvar byIndex = !cast<Instruction>(NAME # "_INDEXED");
  def : Shorten<(!cast<Instruction>(NAME # "_X") $t, $s, SImm<11, shift>:$i), (!cast<Instruction>(NAME) $t, $s, $i)>;
  foreach type = !if(!lt(shift, 2), [i32], RC.RegTypes) in {
    def : Pat<(stored type:$a, address:$p), (!cast<Instruction>(NAME # "_ANY") $a, $p)>;
    let AddedComplexity = 10 in {
      def : Pat<(stored type:$a, symbol:$s), (!cast<Instruction>(NAME # "_ABSOLUTE") $a, (Absolute $s))>,
          Requires<[IsNotPIC]>;
      def : Pat<(stored type:$a, indexed), (byIndex $a, $p, $x, $n)>;
      def : Pat<(stored type:$a, (add $p, $x)), (byIndex $a, $p, $x, 0)>, If<[{ !dag.is_constant(x) }]>;
    }
  }
  if !lt(shift, 3) then
    def : Pat<(stored (i32 SImm<8>:$c), (add $p, UImm<6, shift>:$i)),
              (!cast<Instruction>(NAME # "_CONSTANT") $c, $p, $i)>,
        If<[{ dag.op(p) != op::FRAMEINDEX }]> { let AddedComplexity = 12; }
}
defm STOREB : Store<"memb", 0, truncstorei8>;
defm STOREH : Store<"memh", 1, truncstorei16>;
defm STOREW : Store<"memw", 2, store>;
defm STORED : Store<"memd", 3, store, PAIR>;

def : Moves<GPR, (MOV $dst, $src), (STOREW_X $reg, $slot, 0), (LOADW_X $reg, $slot, 0)>;
def : Moves<PAIR, (MOV64 $dst, $src), (STORED_X $reg, $slot, 0), (LOADD_X $reg, $slot, 0)>;

// Atomics.
let hasSideEffects = true in {
  def BARRIER : Plain<0xA800C000, Alone, (outs), (ins), "barrier"> { let Pattern = [(atomic_fence)]; }
  def LOCKED_LOAD : Plain<0x9200C000, Alone, (outs GPR:$d), (ins GPR:$s), "$d = memw_locked($s)">;
  def LOCKED_STORE : Plain<0xA0A0C000, Alone, (outs), (ins GPR:$s, GPR:$t), "memw_locked($s,p0) = $t">, WritesP0;
}
