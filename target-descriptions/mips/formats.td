// Operands, and the formats of instructions.

def simm16 : SImm<16>;
def uimm16 : UImm<16>;
def simm32 : SImm<32>;
def uimm5  : UImm<5>;
def Upper : BitField<16, 16>;
def Lower : BitField<0, 16>;
// The same for an instruction that adds the low bits with their sign.
def RoundedUpper : BitField<16, 16> { let Bias = 0x8000; }
def SignedLower  : BitField<0, 16, true>;

def mem : CompoundOperand<(ops GPR:$base, simm16:$offset)> { let AsmString = "$offset($base)"; }
def addr : BaseAndOffset<i32, -32768, 32767>;
defvar inSlot = (ops $slot, 0);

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

// A field that an instruction has no operand for must be set.
class RType<dag outputs, dag inputs, string text, bits<6> opcode, bits<6> function> : Inst<outputs, inputs, text> {
  bits<5> s;
  bits<5> t;
  bits<5> d;
  bits<5> n;
  bits<32> Inst = { opcode, s, t, d, n, function };
}
class Binary<string mnemonic, int function, int opcode = 0>
  : RType<(outs GPR:$d), (ins GPR:$s, GPR:$t), mnemonic # "\t$d, $s, $t", opcode, function> {
  let n = 0;
}
class IType<string mnemonic, bits<6> opcode, Immediate kind>
  : Inst<(outs GPR:$t), (ins GPR:$s, kind:$imm), mnemonic # "\t$t, $s, $imm"> {
  bits<5> s;
  bits<5> t;
  bits<16> imm;
  bits<32> Inst = { opcode, s, t, imm };
}
class Access<dag outputs, dag inputs, string mnemonic, bits<6> opcode>
  : Inst<outputs, !con(inputs, (ins mem:$p)), mnemonic # "\t$t, $p"> {
  bits<5> t;
  bits<5> p_base;
  bits<16> p_offset;
  bits<32> Inst = { opcode, p_base, t, p_offset };
}

def NOP : Fixed<"nop", 0>;

class Precision<string letter, RegisterClass class_, int format> {
  string Letter = letter;
  string Suffix = "_" # !toupper(letter);
  RegisterClass Class = class_;
  ValueType Type = class_.RegTypes[0];
  int Format = format;
}
defvar precisions = [Precision<"s", FPR32, 0x10>, Precision<"d", FPR64, 0x11>];
class FloatType<dag outputs, dag inputs, string text, bits<5> format, bits<6> function> : Inst<outputs, inputs, text> {
  bits<5> s;
  bits<5> t;
  bits<5> d;
  bits<32> Inst = { 0b010001, format, t, s, d, function };
}
