// Operands, and the formats of instructions. Each takes its opcode as the manual writes it, with both parts together.

def simm8  : SImm<8>;
def uimm8  : UImm<8>;
def simm16 : SImm<16>;
def uimm16 : UImm<16>;
def simm32 : SImm<32>;
def uimm32 : UImm<32>;
def uimm4  : UImm<4>;
def uimm6  : UImm<6>;
def uimm12 : UImm<12>;
def simm20 : SImm<20>;
def relative : SImm<32, 1>;
def Low8   : BitField<0, 8>;
def Low32  : BitField<0, 32>;
def High32 : BitField<32, 32>;
class Quarter<int index> : BitField<!mul(index, 16), 16>;

class Based<Immediate offset> : CompoundOperand<(ops ADDR:$base, offset:$offset)> { let AsmString = "$offset($base)"; }
class Indexed<Immediate offset> : CompoundOperand<(ops ADDR:$base, offset:$offset, ADDR:$index), "print_indexed"> {
  let ParseMethod = "parse_indexed";
}
defvar inSlot = (ops $slot, 0, R0);

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }
class WritesFlags { list<Register> Defs = [CC]; }
class ReadsFlags { list<Register> Uses = [CC]; }
class Selects<dag pattern> { list<dag> Pattern = [pattern]; }
class Tied { string Constraints = "$a = $t"; }
class Loads { bit mayLoad = true; }
class Stores { bit mayStore = true; }

// `t` is the first register, and `b` the second.
class Format<dag outputs, dag inputs, string text> : Inst<outputs, inputs, text> {
  bits<4> t;
  bits<4> b;
}
class RR<bits<8> opcode, dag outputs, dag inputs, string text> : Format<outputs, inputs, text> {
  bits<16> Inst = { opcode, t, b };
}
// `m` is a third register, or a mask, and `n` a second mask.
class RRF<bits<16> opcode, dag outputs, dag inputs, string text> : Format<outputs, inputs, text> {
  bits<4> m;
  bits<4> n;
  bits<32> Inst = { opcode, m, n, t, b };
}
let m = 0, n = 0 in
  class RRE<bits<16> opcode, dag outputs, dag inputs, string text> : RRF<opcode, outputs, inputs, text>;
class RI<bits<12> opcode, dag outputs, dag inputs, string text> : Format<outputs, inputs, text> {
  bits<16> imm;
  bits<32> Inst = { opcode{11-4}, t, opcode{3-0}, imm };
}
class RIL<bits<12> opcode, dag outputs, dag inputs, string text> : Format<outputs, inputs, text> {
  bits<32> imm;
  bits<48> Inst = { opcode{11-4}, t, opcode{3-0}, imm };
}
class RelativeLong<bits<12> opcode, dag outputs, dag inputs, string text> : RIL<opcode, outputs, inputs, text> {
  bits<33> to;
  let imm = to{32-1};
}

// The two forms of an access: with 12 bits of offset, and with 20 and a sign. `Second` is the byte after the opcode.
class Short<bits<8> opcode, dag outputs, dag inputs, string text> : Format<outputs, inputs, text> {
  bits<8> Second;
  bits<4> p_base;
  bits<12> p_offset;
  bits<32> Inst = { opcode, Second, p_base, p_offset };
}
class Long<bits<16> opcode, dag outputs, dag inputs, string text> : Format<outputs, inputs, text> {
  bits<8> Second;
  bits<4> p_base;
  bits<20> p_offset;
  bits<48> Inst = { opcode{15-8}, Second, p_base, p_offset{11-0}, p_offset{19-12}, opcode{7-0} };
}
class RX<int opcode, dag outputs, dag inputs, string mnemonic>
  : Short<opcode, outputs, !con(inputs, (ins Indexed<uimm12>:$p)), mnemonic # "\t$t, $p"> {
  bits<4> p_index;
  let Second = { t, p_index };
}
class RXY<int opcode, dag outputs, dag inputs, string mnemonic>
  : Long<opcode, outputs, !con(inputs, (ins Indexed<simm20>:$p)), mnemonic # "\t$t, $p"> {
  bits<4> p_index;
  let Second = { t, p_index };
}
class RSY<int opcode, dag outputs, dag inputs, string mnemonic>
  : Long<opcode, outputs, !con(inputs, (ins Based<simm20>:$p)), mnemonic # "\t$t, $b, $p"> {
  let Second = { t, b };
}

class Width<string letter, ValueType type> {
  string Letter = letter;
  string Infix = !tolower(letter);
  ValueType Type = type;
  bit IsLong = !eq(type, i64);
}
def W : Width<"", i32>;
def G : Width<"G", i64>;
defvar widths = [W, G];
