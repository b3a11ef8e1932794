// The machine's own instructions. Those on pairs are pseudo-instructions, in the other files.

def uimm8 : UImm<8>;
def uimm6 : UImm<6>;
def uimm16 : UImm<16>;
def simm16 : SImm<16>;
def LowByte  : BitField<0, 8>;
def HighByte : BitField<8, 8>;
let Negates = true in {
  def NegatedLow  : BitField<0, 8>;
  def NegatedHigh : BitField<8, 8>;
}
defvar StatusPort = 0x3F;
defvar StackLowPort = 0x3D;
defvar StackHighPort = 0x3E;

class Inst<dag outputs, dag inputs, string text> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Inst<outputs, inputs, ""> { let Expansion = expansion; }
class Fixed<string text, bits<16> word> : Inst<(outs), (ins), text> { bits<16> Inst = word; }
class Tied { string Constraints = "$a = $d"; }
class WritesFlags { list<Register> Defs = [SREG]; }
class ReadsFlags { list<Register> Uses = [SREG]; }
class Loads { bit mayLoad = true; }
class Stores { bit mayStore = true; }
// The rule for an instruction that does nothing.
class Drop<dag source> : Shorten<source, source> { let Result = []; }

class TwoRegisters<string mnemonic, bits<6> opcode, dag outputs, dag inputs>
  : Inst<outputs, inputs, mnemonic # "\t$d, $b"> {
  bits<5> d;
  bits<5> b;
  bits<16> Inst = { opcode, b{4}, d, b{3-0} };
}
class Binary<string mnemonic, int opcode> : TwoRegisters<mnemonic, opcode, (outs GPR:$d), (ins GPR:$a, GPR:$b)>, Tied,
    WritesFlags;
class Compare<string mnemonic, int opcode> : TwoRegisters<mnemonic, opcode, (outs), (ins GPR:$d, GPR:$b)>, WritesFlags;
class WithByte<string mnemonic, bits<4> opcode, dag outputs, dag inputs>
  : Inst<outputs, !con(inputs, (ins uimm8:$k)), mnemonic # "\t$d, $k"> {
  bits<4> d;
  bits<8> k;
  bits<16> Inst = { opcode, k{7-4}, d, k{3-0} };
}
class BinaryWithByte<string mnemonic, int opcode> : WithByte<mnemonic, opcode, (outs UPPER:$d), (ins UPPER:$a)>, Tied,
    WritesFlags;
class OneRegister<string text, bits<7> group, bits<4> opcode, dag outputs, dag inputs> : Inst<outputs, inputs, text> {
  bits<5> d;
  bits<16> Inst = { group, d, opcode };
}
class Unary<string mnemonic, int opcode>
  : OneRegister<mnemonic # "\t$d", 0b1001010, opcode, (outs GPR:$d), (ins GPR:$a)>, Tied;

let isCommutable = true in {
  def ADD : Binary<"add", 0b000011>;
  def ADC : Binary<"adc", 0b000111>, ReadsFlags;
  let setsFlagsFromResult = true in {
    def AND : Binary<"and", 0b001000>;
    def EOR : Binary<"eor", 0b001001>;
    def OR  : Binary<"or", 0b001010>;
  }
}
def SUB : Binary<"sub", 0b000110>;
def SBC : Binary<"sbc", 0b000010>, ReadsFlags;
def CP  : Compare<"cp", 0b000101>;
def CPC : Compare<"cpc", 0b000001>, ReadsFlags;
def MUL : Compare<"mul", 0b100111>, Requires<[HasMUL]>;
def MOV : TwoRegisters<"mov", 0b001011, (outs GPR:$d), (ins GPR:$b)>;
def : Drop<(MOV $d, $d)>;
def MOVW : Inst<(outs PAIR:$d), (ins PAIR:$b), "movw\t$d, $b">, Requires<[HasMOVW]> {
  bits<5> d;
  bits<5> b;
  bits<16> Inst = { 0b00000001, d{4-1}, b{4-1} };
}

def SUBI : BinaryWithByte<"subi", 0b0101> { let setsFlagsFromResult = true; }
def SBCI : BinaryWithByte<"sbci", 0b0100>, ReadsFlags;
def ANDI : BinaryWithByte<"andi", 0b0111> { let setsFlagsFromResult = true; }
def ORI  : BinaryWithByte<"ori", 0b0110>;
def CPI  : WithByte<"cpi", 0b0011, (outs), (ins UPPER:$d)>, WritesFlags;
def LDI  : WithByte<"ldi", 0b1110, (outs UPPER:$d), (ins)>;
foreach isDown = [0, 1] in
  def !if(isDown, "SBIW", "ADIW")
    : Inst<(outs COUNTER:$d), (ins COUNTER:$a, uimm6:$k), !if(isDown, "sbiw", "adiw") # "\t$d, $k">, Tied, WritesFlags {
    bits<5> d;
    bits<6> k;
    bits<16> Inst = { 0b1001011, !cast<bit>(isDown), k{5-4}, d{2-1}, k{3-0} };
  }

def SWAP : Unary<"swap", 2>;
let Defs = [SREG] in {
  def COM : Unary<"com", 0>;
  def NEG : Unary<"neg", 1>;
  def INC : Unary<"inc", 3> { let setsFlagsFromResult = true; }
  def ASR : Unary<"asr", 5>;
  def LSR : Unary<"lsr", 6>;
  def ROR : Unary<"ror", 7>, ReadsFlags;
  def DEC : Unary<"dec", 10> { let setsFlagsFromResult = true; }
}
def TST : Inst<(outs), (ins GPR:$d), "tst\t$d">, WritesFlags, AliasOf<AND> {
  bits<5> d;
  bits<16> Inst = { 0b001000, d{4}, d, d{3-0} };
  let testsRegister = true;
}

// Memory. `Offset<1>` leaves room for the second byte of a pair.
class Displacement<int spare> : UImm<6> { let Spare = spare; }
class Offset<int spare> : CompoundOperand<(ops POINTER:$base, Displacement<spare>:$offset)> {
  let AsmString = "$base+$offset";
}
class Displaced<bit isStore, dag outputs, dag inputs, string text> : Inst<outputs, inputs, text> {
  bits<5> d;
  bits<6> p_base;
  bits<6> p_offset;
  bits<16> Inst = { 0b10, p_offset{5}, 0b0, p_offset{4-3}, isStore, d, p_base{5}, p_offset{2-0} };
}
def LDD : Displaced<false, (outs GPR:$d), (ins Offset<0>:$p), "ldd\t$d, $p">, Loads;
def STD : Displaced<true, (outs), (ins GPR:$d, Offset<0>:$p), "std\t$p, $d">, Stores;
// `mode` is 0 to leave the pointer as it is, 1 to step it up afterwards, and 2 to step it down before.
class Walking<bit isStore, int mode, string pointer, dag outputs, dag inputs>
  : Inst<!con(outputs, !if(mode, (outs WALKER:$after), (outs))), !con(inputs, (ins WALKER:$p)),
         !if(isStore, "st\t" # pointer # ", $d", "ld\t$d, " # pointer)> {
  bits<5> d;
  bits<7> p;
  bits<2> Mode = mode;
  bits<16> Inst = { 0b100, !if(mode, 0b1, p{6}), 0b00, isStore, d, p{6}, p{6}, Mode };
  let Constraints = !if(mode, "$p = $after", "");
  let mayLoad = !not(isStore);
  let mayStore = isStore;
}
def LD      : Walking<false, 0, "$p", (outs GPR:$d), (ins)>, AliasOf<LDD>;
def LD_UP   : Walking<false, 1, "$p+", (outs GPR:$d), (ins)>;
def LD_DOWN : Walking<false, 2, "-$p", (outs GPR:$d), (ins)>;
def ST      : Walking<true, 0, "$p", (outs), (ins GPR:$d)>, AliasOf<STD>;
def ST_UP   : Walking<true, 1, "$p+", (outs), (ins GPR:$d)>;
def ST_DOWN : Walking<true, 2, "-$p", (outs), (ins GPR:$d)>;
def LDS : OneRegister<"lds\t$d, $k", 0b1001000, 0, (outs GPR:$d), (ins uimm16:$k)>, Loads {
  let Encoding = [(value $k)];
}
def STS : OneRegister<"sts\t$k, $d", 0b1001001, 0, (outs), (ins GPR:$d, uimm16:$k)>, Stores {
  let Encoding = [(value $k)];
}
let mayLoad = true in {
  def LPM : OneRegister<"lpm\t$d, Z", 0b1001000, 4, (outs GPR:$d), (ins)>, Requires<[HasLPMX]>;
  def LPM_R0 : Fixed<"lpm", 0x95C8>;
}
class Port<bit isOut, dag outputs, dag inputs, string text> : Inst<outputs, inputs, text> {
  bits<5> d;
  bits<6> port;
  bits<16> Inst = { 0b1011, isOut, port{5-4}, d, port{3-0} };
}
def IN  : Port<false, (outs GPR:$d), (ins uimm6:$port), "in\t$d, $port">, Loads;
def OUT : Port<true, (outs), (ins GPR:$d, uimm6:$port), "out\t$port, $d">, Stores;
def PUSH : OneRegister<"push\t$d", 0b1001001, 15, (outs), (ins GPR:$d)>, Stores;
def POP  : OneRegister<"pop\t$d", 0b1001000, 15, (outs GPR:$d), (ins)>, Loads;
let hasSideEffects = true in {
  def CLI : Fixed<"cli", 0x94F8>;
  def SEI : Fixed<"sei", 0x9478>;
}

// Jumps and calls.
def near : BranchTarget<7, 1, Relative>;
def far  : BranchTarget<12, 1, Relative>;
def anywhere : BranchTarget<22, 1, AbsoluteCall>;
class RelativeJump<string mnemonic, bit calls, Immediate kind> : Inst<(outs), (ins kind:$to), mnemonic # "\t$to"> {
  bits<13> to;
  bits<16> Inst = { 0b110, calls, to{12-1} };
}
class AbsoluteJump<string mnemonic, bit calls, Immediate kind>
  : Inst<(outs), (ins kind:$to), mnemonic # "\t$to">, Requires<[HasJMP]> {
  bits<23> to;
  bits<32> Inst = { to{16-1}, 0b1001010, to{22-18}, 0b11, calls, to{17} };
}
class IndirectJump<string mnemonic, int word, SDNode operation> : Fixed<mnemonic, word> {
  let InOperandList = (ins Z:$to);
  let Pattern = [(operation $to)];
}
let isBranch = true, isBarrier = true in {
  def RJMP : RelativeJump<"rjmp", false, far>;
  def JMP  : AbsoluteJump<"jmp", false, anywhere>;
  def IJMP : IndirectJump<"ijmp", 0x9409, brind>;
}
def : Shorten<(JMP far:$to), (RJMP $to)>;
let isCall = true in {
  def RCALL : RelativeJump<"rcall", true, SImm<12, 1>>;
  def CALL  : AbsoluteJump<"call", true, UImm<22, 1>>;
  def ICALL : IndirectJump<"icall", 0x9509, call>;
  let isReturn = true, isBarrier = true in {
    def RTAIL : RelativeJump<"rjmp", false, SImm<12, 1>>, AliasOf<RJMP>;
    def TAIL  : AbsoluteJump<"jmp", false, UImm<22, 1>>, AliasOf<JMP>;
    def ITAIL : IndirectJump<"ijmp", 0x9409, tail_call>, AliasOf<IJMP>;
  }
}
let isReturn = true, isBarrier = true in {
  def RET : Fixed<"ret", 0x9508> { let Pattern = [(ret)]; }
  def RETI : Fixed<"reti", 0x9518>;
}

// A pair of names for each bit of the status register that is tested: when it is set, and when it is clear.
defvar conditions = [["LO", "SH"], ["EQ", "NE"], ["MI", "PL"], ["VS", "VC"], ["LT", "GE"]];
foreach flag = [0, 1, 2, 4] in
  foreach isClear = [0, 1] in {
    defvar cc = conditions[flag][isClear];
    def BR # cc : Inst<(outs), (ins near:$to), "br" # !tolower(cc) # "\t$to">, ReadsFlags {
      bits<8> to;
      bits<3> Flag = flag;
      bits<16> Inst = { 0b11110, !cast<bit>(isClear), to{7-1}, Flag };
      let isBranch = true;
    }
  }
