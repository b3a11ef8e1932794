// Comparisons, branches, selections and calls.

def near : BranchTarget<16, 2, Branch>;
def anywhere : BranchTarget<32, 0, Distance32>;
def region : UImm<26, 2>;

class BranchType<dag inputs, string text, bits<6> opcode> : Inst<(outs), !con(inputs, (ins near:$to)), text # "$to"> {
  bits<5> s;
  bits<5> t;
  bits<18> to;
  bits<32> Inst = { opcode, s, t, to{17-2} };
  let isBranch = true;
  let hasDelaySlot = true;
}
class Direct<string mnemonic, bits<6> opcode> : Inst<(outs), (ins region:$to), mnemonic # "\t$to"> {
  bits<28> to;
  bits<32> Inst = { opcode, to{27-2} };
}
class Indirect<string mnemonic, dag inputs, bits<5> link, bits<6> function> : Inst<(outs), inputs, mnemonic # "\t$to"> {
  bits<5> to;
  bits<32> Inst = { 0b000000, to, 0b00000, link, 0b00000, function };
}
let hasDelaySlot = true in {
  let isBranch = true, isBarrier = true in {
    def B : BranchType<(ins), "b\t", 4> { let s = 0; let t = 0; }
    def JR : Indirect<"jr", (ins GPR:$to), 0, 8> { let Pattern = [(brind $to)]; }
  }
  def RET : Fixed<"jr\t$$ra", 0x03E00008, [(ret)]> { let isReturn = true; let isBarrier = true; }
  // A function that is position-independent needs its own address in t9.
  let isCall = true in {
    def JAL : Direct<"jal", 3>;
    def JALR : Indirect<"jalr", (ins GPR:$to), 31, 9>;
    let isReturn = true, isBarrier = true in {
      def J : Direct<"j", 2>;
      def TAILR : Indirect<"jr", (ins T9:$to), 0, 8>, AliasOf<JR> { let Pattern = [(tail_call $to)]; }
    }
  }
}
let isCall = true in {
  def CALLR : Pseudo<(outs), (ins T9:$to), [(JALR $to)]> { let Pattern = [(call $to)]; }
  // The dynamic linker's stub needs the table in gp.
  def CALL_LAZILY : Pseudo<(outs), (ins T9:$to, GPR:$table), [(MOVE GP, $table), (JALR $to)]>;
}
def : Pat<(call symbol:$s), (JAL (Jump $s))>, Requires<[IsNotPIC]>;
def : Pat<(tail_call symbol:$s), (J (Jump $s))>, Requires<[IsNotPIC]>;
def : Pat<(call got_symbol:$s), (CALL_LAZILY (ENTRY_OF Table, (LazyGOT $s)), Table)>, Requires<[IsPIC]>;
let hasSideEffects = true in
  def BREAK : Fixed<"break", 0x0000000D, [(trap)]>;
def : Pat<(debugtrap), (BREAK)>;

// A far jump reads its distance from the code. Meanwhile `lo` holds the return address.
def LINK_OVER_WORD : Fixed<"bal\t.+12", 0x04110002>;
def DISTANCE : Inst<(outs), (ins anywhere:$to), ".word\t$to-."> { let Encoding = [(value $to)]; }
defvar farJump = [(MTLO RA), (LINK_OVER_WORD), (NOP), (DISTANCE $to), (LW AT, (ops RA, 0)), (ADDU AT, AT, RA),
                  (MFLO RA),
                  (JR AT)];
class Far<dag inputs, list<dag> expansion> : Pseudo<(outs), !con(inputs, (ins anywhere:$to)), expansion> {
  let isBranch = true;
  let hasDelaySlot = true;
  let Defs = [AT, HI, LO];
}
def B_FAR : Far<(ins), farJump> { let isBarrier = true; }
def : Shorten<(B_FAR near:$to), (B $to)>;
multiclass Opposites<Instruction first, Instruction second, dag inputs, dag operands> {
  foreach pair = [[first, second], [second, first]] in {
    defvar name = !strconcat(!cast<string>(pair[0]), "_FAR");
    defvar skip = !con(!setdagop(operands, pair[1]), (pair[1] label:$skip));
    def NAME # name : Far<inputs, [skip, (NOP)] # farJump # [(LABEL label:$skip)]> { let Uses = first.Uses; }
    def : Shorten<!setdagop(!con(operands, (ops near:$to)), !cast<Instruction>(name)),
                  !setdagop(!con(operands, (ops $to)), pair[0])>;
  }
  def : OppositeBranches<!cast<Instruction>(!strconcat(!cast<string>(first), "_FAR")),
                         !cast<Instruction>(!strconcat(!cast<string>(second), "_FAR"))>;
}
def BEQ : BranchType<(ins GPR:$s, GPR:$t), "beq\t$s, $t, ", 4>;
def BNE : BranchType<(ins GPR:$s, GPR:$t), "bne\t$s, $t, ", 5>;
class OnSign<string mnemonic, int opcode, int kind> : BranchType<(ins GPR:$s), mnemonic # "\t$s, ",
                                                                 opcode> { let t = kind; }
def BLEZ : OnSign<"blez", 6, 0>;
def BGTZ : OnSign<"bgtz", 7, 0>;
def BLTZ : OnSign<"bltz", 1, 0>;
def BGEZ : OnSign<"bgez", 1, 1>;
defm "" : Opposites<BEQ, BNE, (ins GPR:$a, GPR:$b), (ops $a, $b)>;
defm "" : Opposites<BLEZ, BGTZ, (ins GPR:$a), (ops $a)>;
defm "" : Opposites<BLTZ, BGEZ, (ins GPR:$a), (ops $a)>;

// These keep `$old` unless `$t` is zero, or is not.
foreach isZero = [0, 1] in {
  defvar mnemonic = !if(isZero, "movz", "movn");
  let Constraints = "$old = $d" in {
    def !toupper(mnemonic)
      : RType<(outs GPR:$d), (ins GPR:$old, GPR:$s, GPR:$t), mnemonic # "\t$d, $s, $t", 0, !sub(11, isZero)> {
      let n = 0;
    }
    foreach f = precisions in
      def !toupper(mnemonic) # f.Suffix
        : FloatType<(outs f.Class:$d), (ins f.Class:$old, f.Class:$s, GPR:$t), mnemonic # "." # f.Letter
                    # "\t$d, $s, $t",
                    f.Format, !sub(0x13, isZero)>;
  }
}
// `test` holds exactly when `witness` is zero, or exactly when it is not.
multiclass Selects<dag test, dag witness, bit isZero> {
  defvar move = !if(isZero, "MOVZ", "MOVN");
  defvar opposite = !if(isZero, MOVN, MOVZ);
  def : Pat<(select test, i32:$yes, $no), (!cast<Instruction>(move) $no, $yes, witness)>;
  def : Pat<(select test, i32:$yes, 0), (opposite $yes, ZERO, witness)>;
  foreach f = precisions in
    def : Pat<(select test, f.Type:$yes, $no), (!cast<Instruction>(move # f.Suffix) $no, $yes, witness)>;
}
// The same where the witness is 0 or 1.
multiclass Decides<dag test, dag witness, bit isZero> : Selects<test, witness, isZero> {
  defvar branch = !if(isZero, BEQ_FAR, BNE_FAR);
  def : Pat<test, !if(isZero, (XORI witness, 1), witness)>;
  def : Pat<(brcond test, bb:$to), (branch witness, ZERO, $to)>;
}
multiclass Equality<dag operands, dag difference> {
  defm : Selects<!setdagop(operands, seteq), difference, true>;
  defm : Selects<!setdagop(operands, setne), difference, false>;
  def : Pat<!setdagop(operands, seteq), (SLTIU difference, 1)>;
  def : Pat<!setdagop(operands, setne), (SLTU ZERO, difference)>;
}
defm : Selects<(i32 $a), (replace $a), false>;
defm : Equality<(ops $a, 0), (replace $a)>;
defm : Equality<(ops $a, uimm16:$c), (XORI $a, $c)>;
defm : Equality<(ops $a, SImm<15>:$c), (ADDIU $a, (Negated $c))>;
defm : Equality<(ops $a, $b), (XOR $a, $b)>;
def : Pat<(brcond $a, bb:$to), (BNE_FAR $a, ZERO, $to)>;
def : Pat<(brcond (seteq $a, $b), bb:$to), (BEQ_FAR $a, $b, $to)>;
def : Pat<(brcond (setne $a, $b), bb:$to), (BNE_FAR $a, $b, $to)>;

def before_last : SImm<16> { let Spare = 1; }
foreach u = ["", "u"] in {
  defvar less = !cast<Instruction>("SLT" # !toupper(u));
  defvar lessThanConstant = !cast<Instruction>("SLTI" # !toupper(u));
  foreach isZero = [0, 1] in {
    defvar below = !cast<SDNode>("set" # u # !if(isZero, "ge", "lt"));
    defvar above = !cast<SDNode>("set" # u # !if(isZero, "le", "gt"));
    defm : Decides<(below $a, $b), (less $a, $b), isZero>;
    defm : Decides<(above $a, $b), (less $b, $a), isZero>;
    defm : Decides<(below $a, simm16:$c), (lessThanConstant $a, $c), isZero>;
    let Condition = Guard<!if(!empty(u), "c != 0", "c != -1")> in
      defm : Decides<(above $a, before_last:$c), (lessThanConstant $a, (Plus<1> $c)), !not(isZero)>;
  }
}
def : Pat<(brcond (setlt $a, 0), bb:$to), (BLTZ_FAR $a, $to)>;
def : Pat<(brcond (setge $a, 0), bb:$to), (BGEZ_FAR $a, $to)>;
def : Pat<(brcond (setgt $a, -1), bb:$to), (BGEZ_FAR $a, $to)>;
def : Pat<(brcond (setle $a, 0), bb:$to), (BLEZ_FAR $a, $to)>;
def : Pat<(brcond (setlt $a, 1), bb:$to), (BLEZ_FAR $a, $to)>;
def : Pat<(brcond (setgt $a, 0), bb:$to), (BGTZ_FAR $a, $to)>;
