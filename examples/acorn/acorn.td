// acorn: sixteen registers of 32 bits, and instructions of one word. Change it into your machine step by step.
// After each step, `dagsel-tblgen --check` finds mistakes, and `--report` shows how each operation is handled.

include "dagsel/prelude.td"

// r0 reads as zero, r14 is the stack pointer, and a call leaves its return address in r15. A type is legal if a class
// holds it. Narrower integers are promoted to it, wider ones are split, and floats become library calls.
foreach n = 0...15 in
  def R#n : Register<"r" # n, n>;
def GPR : RegisterClass<[i32], (sequence "R%u", 1, 12)> { let Zero = R0; }

// Constant operands have declared ranges, so a pattern that could overflow one does not build.
def Address : Relocation<1, 4> { let ForData = true; }
def Distance : Relocation<2, 4, "Field"> { let ForData = true; }
def simm16 : SImm<16>;
def word : SImm<32>;
def near : BranchTarget<16, 2, Distance>;

// All instructions have one format. A field named as an operand takes its value; the others must be set to 0.
class Format<bits<8> opcode, dag outputs, dag inputs, string text, list<dag> pattern = []> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = pattern;
  bits<4> d;
  bits<4> a;
  bits<16> b;
  bits<32> Inst = { b, a, d, opcode };
}

// Arithmetic. An even opcode takes a register for `b`, and the next a constant.
multiclass Binary<bits<8> opcode, string name, SDNode operation> {
  def "" : Format<opcode, (outs GPR:$d), (ins GPR:$a, GPR:$b), name # " $d, $a, $b",
                  [(set GPR:$d, (operation GPR:$a, GPR:$b))]>;
  def I : Format<!add(opcode, 1), (outs GPR:$d), (ins GPR:$a, simm16:$b), name # "i $d, $a, $b",
                 [(set GPR:$d, (operation GPR:$a, simm16:$b))]>;
}
defm ADD : Binary<0x02, "add", add>;
defm SUB : Binary<0x04, "sub", sub>;
defm AND : Binary<0x06, "and", and>;
defm OR  : Binary<0x08, "or", or>;
defm XOR : Binary<0x0A, "xor", xor>;
defm SHL : Binary<0x0C, "shl", shl>;
defm SRL : Binary<0x0E, "srl", srl>;
defm SRA : Binary<0x10, "sra", sra>;
// Comparisons give 0 or 1. The other seven are made of these.
defm SEQ : Binary<0x12, "seq", seteq>;
defm SLT : Binary<0x14, "slt", setlt>;
defm SLO : Binary<0x16, "slo", setult>;
// An `Expand` rule builds what has no instruction from what has one.
def : Expand<(select i32:$c, i32:$a, $b), (xor $b, (and (xor $a, $b), (sub 0, $c)))>;

// A constant or an address follows in a word of its own.
def LI : Format<0x20, (outs GPR:$d), (ins word:$value), "li $d, $value", [(set GPR:$d, imm:$value)]> {
  let a = 0;
  let b = 0;
  let Encoding = [(value $value)];
}
def : Pat<(i32 simm16:$c), (ADDI R0, $c)>;
def : Pat<(i32 symbol:$name), (LI (Address $name))>;
def : Pat<(i32 frameindex:$object), (ADDI $object, 0)>;

// Loads and stores. Of two patterns that match, the one that says more wins.
multiclass Access<bits<8> opcode, string size, SDPatternOperator reads, SDPatternOperator writes> {
  let mayLoad = true in
    def L # NAME : Format<opcode, (outs GPR:$d), (ins GPR:$a, simm16:$b), "l" # size # " $d, ${b}($a)">;
  let mayStore = true in
    def S # NAME : Format<!add(opcode, 1), (outs), (ins GPR:$d, GPR:$a, simm16:$b), "s" # size # " $d, ${b}($a)">;
  defvar load_ = !cast<Instruction>("L" # NAME);
  defvar store_ = !cast<Instruction>("S" # NAME);
  def : Pat<(reads $p), (load_ $p, 0)>;
  def : Pat<(reads (add $p, simm16:$offset)), (load_ $p, $offset)>;
  def : Pat<(writes GPR:$v, $p), (store_ $v, $p, 0)>;
  def : Pat<(writes GPR:$v, (add $p, simm16:$offset)), (store_ $v, $p, $offset)>;
}
defm B : Access<0x22, "b", zextloadi8, truncstorei8>;
defm H : Access<0x24, "h", zextloadi16, truncstorei16>;
defm W : Access<0x26, "w", load, store>;
// What the machine can't do must be admitted, with the reason that its users will read.
def : Unsupported<[atomic_fence], [], "it has no fences">;

// Branches count words from their own address.
class Branch<bits<8> opcode, dag inputs, string text, list<dag> pattern = []>
  : Format<opcode, (outs), inputs, text, pattern> {
  bits<18> to;
  let b = to{17-2};
  let d = 0;
  let isBranch = true;
}
def BNZ : Branch<0x30, (ins GPR:$a, near:$to), "bnz $a, $to", [(brcond $a, bb:$to)]>;
def BZ : Branch<0x31, (ins GPR:$a, near:$to), "bz $a, $to", [(brcond (seteq $a, 0), bb:$to)]>;
def : OppositeBranches<BNZ, BZ>;
let isBarrier = true, a = 0 in
  def J : Branch<0x32, (ins near:$to), "j $to">;

let d = 0, b = 0 in {
  let isBranch = true, isBarrier = true in
    def JR : Format<0x33, (outs), (ins GPR:$a), "jr $a", [(brind $a)]>;
  let isCall = true in
    def CALL : Format<0x34, (outs), (ins GPR:$a), "call $a", [(call $a)]>;
  let isReturn = true, isBarrier = true in {
    def TAIL : Format<0x33, (outs), (ins GPR:$a), "jr $a", [(tail_call $a)]>, AliasOf<JR>;
    def RET : Format<0x33, (outs), (ins), "jr r15", [(ret)]> { let a = 15; }
  }
  let hasSideEffects = true, a = 0 in
    def TRAP : Format<0x00, (outs), (ins), "trap", [(trap), (debugtrap)]>;
}

// How the allocator copies, spills and reloads.
def : Moves<GPR, (ADDI $dst, $src, 0), (SW $reg, $slot, 0), (LW $reg, $slot, 0)>;

// Arguments, then results. The first action that has room decides.
def : CallingConv<["ccc", "fastcc"], [CCAssignToReg<[R1, R2, R3, R4]>, CCAssignToStack<4, 4>],
                  [CCAssignToReg<[R1, R2]>]> {
  let CalleeSaved = [R9, R10, R11, R12, R13];
}

def : Frame {
  let StackPointer = R14;
  let FramePointer = R13;
  let BasePointer = R12;
  let ReturnAddress = R15;
  let StackAlignment = 4;
  let SaveReach = 32764;
  let AddImmediate = [(ADDI $reg, $reg, $imm)];
  let AndImmediate = [(ANDI $reg, $reg, $imm)];
  let OffsetRegister = [(ADDI $dst, $src, $imm)];
  let Jump = J;
}

// The name is also the first word of its triple.
def : Target<"acorn"> {
  let Description = "A 32-bit machine";
  let DataLayout = "e-p:32:32-i64:32-f64:32-n32-S32";
  let PointerType = i32;
  let ElfMachine = 0;
  let DefaultProcessor = Processor<"generic", []>;
}

defm MUL : Binary<0x18, "mul", mul>;
def Twice : Pat<(shl $a, 1), (ADD $a, $a)>;
