// Comparisons, branches, selections and calls.

def near     : BranchTarget<16, 2, Branch16>;
def far      : BranchTarget<19, 2, Branch19>;
def anywhere : BranchTarget<22, 2, Branch22>;
def routine  : SImm<30, 2>;

class Branch<dag inputs, string text> : Inst<(outs), inputs, text> {
  let isBranch = true;
  let hasDelaySlot = true;
}
def BA : Branch<(ins anywhere:$to), "ba\t$to"> {
  bits<24> to;
  bits<32> Inst = { 0b0001000010, to{23-2} };
  let isBarrier = true;
}
class Far<dag inputs, dag skip> : Branch<!con(inputs, (ins anywhere:$to)), ""> {
  let Expansion = [skip, (NOP), (BA $to), (LABEL label:$skip)];
}

// Calls and returns. `restore` in a delay slot closes the window.
class Direct<string after = ""> : Inst<(outs), (ins routine:$to), "call\t$to" # after> {
  bits<32> to;
  bits<32> Inst = { 0b01, to{31-2} };
}
class Indirect<string mnemonic, int link, string after = "">
  : OfRegisters<(outs), (ins GPR:$a), mnemonic # "\t$a" # after, 0x38> {
  let d = link;
  let b = 0;
}
defvar closes = [(bytes 0x81, 0xE8, 0x00, 0x00)];
def JMP : Indirect<"jmp", 0> {
  let isBranch = true;
  let isBarrier = true;
  let hasDelaySlot = true;
  let Pattern = [(brind $a)];
}
let isCall = true, hasDelaySlot = true in {
  def CALL : Direct, AliasOf<CALL_MARKED>;
  def CALLR : Indirect<"call", 15> { let Pattern = [(call $a)]; }
}
let isReturn = true, isBarrier = true in {
  def RETL : Fixed<"retl", 0x81C3E008, [(ret)]> { let hasDelaySlot = true; }
  def RET_CLOSING : Fixed<"ret\n\trestore", 0x81C7E008> { let Encoding = closes; }
  let isCall = true in {
    def CALL_UNLINKED : Direct<"\n\tmov\t%g1, %o7"> { let Encoding = [(bytes 0x9E, 0x10, 0x00, 0x01)]; }
    def TAIL : Pseudo<(outs), (ins routine:$to), [(MOV Scratch, O7), (CALL_UNLINKED $to)]>;
    def TAILR : Indirect<"jmp", 0>, AliasOf<JMP> { let hasDelaySlot = true; let Pattern = [(tail_call $a)]; }
    def TAIL_CLOSING : Direct<"\n\trestore"> { let Encoding = closes; }
    def TAILR_CLOSING : Indirect<"jmp", 0, "\n\trestore"> { let Encoding = closes; }
  }
}
def : ClosesWindow<RETL, RET_CLOSING>;
def : ClosesWindow<TAIL, TAIL_CLOSING>;
def : ClosesWindow<TAILR, TAILR_CLOSING>;
def : Pat<(call symbol:$s), (CALL (Call $s))>;
def : Pat<(tail_call symbol:$s), (TAIL (Call $s))>;
def : Pat<(call got_symbol:$s), (CALL (LinkedCall $s))>;
def : Pat<(tail_call got_symbol:$s), (TAIL (LinkedCall $s))>;
let hasSideEffects = true in {
  def TRAP : Fixed<"ta\t5", 0x91D02005, [(trap)]>;
  def BREAKPOINT : Fixed<"ta\t1", 0x91D02001, [(debugtrap)]>;
}

// Comparisons of integers set the codes for 32 bits and those for 64 at once.
multiclass Comparing<string mnemonic, int op3, string after> {
  let Defs = [CC] in {
    def "" : OfRegisters<(outs), (ins GPR:$a, GPR:$b), mnemonic # "\t$a, $b" # after, op3> { let d = 0; }
    def I : WithNumber<(outs), (ins GPR:$a, simm13:$imm), mnemonic # "\t$a, $imm" # after, op3> { let d = 0; }
  }
}
defm CMP  : Comparing<"cmp", 0x14, "">;
defm CMN  : Comparing<"addcc", 0x10, ", %g0">;
defm BTST : Comparing<"andcc", 0x11, ", %g0">;
def compare : FlagsOf<SDTCisInt<1>>;
// Only the zero flag need be right.
def compare_equal : FlagsOf<SDTCisInt<1>>;
foreach node = [compare, compare_equal] in {
  def : Pat<(node GPR:$a, $b), (CMP $a, $b)>;
  def : Pat<(node GPR:$a, simm13:$c), (CMPI $a, $c)>;
}
def : Pat<(compare_equal (and GPR:$a, $b), 0), (BTST $a, $b)>;
def : Pat<(compare_equal (and GPR:$a, simm13:$c), 0), (BTSTI $a, $c)>;
foreach f = precisions in
  def FCMP # f.Suffix : OfRegisters<(outs), (ins f.Class:$a, f.Class:$b), "fcmp" # f.Letter # "\t%fcc0, $a, $b", 0x35,
                                    !add(0x50, f.Format)> {
    let d = 0;
    let Defs = [CC];
  }

// A set of codes. The opposite of condition n is n + 8.
class Codes<string name, bits<3> number, list<string> conditions> {
  string Name = name;
  string Prefix = !toupper(!substr(name, 0, 1));
  bits<3> Number = number;
  list<string> Conditions = conditions;
}
defvar onIntegers = ["n", "e", "le", "l", "leu", "cs", "neg", "vs", "a", "ne", "g", "ge", "gu", "cc", "pos", "vc"];
def ICC : Codes<"icc", 0b100, onIntegers>;
def XCC : Codes<"xcc", 0b110, onIntegers>;
def FCC : Codes<"fcc0", 0b000, ["n", "ne", "lg", "ul", "l", "ug", "g", "u", "a", "e", "ue", "ge", "uge", "le", "ule",
                                "o"]>;
defvar realConditions = !listconcat(!range(1, 8), !range(9, 16));

let Uses = [CC] in
  foreach codes = [ICC, XCC, FCC] in {
    defvar named = "\t%" # codes.Name # ", ";
    foreach n = realConditions in {
      defvar cc = codes.Conditions[n];
      defvar suffix = codes.Prefix # "_" # !toupper(cc);
      def B # suffix : Branch<(ins far:$to), !if(!eq(codes, FCC), "fb", "b") # cc # named # "$to"> {
        bits<21> to;
        bits<4> Condition_ = n;
        bit IsFloat = !eq(codes, FCC);
        bits<32> Inst = { 0b000, Condition_, IsFloat, 0b01, codes.Number{1-0}, 0b1, to{20-2} };
      }
      // These keep `$old` unless the condition holds.
      let Constraints = "$old = $d" in {
        def MOV # suffix : OfRegisters<(outs GPR:$d), (ins GPR:$old, GPR:$b), "mov" # cc # named # "$b, $d", 0x2C,
                                       !shl(codes.Number{1-0}, 6)> {
          let a = !add(n, !shl(codes.Number{2}, 4));
        }
        def MOVI # suffix : Inst<(outs GPR:$d), (ins GPR:$old, SImm<11>:$imm), "mov" # cc # named # "$imm, $d"> {
          bits<5> d;
          bits<11> imm;
          bits<4> Condition_ = n;
          bits<32> Inst = { 0b10, d, 0b101100, codes.Number{2}, Condition_, 0b1, codes.Number{1-0}, imm };
        }
        foreach f = precisions in
          def FMOV # f.Suffix # suffix
            : OfRegisters<(outs f.Class:$d), (ins f.Class:$old, f.Class:$b), "fmov" # f.Letter # cc # named # "$b, $d",
                          0x35, !add(!shl(codes.Number, 6), f.Format)> {
            let a = n;
          }
      }
    }
    foreach n = realConditions in {
      defvar name = "B" # codes.Prefix # "_" # !toupper(codes.Conditions[n]);
      defvar opposite = "B" # codes.Prefix # "_" # !toupper(codes.Conditions[!xor(n, 8)]);
      def name # "_FAR" : Far<(ins), (!cast<Instruction>(opposite) label:$skip)>;
    }
  }
foreach codes = [ICC, XCC, FCC] in
  foreach n = realConditions in {
    defvar name = "B" # codes.Prefix # "_" # !toupper(codes.Conditions[n]);
    defvar opposite = "B" # codes.Prefix # "_" # !toupper(codes.Conditions[!xor(n, 8)]);
    def : Shorten<(!cast<Instruction>(name # "_FAR") far:$to), (!cast<Instruction>(name) $to)>;
    if !lt(n, 8) then
      def : OppositeBranches<!cast<Instruction>(name # "_FAR"), !cast<Instruction>(opposite # "_FAR")>;
  }

// `test` holds exactly when the condition `cc` does after `flags`.
multiclass Chooses<dag test, Codes codes, string cc, dag flags> {
  defvar n = !head(!filter(n, realConditions, !eq(codes.Conditions[n], cc)));
  defvar suffix = codes.Prefix # "_" # !toupper(cc);
  defvar opposite = codes.Prefix # "_" # !toupper(codes.Conditions[!xor(n, 8)]);
  def : Pat<(brcond test, bb:$to), (!cast<Instruction>("B" # suffix # "_FAR") $to, flags)>;
  def : Pat<(select test, GPR:$yes, $no), (!cast<Instruction>("MOV" # suffix) $no, $yes, flags)>;
  def : Pat<(select test, SImm<11>:$yes, GPR:$no), (!cast<Instruction>("MOVI" # suffix) $no, $yes, flags)>;
  def : Pat<(select test, GPR:$yes, SImm<11>:$no), (!cast<Instruction>("MOVI" # opposite) $yes, $no, flags)>;
  foreach f = precisions in
    def : Pat<(select test, f.Type:$yes, $no), (!cast<Instruction>("FMOV" # f.Suffix # suffix) $no, $yes, flags)>;
}
multiclass Decides<dag test, Codes codes, string cc, dag flags> : Chooses<test, codes, cc, flags> {
  def : Pat<test, (!cast<Instruction>("MOVI" # codes.Prefix # "_" # !toupper(cc)) (MOVI 0), 1, flags)>;
}
defm : Chooses<(i32 $a), ICC, "ne", (compare_equal $a, 0)>;
foreach codes = [ICC, XCC] in {
  defvar type = !if(!eq(codes, ICC), i32, i64);
  defm : Decides<(seteq type:$a, $b), codes, "e", (compare_equal $a, $b)>;
  defm : Decides<(setne type:$a, $b), codes, "ne", (compare_equal $a, $b)>;
  foreach test = [["ult", "cs"], ["ule", "leu"], ["ugt", "gu"], ["uge", "cc"], ["lt", "l"], ["le", "le"], ["gt", "g"],
                  ["ge", "ge"]] in
    defm : Decides<(!cast<SDNode>("set" # test[0]) type:$a, $b), codes, test[1], (compare $a, $b)>;
  defm : Decides<(uaddo type:$a, $b), codes, "cs", (CMN $a, $b)>;
  defm : Decides<(saddo type:$a, $b), codes, "vs", (CMN $a, $b)>;
  defm : Decides<(ssubo type:$a, $b), codes, "vs", (compare $a, $b)>;
}
foreach test = [["oeq", "e"], ["olt", "l"], ["ole", "le"], ["ogt", "g"], ["oge", "ge"], ["one", "lg"], ["o", "o"],
                ["uo", "u"], ["fueq", "ue"], ["fult", "ul"], ["fule", "ule"], ["fugt", "ug"], ["fuge", "uge"],
                ["fune", "ne"]] in
  foreach f = precisions in
    defm : Decides<(!cast<SDNode>("set" # test[0]) f.Type:$a, $b), FCC, test[1],
                   (!cast<Instruction>("FCMP" # f.Suffix) $a, $b)>;

// A whole register is compared with zero without the codes. The opposite of condition n is n + 4.
defvar onRegister = ["", "z", "lez", "lz", "", "nz", "gz", "gez"];
foreach n = [1, 2, 3, 5, 6, 7] in {
  def BR # !toupper(onRegister[n]) : Branch<(ins GPR:$a, near:$to), "br" # !tolower(onRegister[n]) # "\t$a, $to"> {
    bits<5> a;
    bits<18> to;
    bits<3> Condition_ = n;
    bits<32> Inst = { 0b0000, Condition_, 0b011, to{17-16}, 0b1, a, to{15-2} };
  }
  def MOVR # !toupper(onRegister[n])
    : OfRegisters<(outs GPR:$d), (ins GPR:$old, GPR:$a, GPR:$b), "movr" # !tolower(onRegister[n]) # "\t$a, $b, $d",
                  0x2F, !shl(n, 5)> {
    let Constraints = "$old = $d";
  }
}
foreach n = [1, 2, 3, 5, 6, 7] in {
  defvar cc = !toupper(onRegister[n]);
  defvar opposite = !toupper(onRegister[!xor(n, 4)]);
  defvar test = ([seteq, seteq, setle, setlt, setne, setne, setgt, setge][n] i64:$a, 0);
  def BR # cc # _FAR : Far<(ins GPR:$a), (!cast<Instruction>("BR" # opposite) $a, label:$skip)>;
  defvar long = !cast<Instruction>("BR" # cc # "_FAR");
  def : Shorten<(long $a, near:$to), (!cast<Instruction>("BR" # cc) $a, $to)>;
  if !gt(n, 4) then
    def : OppositeBranches<long, !cast<Instruction>("BR" # opposite # "_FAR")>;
  def : Pat<(brcond test, bb:$to), (long $a, $to)>;
  def : Pat<(select test, GPR:$yes, $no), (!cast<Instruction>("MOVR" # cc) $no, $a, $yes)>;
}
