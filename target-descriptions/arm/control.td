// Jumps, calls and returns. The linker sees to calls of Thumb code, and `bx` and `pop` return to it.

def destination : BranchTarget<24, 2, Jump>;
def callee : SImm<24, 2>;

class Direct<string mnemonic, bit links, Immediate kind> : Word<(outs), (ins kind:$to), mnemonic # "\t$to"> {
  bits<26> to;
  bits<32> Inst = { cc, 0b101, links, to{25-2} };
}
class Indirect<string mnemonic, bit links, SDNode operation> : Word<(outs), (ins GPR:$a), mnemonic # "\t$a"> {
  bits<32> Inst = { cc, 0b00010010111111111111, 0b00, links, 0b1, a };
  let Pattern = [(operation $a)];
}
let isBranch = true, isBarrier = true in {
  def B : Direct<"b", false, destination>;
  def BX : Indirect<"bx", false, brind>;
}
let isCall = true in {
  def BL : Direct<"bl", true, callee>;
  def BLX : Indirect<"blx", true, call>;
  let isReturn = true, isBarrier = true in {
    def TAIL : Direct<"b", false, callee>, AliasOf<B>;
    def TAILX : Indirect<"bx", false, tail_call>, AliasOf<BX>;
  }
}
foreach kind = [symbol, got_symbol] in {
  def : Pat<(call kind:$s), (BL (Call $s))>;
  def : Pat<(tail_call kind:$s), (TAIL (Jump $s))>;
}
let isReturn = true, isBarrier = true in {
  def RET : Fixed<"bx\tlr", 0xE12FFF1E, [(ret)]>;
  def POP_PC : Several<true, 0b01, true, (ins), "pop\t">, AliasOf<POP> { let a = 13; }
  // The list names lr, for which pc is popped.
  def POP_RET : Pseudo<(outs), (ins UImm<15>:$mask), [(POP_PC (ops (Plus<0x4000> $mask)))]>;
}
let hasSideEffects = true in {
  // Neither can have a condition, so they are no plain words.
  def TRAP : Inst<(outs), (ins), "udf\t#65006"> {
    let Encoding = [(bytes 0xFE, 0xDE, 0xFF, 0xE7)];
    let Pattern = [(trap)];
  }
  def DEBUGTRAP : Inst<(outs), (ins), "bkpt\t#0"> {
    let Encoding = [(bytes 0x70, 0x00, 0x20, 0xE1)];
    let Pattern = [(debugtrap)];
  }
}

// The linker may rewrite a call whole, so one under a condition needs the relocation of a jump.
def : Predication<28, 4, 0b1110> { let Except = [BL]; }
foreach number = !range(codes) in {
  defvar name = !strconcat("B_", codes[number]);
  def name : Direct<!strconcat("b", condition.Names[number]), false, destination>, ReadsFlags {
    let cc = number;
    let isBranch = true;
  }
  def !strconcat("BL_", codes[number]) : Direct<!strconcat("bl", condition.Names[number]), true, callee>,
      AssemblerOnly {
    let cc = number;
    let isCall = true;
  }
  def : ConditionCode<condition.Names[number], number> { let Branch = !cast<Instruction>(name); }
  if !and(number, 1) then
    def : OppositeBranches<!cast<Instruction>(name), !cast<Instruction>(!strconcat("B_", codes[!sub(number, 1)]))>;
}
def : ConditionCode<"cs", 2>;
def : ConditionCode<"cc", 3>;
def : ConditionCode<"al", 14>;
