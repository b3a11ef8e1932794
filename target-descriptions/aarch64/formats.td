// Operands, and what all formats share.

class Unsigned<int width, int shift = 0> : UImm<width, shift> { let AsmPrefix = "#"; }
class Signed<int width, int shift = 0> : SImm<width, shift> { let AsmPrefix = "#"; }
class Named<list<string> names, int width = !logtwo(!size(names))> : UImm<width> {
  let Names = names;
  let Spare = !sub(!shl(1, width), !size(names));
}
def uimm12 : Unsigned<12>;
def uimm16 : Unsigned<16>;
def condition : Named<["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"], 4>;

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }
// The usual places of the registers.
class Word<dag outputs, dag inputs, string text> : Inst<outputs, inputs, text> {
  bits<5> rd;
  bits<5> a;
  bits<5> b;
}
class Fixed<string text, bits<32> word, list<dag> pattern = []> : Inst<(outs), (ins), text> {
  bits<32> Inst = word;
  let Pattern = pattern;
}
class WritesFlags { list<Register> Defs = [NZCV]; }
class ReadsFlags { list<Register> Uses = [NZCV]; }

// The kind of a shift times the width, plus its amount. Arithmetic has no rotation.
class ShiftOperand<int size, list<string> kinds>
  : Named<!listconcat([""],
                      !tail(!listflatten(!foreach(kind, kinds, !foreach(n, !range(size), ", " # kind # " #" # n))))),
          !add(!logtwo(size), 2)>;

class Width<string letter, RegisterClass class_, RegisterClass withStackPointer> {
  string Letter = letter;
  RegisterClass Class = class_;
  RegisterClass OrSP = withStackPointer;
  ValueType Type = class_.RegTypes[0];
  int Bits = Type.Width;
  int Log = !logtwo(Bits);
  bit SF = !eq(Bits, 64);
  Immediate Amount = Unsigned<Log>;
  Immediate ArithmeticShift = ShiftOperand<Bits, ["lsl", "lsr", "asr"]>;
  Immediate LogicalShift = ShiftOperand<Bits, ["lsl", "lsr", "asr", "ror"]>;
}
def W : Width<"W", GPR32, GPR32sp>;
def X : Width<"X", GPR64, GPR64sp>;
defvar widths = [W, X];
defvar shifts = [shl, srl, sra, rotr];
defvar shiftNames = ["lsl", "lsr", "asr", "ror"];
