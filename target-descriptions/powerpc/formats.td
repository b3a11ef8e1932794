// Operands, and the formats of instructions.

def simm16 : SImm<16>;
def uimm16 : UImm<16>;
def simm32 : SImm<32>;
def uimm5  : UImm<5>;
def uimm6  : UImm<6>;
def crField : UImm<3>;
// The multiples of four, which is all that some accesses can add.
def aligned16 : SImm<14, 2>;

def Low16        : BitField<0, 16>;
def High16       : BitField<16, 16>;
def SignedHigh16 : BitField<16, 16, true>;

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }
class Fixed<string text, bits<32> word, list<dag> pattern = []> : Inst<(outs), (ins), text> {
  bits<32> Inst = word;
  let Pattern = pattern;
}
class WritesFlags { list<Register> Defs = [CR0]; }
class ReadsFlags { list<Register> Uses = [CR0]; }
class Selects<dag pattern> { list<dag> Pattern = [pattern]; }

// The operands are named by their fields: `t`, `a` and `b`, from the left.
class Word<dag outputs, dag inputs, string text> : Inst<outputs, inputs, text> {
  bits<5> t;
  bits<5> a;
  bits<5> b;
}
class DForm<bits<6> opcode, dag outputs, dag inputs, string text> : Word<outputs, inputs, text> {
  bits<16> imm;
  bits<32> Inst = { opcode, t, a, imm };
}
// A mnemonic that ends in a dot also compares the result with zero.
class Records<string text> { bit Dot = !ne(!find(text, ".\t"), -1); }
class XForm<bits<6> opcode, bits<10> extended, dag outputs, dag inputs, string text> : Word<outputs, inputs, text> {
  bits<32> Inst = { opcode, t, a, b, extended, Records<text>.Dot };
  let Defs = !if(Records<text>.Dot, [CR0], []<Register>);
}

class Width<string letter, ValueType type, Immediate amount> {
  string Letter = letter;
  string Suffix = !tolower(letter);
  ValueType Type = type;
  int Bits = type.Width;
  bit IsLong = !eq(Bits, 64);
  Immediate Amount = amount;
}
def W : Width<"W", i32, uimm5>;
def D : Width<"D", i64, uimm6>;
defvar widths = [W, D];
