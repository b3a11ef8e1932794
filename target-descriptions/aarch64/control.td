// Jumps, calls and returns.

def far : BranchTarget<26, 2, Jump>;
def callee : SImm<26, 2>;

class Direct<string mnemonic, bit links, Immediate kind> : Inst<(outs), (ins kind:$to), mnemonic # "\t$to"> {
  bits<28> to;
  bits<32> Inst = { links, 0b00101, to{27-2} };
}
class Indirect<string mnemonic, bit links, SDNode operation> : Word<(outs), (ins GPR64sp:$a), mnemonic # "\t$a"> {
  bits<32> Inst = { 0b1101011000, links, 0b11111000000, a, 0b00000 };
  let Pattern = [(operation $a)];
}
let isBranch = true, isBarrier = true in {
  def B : Direct<"b", false, far>;
  def BR : Indirect<"br", false, brind>;
}
let isCall = true in {
  def BL : Direct<"bl", true, callee>;
  def BLR : Indirect<"blr", true, call>;
  let isReturn = true, isBarrier = true in {
    def TAIL : Direct<"b", false, callee>, AliasOf<B>;
    def TAILR : Indirect<"br", false, tail_call>, AliasOf<BR>;
  }
}
foreach kind = [symbol, got_symbol] in {
  def : Pat<(call kind:$s), (BL (Call $s))>;
  def : Pat<(tail_call kind:$s), (TAIL (Jump $s))>;
}
def RET : Fixed<"ret", 0xD65F03C0, [(ret)]> { let isReturn = true; let isBarrier = true; }
let hasSideEffects = true in {
  def TRAP : Fixed<"brk\t#0x1", 0xD4200020, [(trap)]>;
  def DEBUGTRAP : Fixed<"brk\t#0xf000", 0xD43E0000, [(debugtrap)]>;
}

def near    : BranchTarget<19, 2, Jump>;
def nearest : BranchTarget<14, 2, Jump>;

// A conditional branch that may go far is the opposite one, over a jump. `holes` names the `inputs`.
multiclass Far<string opposite, dag inputs, dag holes, BranchTarget reach, list<Register> reads = []> {
  def _FAR : Pseudo<(outs), !con(inputs, (ins far:$to)),
                    [!setdagop(!con(holes, (ops label:$skip)), !cast<Instruction>(opposite)), (B $to),
                     (LABEL label:$skip)]> {
    let isBranch = true;
    let Uses = reads;
  }
  def : Shorten<!setdagop(!con(holes, (ops reach:$to)), !cast<Instruction>(NAME # "_FAR")),
                !setdagop(!con(holes, (ops $to)), !cast<Instruction>(NAME))>;
}

defvar codes = !foreach(name, condition.Names, !toupper(name));
let isBranch = true in {
  foreach number = !range(codes) in
    def !strconcat("B", codes[number])
      : Inst<(outs), (ins near:$to), !strconcat("b.", condition.Names[number], "\t$to")>,
        ReadsFlags {
      bits<21> to;
      bits<5> Code = number;
      bits<32> Inst = { 0b01010100, to{20-2}, Code };
    }
  foreach w = widths in
    foreach test = ["Z", "NZ"] in {
      def CB # test # w.Letter : Word<(outs), (ins w.Class:$a, near:$to), "cb" # !tolower(test) # "\t$a, $to"> {
        bits<21> to;
        bits<32> Inst = { w.SF, 0b011010, !eq(test, "NZ"), to{20-2}, a };
      }
      // The bits of the low half are named by its own register.
      def TB # test # w.Letter
        : Word<(outs),
               (ins w.Class:$a, Named<!foreach(n, !range(32), "#" # !add(n, !sub(w.Bits, 32)))>:$n, nearest:$to),
               "tb" # !tolower(test) # "\t$a, $n, $to"> {
        bits<5> n;
        bits<16> to;
        bits<32> Inst = { w.SF, 0b011011, !eq(test, "NZ"), n, to{15-2}, a };
      }
    }
}
foreach number = !range(codes) in {
  defvar name = !strconcat("B", codes[number]);
  defvar opposite = !strconcat("B", codes[!xor(number, 1)]);
  defm name : Far<opposite, (ins), (ops), near, [NZCV]>;
  if !and(number, 1) then
    def : OppositeBranches<!cast<Instruction>(name # "_FAR"), !cast<Instruction>(opposite # "_FAR")>;
}
foreach w = widths in {
  foreach tests = [["Z", "NZ"], ["NZ", "Z"]] in {
    defm CB # tests[0] # w.Letter : Far<"CB" # tests[1] # w.Letter, (ins w.Class:$a), (ops $a), near>;
    defm TB # tests[0] # w.Letter
      : Far<"TB" # tests[1] # w.Letter, (ins w.Class:$a, UImm<5>:$n), (ops $a, $n), nearest>;
  }
  foreach kind = ["CB", "TB"] in
    def : OppositeBranches<!cast<Instruction>(kind # "Z" # w.Letter # "_FAR"),
                           !cast<Instruction>(kind # "NZ" # w.Letter # "_FAR")>;
}
