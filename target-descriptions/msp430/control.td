// Jumps, calls, and what is made of them.

def near : BranchTarget<10, 1, Relative>;
def anywhere : BranchTarget<15, 1, Absolute>;
class Jump<string name, bits<3> condition> : Inst<(outs), (ins near:$to), name # "\t$to"> {
  bits<11> to;
  bits<16> Inst = { 0b001, condition, to{10-1} };
  let isBranch = true;
}
class Far<string name, int code_, Immediate kind> : Fixed<name # "\t#$to", code_> {
  let InOperandList = (ins kind:$to);
  let Encoding = [(value $to)];
}
class Through<SDNode operation> : Inst<(outs), (ins GPR:$s), "br\t$s"> {
  bits<4> s;
  bits<16> Inst = { 0b0100, s, 0b00000000 };
  let Pattern = [(operation GPR:$s)];
}
let isBranch = true, isBarrier = true in {
  def JMP : Jump<"jmp", 7>;
  def BR : Far<"br", 0x4030, anywhere>;
  def BR_R : Through<brind>;
}
def : Shorten<(BR near:$to), (JMP $to)>;
let isCall = true in {
  def CALL : Far<"call", 0x12B0, word>;
  def CALL_R : One<"call", 0x128, (outs), (ins GPR:$d)> { let Pattern = [(call GPR:$d)]; }
}
def : Pat<(call symbol:$s), (CALL (Absolute $s))>;
let isCall = true, isReturn = true, isBarrier = true in {
  def TAIL : Far<"br", 0x4030, word>, AliasOf<BR>;
  def TAIL_R : Pseudo<(outs), (ins R11:$s), [(BR_R $s)]> { let Pattern = [(tail_call $s)]; }
}
def : Pat<(tail_call symbol:$s), (TAIL (Absolute $s))>;
let isReturn = true, isBarrier = true in {
  def RET : Fixed<"ret", 0x4130> { let Pattern = [(ret)]; }
  def RETI : Fixed<"reti", 0x1300>;
}
let hasSideEffects = true in {
  def HALT : Pseudo<(outs), (ins), [(LABEL label:$here), (JMP label:$here)]> { let Pattern = [(trap), (debugtrap)]; }
  def FENCE : Pseudo<(outs), (ins), [(LABEL label:$here)]> { let Pattern = [(atomic_fence)]; }
}
def : Pat<(i16 (atomic_load_i16 $p)), (MOV_RN $p)>;
def : Pat<(i16 (atomic_load_i8 $p)), (MOVB_RN $p)>;
def : Pat<(atomic_store_i16 i16:$a, $p), (MOV_MR (ops $p, 0), $a)>;
def : Pat<(atomic_store_i8 i16:$a, $p), (MOVB_MR (ops $p, 0), $a)>;

let Uses = [SR] in {
  def JNE : Jump<"jne", 0>;
  def JEQ : Jump<"jeq", 1>;
  def JLO : Jump<"jlo", 2>;
  def JHS : Jump<"jhs", 3>;
  def JGE : Jump<"jge", 5>;
  def JL : Jump<"jl", 6>;
}
multiclass Conditional<Instruction taken, Instruction opposite> {
  let Uses = [SR] in {
    def _FAR : Pseudo<(outs), (ins anywhere:$to), [(opposite label:$skip), (BR $to), (LABEL label:$skip)]> {
      let isBranch = true;
    }
    def _KEEP : Pseudo<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(taken label:$done), (MOV_RR $d, $b),
                                                             (LABEL label:$done)]>, Tied;
    def _SET : Pseudo<(outs GPR:$d), (ins), [(MOV_RI $d, 1), (taken label:$done), (MOV_RI $d, 0), (LABEL label:$done)]>;
  }
  def : Shorten<(!cast<Instruction>(NAME # "_FAR") near:$to), (taken $to)>;
}
foreach pair = [["NE", "EQ"], ["LO", "HS"], ["GE", "L"]] in {
  foreach n = [0, 1] in
    defm "IF_" # pair[n] : Conditional<!cast<Instruction>("J" # pair[n]), !cast<Instruction>("J" # pair[!xor(n, 1)])>;
  def : OppositeBranches<!cast<Instruction>("IF_" # pair[0] # "_FAR"), !cast<Instruction>("IF_" # pair[1] # "_FAR")>;
}

// `test` holds exactly when `cc` does after the flags that are the argument of `flags`.
multiclass Decides<dag test, string cc, dag flags> {
  def : Pat<(brcond test, bb:$to), Applied<!cast<Instruction>("IF_" # cc # "_FAR"), (ops $to), flags>.Code>;
  def : Pat<(select test, i16:$yes, $no), Applied<!cast<Instruction>("IF_" # cc # "_KEEP"), (ops $yes, $no),
                                                  flags>.Code>;
}
multiclass Condition<dag test, string cc, dag flags> : Decides<test, cc, flags> {
  def : Pat<test, Applied<!cast<Instruction>("IF_" # cc # "_SET"), (ops), flags>.Code>;
}
defm : Decides<(i16 $a), "NE", (ops (CMP_RI $a, 0))>;
foreach test = [["eq", "EQ"], ["ne", "NE"], ["lt", "L"], ["ge", "GE"], ["ult", "LO"], ["uge", "HS"]] in
  defm : Condition<(!cast<SDNode>("set" # test[0]) i16:$a, $b), test[1], (ops (cmpc $a, $b))>;
foreach test = [["lt", "L"], ["ge", "GE"], ["ult", "LO"], ["uge", "HS"]] in
  defm : Condition<(!cast<SDNode>("chain_" # test[0]) $flags), test[1], (ops $flags)>;
foreach test = [["gt", "L"], ["le", "GE"], ["ugt", "LO"], ["ule", "HS"]] in
  defm : Condition<(!cast<SDNode>("set" # test[0]) i16:$a, $b), test[1], (ops (cmpc $b, $a))>;
defm : Condition<(seteq (and i16:$a, imm:$c), 0), "EQ", (ops (BIT_RI $a, $c))>;
defm : Condition<(setne (and i16:$a, imm:$c), 0), "NE", (ops (BIT_RI $a, $c))>;

// The machine shifts by one bit.
multiclass Shifts<SDNode operation, list<dag> step, list<dag> acrossBytes, list<dag> further = step> {
  foreach n = 1...15 in
    def _ # n : Pseudo<(outs GPR:$d), (ins GPR:$a),
                       !if(!lt(n, 8), !listflatten(!listsplat(step, n)),
                          !listconcat(acrossBytes, !listflatten(!listsplat(further, !and(n, 7)))))>, Tied, WritesFlags {
      let Pattern = [(set GPR:$d, (operation GPR:$a, n))];
    }
  // Any amount ends soon.
  def "" : Pseudo<(outs GPR:$d, GPR:$left), (ins GPR:$a, GPR:$n),
                  !listconcat([(AND_RI $n, $n, 15), (JEQ label:$done), (LABEL label:$again)], step,
                              [(SUB_RI $n, $n, 1), (JNE label:$again), (LABEL label:$done)])>, WritesFlags {
    let Constraints = "$a = $d, $n = $left";
  }
  def : Pat<(operation i16:$a, $n), (!cast<Instruction>(NAME) $a, $n)>;
}
defm SHL : Shifts<shl, [(ADD_RR $d, $d, $d)], [(MOVB_RR $d, $d), (SWPB $d, $d)]>;
defm SRL : Shifts<srl, [(CLRC), (RRC $d, $d)], [(SWPB $d, $d), (MOVB_RR $d, $d)], [(RRA $d, $d)]>;
defm SRA : Shifts<sra, [(RRA $d, $d)], [(SWPB $d, $d), (SXT $d, $d)]>;
def : SymbolOperand<word, [Absolute]>;
