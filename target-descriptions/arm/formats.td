// Operands, and what all formats share.

class Unsigned<int width, int shift = 0> : UImm<width, shift> { let AsmPrefix = "#"; }
// The machine holds an offset as a size and a direction. Each direction has its own instructions here.
class Downward<int width, int shift = 0> : CompoundOperand<(ops UImm<width, shift>:$size), "print_downward"> {
  let ParseMethod = "parse_downward";
}
class Named<list<string> names, int width = !logtwo(!size(names))> : UImm<width> {
  let Names = names;
  let Spare = !sub(!shl(1, width), !size(names));
}
def condition : Named<["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"], 4>;
defvar codes = !foreach(name, condition.Names, !toupper(name));
class Code<string name> { int Number = !head(!filter(n, !range(codes), !eq(codes[n], name))); }

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }
// The usual names of the registers, and the condition that the word starts with.
class Word<dag outputs, dag inputs, string text> : Inst<outputs, inputs, text> {
  bits<4> cc = 0b1110;
  bits<4> rd;
  bits<4> a;
  bits<4> b;
  bits<4> c;
}
class Fixed<string text, bits<32> word, list<dag> pattern = []> : Inst<(outs), (ins), text> {
  bits<32> Inst = word;
  let Pattern = pattern;
}
class WritesFlags { list<Register> Defs = [CPSR]; }
class ReadsFlags { list<Register> Uses = [CPSR]; }

// Eight bits, rotated right by twice the four above them.
def rotated : CompoundOperand<(ops UImm<12>:$code), "print_rotated"> { let ParseMethod = "parse_rotated"; }
// A constant that is such a one once it has gone through `change`.
class Rotatable<string change> {
  PatLeaf Leaf = PatLeaf<(imm), "hooks::rotated(" # change # "imm).is_some()">;
  SDNodeXForm Code = SDNodeXForm<"hooks::rotated(" # change # "imm).unwrap_or(0)">;
}
def Plain    : Rotatable<"">;
def Inverted : Rotatable<"!">;
def Negative : Rotatable<"-">;
// The code for the eight bits of a number from bit `first`, which is even. The bits above them must be zero.
class ByteAt<int first, bit negates = false> : BitField<first, 12> {
  let Bias = !shl(!and(!div(!sub(32, first), 2), 15), !add(first, 8));
  let Negates = negates;
}

defvar shifts = [shl, srl, sra, rotr];
defvar shiftNames = ["lsl", "lsr", "asr", "ror"];
defvar byZero = ["", ", lsr #32", ", asr #32", ", rrx"];
// The kind of a shift times 32, plus its amount.
def shift : Named<!listflatten(!foreach(kind, !range(4), !foreach(n, !range(32),
                                                 !if(n, !strconcat(", ", shiftNames[kind], " #") # n, byZero[kind]))))>;
def shift_kind : Named<shiftNames>;
def amount : ImmLeaf<i32, [{ imm != 0 }]>, UImm<5>;

// A bit for each register.
def register_list : CompoundOperand<(ops UImm<16>:$mask), "print_list"> { let ParseMethod = "parse_list"; }
