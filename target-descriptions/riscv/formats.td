// Operands, and the formats of 32-bit instructions.

def simm12 : SImm<12>;
def uimm20 : UImm<20>;
def simm32 : SImm<32>;
def address : SImm<32>;
def uimm5 : UImm<5>;
def shamt : UImm<!logtwo(XLen)>;
// `lui` and `addi` make a number of these two.
def High20 : BitField<12, 20> { let Bias = 0x800; }
def Low12  : BitField<0, 12, true>;

class Memory<Immediate offset, RegisterClass base = GPR> : CompoundOperand<(ops base:$base, offset:$offset)> {
  let AsmString = "$offset($base)";
}
def mem  : Memory<simm12>;
def addr : BaseAndOffset<XLenVT, -2048, 2047>;
defvar inSlot = (ops $slot, 0);

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }

class Word<dag outputs, dag inputs, string text, bits<7> opcode, bits<3> funct3> : Inst<outputs, inputs, text> {
  bits<32> Inst;
  let Inst{14-12} = funct3;
  let Inst{6-0} = opcode;
}
class WithResult<dag outputs, dag inputs, string text, bits<7> opcode, bits<3> funct3>
  : Word<outputs, inputs, text, opcode, funct3> {
  bits<5> rd;
  bits<5> a;
  let Inst{19-15} = a;
  let Inst{11-7} = rd;
}
class RType<string mnemonic, bits<7> opcode, bits<3> funct3, bits<7> funct7, RegisterClass result = GPR,
            RegisterClass source = result>
  : WithResult<(outs result:$rd), (ins source:$a, source:$b), mnemonic # "\t$rd, $a, $b", opcode, funct3> {
  bits<5> b;
  let Inst{31-25} = funct7;
  let Inst{24-20} = b;
}
class IType<string mnemonic, bits<7> opcode, bits<3> funct3>
  : WithResult<(outs GPR:$rd), (ins GPR:$a, simm12:$imm), mnemonic # "\t$rd, $a, $imm", opcode, funct3> {
  bits<12> imm;
  let Inst{31-20} = imm;
}
class ShiftType<string mnemonic, bits<7> opcode, bits<3> funct3, bits<7> funct7, Immediate amount>
  : WithResult<(outs GPR:$rd), (ins GPR:$a, amount:$imm), mnemonic # "\t$rd, $a, $imm", opcode, funct3> {
  bits<6> imm;
  let Inst{31-26} = funct7{6-1};
  let Inst{25} = !if(!eq(amount.Width, 6), imm{5}, funct7{0});
  let Inst{24-20} = imm{4-0};
}
class UnaryType<string mnemonic, bits<7> opcode, bits<3> funct3, bits<12> funct12, RegisterClass result = GPR,
                RegisterClass source = result, string suffix = "">
  : WithResult<(outs result:$rd), (ins source:$a), mnemonic # "\t$rd, $a" # suffix, opcode, funct3> {
  let Inst{31-20} = funct12;
}

class LoadType<string mnemonic, bits<7> opcode, bits<3> funct3, RegisterClass RC>
  : Word<(outs RC:$rd), (ins mem:$p), mnemonic # "\t$rd, $p", opcode, funct3> {
  bits<5> rd;
  bits<5> p_base;
  bits<12> p_offset;
  let Inst{31-20} = p_offset;
  let Inst{19-15} = p_base;
  let Inst{11-7} = rd;
  let mayLoad = true;
}
class StoreType<string mnemonic, bits<7> opcode, bits<3> funct3, RegisterClass RC>
  : Word<(outs), (ins RC:$a, mem:$p), mnemonic # "\t$a, $p", opcode, funct3> {
  bits<5> a;
  bits<5> p_base;
  bits<12> p_offset;
  let Inst{31-25} = p_offset{11-5};
  let Inst{24-20} = a;
  let Inst{19-15} = p_base;
  let Inst{11-7} = p_offset{4-0};
  let mayStore = true;
}

// `auipc` and an instruction of the I format that adds the low bits, as assemblers write them in one line.
class RelativePair<dag outputs, dag inputs, string text, bits<7> opcode, bits<3> funct3, bits<5> through,
                   bits<5> result> : Inst<outputs, inputs, text> {
  bits<32> to;
  bits<64> Inst = { to{11-0}, through, funct3, result, opcode, to{31-12}, through, 0b0010111 };
}
class RelativeTo<string mnemonic, bits<7> opcode, bits<3> funct3>
  : Inst<(outs GPR:$rd), (ins address:$to), mnemonic # "\t$rd, $to"> {
  bits<5> rd;
  bits<32> to;
  bits<64> Inst = { to{11-0}, rd, funct3, rd, opcode, to{31-12}, rd, 0b0010111 };
}

// A width of arithmetic. `Suffix` ends the names of its instructions.
class Width<ValueType type, string suffix> {
  ValueType Type = type;
  int Bits = type.Width;
  string Suffix = suffix;
  int Op = !if(!empty(suffix), 0b0110011, 0b0111011);
  int OpImm = !if(!empty(suffix), 0b0010011, 0b0011011);
  Immediate Amount = !if(!empty(suffix), shamt, uimm5);
}
def Full : Width<XLenVT, "">;
def Half : Width<i32, "W">;
defvar widths = !if(is64, [Full, Half], [Full]);
defvar W32 = !if(is64, "W", "");
