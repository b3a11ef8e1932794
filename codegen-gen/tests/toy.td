// A small, complete target: sixteen registers of 32 bits, words of 32 bits, and no floating point.

include "dagsel/prelude.td"

def Multiplier : Feature<"mul", "Multiplies">;
def HasMultiplier : Predicate<[Multiplier]>;
def Plain : Processor<"plain", []>;

foreach n = 0...15 in
  def R#n : Register<"r" # n, n>;
def GPR : RegisterClass<[i32], (sequence "R%u", 1, 13)>;

def Address : Relocation<1, 4> { let ForData = true; }
def Distance : Relocation<2, 4, "Field">;
def simm16 : SImm<16>;
def uimm5 : UImm<5>;
def word : SImm<32>;
def near : BranchTarget<16, 2, Distance>;

class Format<bits<8> opcode, dag outputs, dag inputs, string text, list<dag> pattern = []> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  bits<32> Inst;
  let Inst{7-0} = opcode;
}
class Registers<bits<8> opcode, string name, list<dag> pattern = []>
  : Format<opcode, (outs GPR:$d), (ins GPR:$a, GPR:$b), name # " $d, $a, $b", pattern> {
  bits<4> d;
  bits<4> a;
  bits<4> b;
  let Inst{11-8} = d;
  let Inst{15-12} = a;
  let Inst{19-16} = b;
  let Inst{31-20} = 0;
}
class Constant<bits<8> opcode, dag outputs, dag inputs, string text, list<dag> pattern = []>
  : Format<opcode, outputs, inputs, text, pattern> {
  bits<4> d;
  bits<4> a;
  bits<16> imm;
  let Inst{11-8} = d;
  let Inst{15-12} = a;
  let Inst{31-16} = imm;
}
class Bare<bits<8> opcode, string text, list<dag> pattern> : Format<opcode, (outs), (ins), text, pattern> {
  let Inst{31-8} = 0;
}
class Indirect<bits<8> opcode, string name, SDNode operation>
  : Format<opcode, (outs), (ins GPR:$a), name # " $a", [(operation $a)]> {
  bits<4> a;
  let Inst{11-8} = a;
  let Inst{31-12} = 0;
}

multiclass Binary<bits<8> opcode, string name, SDNode operation> {
  def "" : Registers<opcode, name, [(set GPR:$d, (operation GPR:$a, GPR:$b))]>;
  def I : Constant<!add(opcode, 1), (outs GPR:$d), (ins GPR:$a, simm16:$imm), name # "i $d, $a, $imm",
                   [(set GPR:$d, (operation GPR:$a, simm16:$imm))]>;
}
defm ADD : Binary<0x02, "add", add>;
defm AND : Binary<0x04, "and", and>;
defm OR  : Binary<0x06, "or", or>;
defm XOR : Binary<0x08, "xor", xor>;
defm SHL : Binary<0x0A, "shl", shl>;
defm SRL : Binary<0x0C, "srl", srl>;
defm SEQ : Binary<0x0E, "seq", seteq>;
defm SLT : Binary<0x10, "slt", setlt>;
defm SLO : Binary<0x12, "slo", setult>;
#ifndef NO_SUB
def SUB : Registers<0x14, "sub", [(set GPR:$d, (sub $a, $b))]>;
#endif
#ifndef NO_SRA
def SRA : Registers<0x15, "sra", [(set GPR:$d, (sra $a, $b))]>;
#endif
def MUL : Registers<0x16, "mul", [(set GPR:$d, (mul $a, $b))]>, Requires<[HasMultiplier]>;
def : Expand<(select i32:$c, i32:$a, $b), (xor $b, (and (xor $a, $b), (add (xor $c, -1), 1)))>;

def LI : Format<0x17, (outs GPR:$d), (ins word:$imm), "li $d, $imm", [(set GPR:$d, imm:$imm)]> {
  bits<4> d;
  let Inst{11-8} = d;
  let Inst{31-12} = 0;
  let Encoding = [(value $imm)];
}
def : Pat<(i32 symbol:$name), (LI (Address $name))>;
def : Pat<(i32 got_symbol:$name), (LI (Address $name))>;
def : Pat<(i32 frameindex:$object), (ADDI $object, 0)>;

class Load<bits<8> opcode, string name> : Constant<opcode, (outs GPR:$d), (ins GPR:$a, simm16:$imm),
                                                   name # " $d, ${imm}($a)"> { let mayLoad = true; }
class Store<bits<8> opcode, string name> : Constant<opcode, (outs), (ins GPR:$d, GPR:$a, simm16:$imm),
                                                    name # " $d, ${imm}($a)"> { let mayStore = true; }
multiclass Access<bits<8> opcode, string size, SDPatternOperator reads, SDPatternOperator writes> {
  def L # NAME : Load<opcode, "l" # size>;
  def S # NAME : Store<!add(opcode, 1), "s" # size>;
  def : Pat<(reads $p), (!cast<Instruction>("L" # NAME) $p, 0)>;
  def : Pat<(writes GPR:$v, $p), (!cast<Instruction>("S" # NAME) $v, $p, 0)>;
}
defm B : Access<0x20, "b", zextloadi8, truncstorei8>;
defm H : Access<0x22, "h", zextloadi16, truncstorei16>;
defm W : Access<0x24, "w", load, store>;
def : Unsupported<[atomic_load, atomic_store, atomic_cmp_swap, atomic_fence], [], "the toy has no atomics">;

class Branch<bits<8> opcode, dag inputs, string text, list<dag> pattern = []>
  : Format<opcode, (outs), inputs, text, pattern> {
  bits<18> to;
  let Inst{31-16} = to{17-2};
  let isBranch = true;
}
def BNZ : Branch<0x30, (ins GPR:$a, near:$to), "bnz $a, $to", [(brcond $a, bb:$to)]> {
  bits<4> a;
  let Inst{11-8} = a;
  let Inst{15-12} = 0;
}
def J : Branch<0x31, (ins near:$to), "j $to"> {
  let Inst{15-8} = 0;
  let isBarrier = true;
}
let isBranch = true, isBarrier = true in
def JR : Indirect<0x32, "jr", brind>;
let isCall = true in
def CALL : Indirect<0x33, "call", call>;
let isReturn = true, isBarrier = true in {
  def TAIL : Indirect<0x32, "jr", tail_call>, AliasOf<JR>;
  def RET : Bare<0x34, "ret", [(ret)]>;
}
let hasSideEffects = true in
def TRAP : Bare<0x35, "trap", [(trap), (debugtrap)]>;

def : Moves<GPR, (ADDI $dst, $src, 0), (SW $reg, $slot, 0), (LW $reg, $slot, 0)>;

def : CallingConv<["ccc"], [CCAssignToReg<[R1, R2, R3, R4]>, CCAssignToStack<4, 4>], [CCAssignToReg<[R1, R2]>]> {
  let CalleeSaved = [R10, R11, R12, R13];
}

def : Frame {
  let StackPointer = R14;
  let FramePointer = R13;
  let BasePointer = R12;
  let ReturnAddress = R15;
  let ReturnAddressBytes = 4;
  let StackAlignment = 4;
  let Push = [(ADDI R14, R14, -4), (SW $reg, R14, 0)];
  let Pop = [(LW $reg, R14, 0), (ADDI R14, R14, 4)];
  let AddImmediate = [(ADDI $reg, $reg, $imm)];
  let AndImmediate = [(ANDI $reg, $reg, $imm)];
  let OffsetRegister = [(ADDI $dst, $src, $imm)];
  let Jump = J;
}

def Toy : Target<"toy"> {
  let DataLayout = "e-p:32:32-n32";
  let PointerType = i32;
  let ElfMachine = 0;
  let DefaultProcessor = Plain;
}
