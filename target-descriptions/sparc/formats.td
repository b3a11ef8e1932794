// Operands, and the formats of instructions.

def simm13 : SImm<13>;
def uimm22 : UImm<22>;
// An operand that is there only for its relocation.
def marker : UImm<1>;

class Memory<Immediate offset> : CompoundOperand<(ops GPR:$base, offset:$offset)> { let AsmString = "[$base+$offset]"; }
def mem : Memory<simm13>;
def indexed : CompoundOperand<(ops GPR:$base, GPR:$index)> { let AsmString = "[$base+$index]"; }
def addr : BaseAndOffset<i64, -4096, 4095>;
def sum  : ComplexPattern<i64, 2, "sum">;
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
class OfRegisters<dag outputs, dag inputs, string text, bits<6> op3, bits<9> opf = 0, bits<2> op = 2>
  : Inst<outputs, inputs, text> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<32> Inst = { op, d, op3, a, opf, b };
}
class WithNumber<dag outputs, dag inputs, string text, bits<6> op3> : Inst<outputs, inputs, text> {
  bits<5> d;
  bits<5> a;
  bits<13> imm;
  bits<32> Inst = { 0b10, d, op3, a, 0b1, imm };
}
multiclass Binary<string mnemonic, int op3> {
  def "" : OfRegisters<(outs GPR:$d), (ins GPR:$a, GPR:$b), mnemonic # "\t$a, $b, $d", op3>;
  def I : WithNumber<(outs GPR:$d), (ins GPR:$a, simm13:$imm), mnemonic # "\t$a, $imm, $d", op3>;
}
class AtOffset<dag outputs, dag inputs, string text, bits<6> op3> : Inst<outputs, !con(inputs, (ins mem:$p)), text> {
  bits<5> d;
  bits<5> p_base;
  bits<13> p_offset;
  bits<32> Inst = { 0b11, d, op3, p_base, 0b1, p_offset };
}
class AtIndex<dag outputs, dag inputs, string text, bits<6> op3> : Inst<outputs, !con(inputs, (ins indexed:$p)), text> {
  bits<5> d;
  bits<5> p_base;
  bits<5> p_index;
  bits<32> Inst = { 0b11, d, op3, p_base, 0b000000000, p_index };
}

def NOP : Fixed<"nop", 0x01000000>;
