// Texas Instruments' MSP430, with 16-bit addresses and the EABI.

include "dagsel/prelude.td"

def PC : Register<"r0", 0>;
def SP : Register<"r1", 1>;
def SR : FlagsRegister<"r2">;
foreach n = 4...15 in
  def R#n : Register<"r" # n, n>;
def GPR : RegisterClass<[i16], (add R12, R13, R14, R15, R11, (sequence "R%u", 10, 4))>;

def Data32 : Relocation<1, 4> { let ForData = true; }
def Absolute : Relocation<5, 2> { let ForData = true; }
def Relative : Relocation<2, 2, "InstructionEnd">;

include "instructions.td"
include "control.td"

def : RegisterConstraint<"r", [GPR]>;
def : MemoryConstraint<"m", GPR, "0({})">;

// Only a value of two words may be split between the last register and the stack.
defvar onStack = CCAssignToStack<2, 2>;
defvar inRegisters = CCAssignToReg<[R12, R13, R14, R15]>;
let MayStraddle = true, StraddlesOnce = true in
  def MayStraddle : CCAssignToReg<[R12, R13, R14, R15]>;
class Convention<list<string> names, list<CCAction> arguments> : CallingConv<names, arguments, [inRegisters]> {
  let ReturnsStructPointer = true;
  let JoinsWords = true;
}
def : Convention<["ccc", "fastcc"], [CCIfByVal<onStack>, CCIfOfVariadic<onStack>, CCIfParts<3, inRegisters>,
                                     CCIfParts<3, onStack>, MayStraddle, onStack]> {
  let CalleeSaved = [R4, R5, R6, R7, R8, R9, R10];
  let VarArgs = VaList<2, [], [VaNextOnStack<0>]>;
}
// The helpers that take two values of 64 bits.
def : Convention<["msp430_builtincc"], [CCAssignToReg<[R8, R9, R10, R11, R12, R13, R14, R15]>]> {
  let CalleeSaved = [R4, R5, R6, R7];
  let Routines = !foreach(name, ["mpyll", "divlli", "divull", "remlli", "remull", "addd", "subd", "mpyd", "divd"],
                          "__mspabi_" # name);
}
def : Convention<["msp430_intrcc"], []> {
  let CalleeSaved = !foreach(n, !range(4, 16), !cast<Register>("R" # n));
  let Leave = [(RETI)];
}

class Helper<SDNode node, list<ValueType> types, string name> : Libcall<node, types, "__mspabi_" # name>;
multiclass Arithmetic<ValueType type, list<SDNode> nodes, list<string> names> {
  foreach n = !range(nodes) in
    def : Helper<nodes[n], [type], names[n]>;
}
defvar integerNodes = [mul, sdiv, udiv, srem, urem];
defm : Arithmetic<i16, integerNodes, ["mpyi", "divi", "divu", "remi", "remu"]>;
defm : Arithmetic<i32, integerNodes, ["mpyl", "divli", "divul", "remli", "remul"]>;
defm : Arithmetic<i64, integerNodes, ["mpyll", "divlli", "divull", "remlli", "remull"]>;
foreach float = [Mode<f32, "f">, Mode<f64, "d">] in {
  defm : Arithmetic<float.Type, [fadd, fsub, fmul, fdiv], !foreach(name, ["add", "sub", "mpy", "div"], name
                                                                   # float.Name)>;
  def : Helper<fp_to_sint, [i32, float.Type], "fix" # float.Name # "li">;
  def : Helper<fp_to_uint, [i32, float.Type], "fix" # float.Name # "ul">;
  def : Helper<fp_to_sint, [i64, float.Type], "fix" # float.Name # "lli">;
  def : Helper<fp_to_uint, [i64, float.Type], "fix" # float.Name # "ull">;
  def : Helper<sint_to_fp, [float.Type, i32], "fltli" # float.Name>;
  def : Helper<uint_to_fp, [float.Type, i32], "fltul" # float.Name>;
  def : Helper<sint_to_fp, [float.Type, i64], "fltlli" # float.Name>;
  def : Helper<uint_to_fp, [float.Type, i64], "fltull" # float.Name>;
}
def : Helper<fpextend, [f64, f32], "cvtfd">;
def : Helper<fpround, [f32, f64], "cvtdf">;

def : Frame {
  let StackPointer = SP;
  let FramePointer = R4;
  let BasePointer = R5;
  let StackAlignment = 2;
  let ReturnAddressBytes = 2;
  let Push = [(PUSH $reg)];
  let Pop = [(POP $reg)];
  let AddImmediate = [(ADD_RI $reg, $reg, $imm)];
  let AndImmediate = [(AND_RI $reg, $reg, $imm)];
  let OffsetRegister = [(FRAME_ADDRESS $dst, $src, $imm)];
  let Jump = BR;
}

def : Target<"msp430"> {
  let Description = "16-bit MSP430 microcontrollers";
  let DataLayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16";
  let PointerType = i16;
  let ElfMachine = 105;
  let DefaultProcessor = Processor<"msp430", []>;
  let StrictAlignment = 2;
  let VectorSection = "__interrupt_vector_";
  let CommentString = ";";
  let DollarInNames = false;
  let Nops = [[], [0x03, 0x43]];
  let FunctionAlignment = 2;
}

// A `long double` is shorter here.
defm : MathCalls<f128, "f128">;
