// Comparisons, branches, jumps and calls.

def SLT   : RType<"slt", Full.Op, 2, 0> { let Pattern = [(set GPR:$rd, (setlt $a, $b))]; }
def SLTU  : RType<"sltu", Full.Op, 3, 0> { let Pattern = [(set GPR:$rd, (setult $a, $b))]; }
def SLTI  : IType<"slti", Full.OpImm, 2> { let Pattern = [(set GPR:$rd, (setlt $a, simm12:$imm))]; }
def SLTIU : IType<"sltiu", Full.OpImm, 3> { let Pattern = [(set GPR:$rd, (setult $a, simm12:$imm))]; }
def : Pat<(seteq $a, 0), (SLTIU $a, 1)>;
def : Pat<(setne $a, 0), (SLTU X0, $a)>;
def : Pat<(seteq $a, simm12:$c), (SLTIU (XORI $a, $c), 1)>;
def : Pat<(setne $a, simm12:$c), (SLTU X0, (XORI $a, $c))>;
def : Pat<(seteq $a, $b), (SLTIU (XOR $a, $b), 1)>;
def : Pat<(setne $a, $b), (SLTU X0, (XOR $a, $b))>;
foreach u = ["", "u"] in {
  defvar less = !cast<Instruction>("SLT" # !toupper(u));
  def : Pat<(!cast<SDNode>("set" # u # "gt") $a, $b), (less $b, $a)>;
  def : Pat<(!cast<SDNode>("set" # u # "ge") $a, $b), (XORI (less $a, $b), 1)>;
  def : Pat<(!cast<SDNode>("set" # u # "le") $a, $b), (XORI (less $b, $a), 1)>;
}

def near : BranchTarget<12, 1, Branch>;
def far  : BranchTarget<20, 1, Branch>;
def anywhere : BranchTarget<31, 1, Call>;

let isBranch = true, isBarrier = true in {
  def J : Inst<(outs), (ins far:$to), "j\t$to"> {
    bits<21> to;
    bits<32> Inst = { to{20}, to{10-1}, to{11}, to{19-12}, 0b00000, 0b1101111 };
  }
  def JUMP : RelativePair<(outs), (ins anywhere:$to), "jump\t$to, t6", 0b1100111, 0, Scratch.HWEncoding, 0>;
}

class ThroughRegister<string mnemonic, bits<5> link, SDNode operation>
  : Inst<(outs), (ins GPRJump:$to), mnemonic # "\t$to"> {
  bits<5> to;
  bits<32> Inst = { 0b000000000000, to, 0b000, link, 0b1100111 };
  let Pattern = [(operation $to)];
}
def JR : ThroughRegister<"jr", 0, brind> { let isBranch = true; let isBarrier = true; }
let isCall = true in {
  def CALL : RelativePair<(outs), (ins address:$to), "call\t$to", 0b1100111, 0, 1, 1>;
  def JALR : ThroughRegister<"jalr", 1, call>;
  let isReturn = true, isBarrier = true in {
    def TAIL : RelativePair<(outs), (ins address:$to), "tail\t$to", 0b1100111, 0, 6, 0>;
    def TAILR : Pseudo<(outs), (ins GPRJump:$to), [(JR $to)]> { let Pattern = [(tail_call $to)]; }
  }
}
foreach kind = [symbol, got_symbol] in {
  def : Pat<(call kind:$s), (CALL (Call $s))>;
  def : Pat<(tail_call kind:$s), (TAIL (Call $s))>;
}
class Fixed<string text, bits<32> word, list<dag> pattern = []> : Inst<(outs), (ins), text> {
  bits<32> Inst = word;
  let Pattern = pattern;
}
def RET : Fixed<"ret", 0x00008067, [(ret)]> { let isReturn = true; let isBarrier = true; }
let hasSideEffects = true in {
  def UNIMP  : Fixed<"unimp", 0xC0001073, [(trap)]>;
  def EBREAK : Fixed<"ebreak", 0x00100073, [(debugtrap)]>;
}

// The conditions, each beside its opposite, and their numbers.
defvar conditions = ["EQ", "NE", "LT", "GE", "LTU", "GEU"];
let isBranch = true in
  foreach n = !range(conditions) in {
    defvar cc = conditions[n];
    def B # cc : Word<(outs), (ins GPR:$a, GPR:$b, near:$to), "b" # !tolower(cc) # "\t$a, $b, $to", 0b1100011,
                      !if(!lt(n, 2), n, !add(n, 2))> {
      bits<5> a;
      bits<5> b;
      bits<13> to;
      let Inst{31-15} = { to{12}, to{10-5}, b, a };
      let Inst{11-7} = { to{4-1}, to{11} };
    }
  }
foreach n = !range(conditions) in {
  defvar cc = conditions[n];
  defvar skip = (!cast<Instruction>(!strconcat("B", conditions[!xor(n, 1)])) $a, $b, label:$skip);
  let isBranch = true in {
    def B # cc # _FAR : Pseudo<(outs), (ins GPR:$a, GPR:$b, far:$to), [skip, (J $to), (LABEL label:$skip)]>;
    def B # cc # _ANY : Pseudo<(outs), (ins GPR:$a, GPR:$b, anywhere:$to), [skip, (JUMP $to), (LABEL label:$skip)]>;
  }
  if !and(n, 1) then
    def : OppositeBranches<!cast<Instruction>(!strconcat("B", conditions[!sub(n, 1)], "_ANY")),
                           !cast<Instruction>("B" # cc # "_ANY")>;
}
foreach cc = conditions in
  // Keeps `$yes` if the condition holds.
  def KEEP # cc : Pseudo<(outs GPR:$rd), (ins GPR:$yes, GPR:$no, GPR:$a, GPR:$b),
                         [(!cast<Instruction>("B" # cc # "_ANY") $a, $b, label:$done), (ADDI $rd, $no, 0),
                          (LABEL label:$done)]> {
    let Constraints = "$yes = $rd";
  }

multiclass Decides<dag condition, string cc, dag operands> {
  defvar branch = !cast<Instruction>("B" # cc # "_ANY");
  defvar keep = !cast<Instruction>("KEEP" # cc);
  def : Pat<(brcond condition, bb:$to), !con(!setdagop(operands, branch), (branch $to))>;
  def : Pat<(select condition, GPR:$yes, $no), !con((keep $yes, $no), !setdagop(operands, keep))>;
}
defm : Decides<(i32 $a), "NE", (ops $a, X0)>;
defm : Decides<(seteq $a, $b), "EQ", (ops $a, $b)>;
defm : Decides<(setne $a, $b), "NE", (ops $a, $b)>;
foreach u = ["", "u"] in {
  defvar U = !toupper(u);
  defm : Decides<(!cast<SDNode>("set" # u # "lt") $a, $b), "LT" # U, (ops $a, $b)>;
  defm : Decides<(!cast<SDNode>("set" # u # "ge") $a, $b), "GE" # U, (ops $a, $b)>;
  defm : Decides<(!cast<SDNode>("set" # u # "gt") $a, $b), "LT" # U, (ops $b, $a)>;
  defm : Decides<(!cast<SDNode>("set" # u # "le") $a, $b), "GE" # U, (ops $b, $a)>;
}
