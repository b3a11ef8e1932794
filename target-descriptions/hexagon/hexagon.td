// Hexagon v67, for Linux with musl.

include "dagsel/prelude.td"

foreach n = 0...31 in
  def R#n : Register<"r" # n, n>;
foreach n = !range(0, 32, 2) in
  def D#n : Register<"r" # !add(n, 1) # ":" # n, n> {
    let SubRegs = [!cast<Register>("R" # n), !cast<Register>("R" # !add(n, 1))];
  }
// One predicate stands for the flags.
def P0 : FlagsRegister<"p0">;
def lo : SubRegister<0>;
def hi : SubRegister<1>;
class Pairs<int first, int end> { list<Register> List = !foreach(n, !range(first, end, 2), !cast<Register>("D" # n)); }
def GPR : RegisterClass<[i32, f32], (add (sequence "R%u", 0, 15), R28, (sequence "R%u", 16, 27))>;
def PAIR : RegisterClass<[i64, f64], (add Pairs<0, 28>.List)>;

def Relative : Relocation<1, 4, "Field">;
// An extender holds the upper 26 bits, and the instruction after it the rest.
class Extender<int elfType, Relocation rest, string suffix = ""> : Relocation<elfType, 4, rest.Base> {
  let AsmSuffix = suffix;
  let NeedsSymbol = rest.NeedsSymbol;
  let Companion = rest;
  let CompanionSharesSymbol = true;
}
def LowSix : Relocation<23, 4>;
def Absolute : Extender<17, LowSix>;
let ForData = true in {
  def Data32 : Relocation<6, 4>;
  def Distance32 : Relocation<31, 4, "Field">;
}

include "formats.td"
include "arithmetic.td"
include "memory.td"
include "addresses.td"
include "control.td"

def : RegisterConstraint<"r", [GPR, PAIR]>;
def : MemoryConstraint<"m", GPR, "{}+#0">;

// As llc places a struct. `va_arg` finds one at the next word.
def Copied : CCAssignToStack<1, 1> { let Least = 8; }
defvar asBits = CCRecastVector<false, 32, 1024>;
// A vector of floats starts at an even register, but at any word of the stack.
let AlignsPairs = true, Closes = true, MayStraddle = true, StraddlesOnce = true in
  def InEvenWords : CCAssignToReg<[R0, R1, R2, R3, R4, R5]>;
class CCIfFloats<CCAction action> : CCIfType<[f32], CCIfParts<2, action>>;
def : CallingConv<["ccc", "fastcc", "coldcc"],
                  [CCIfByVal<CCIfNamed<Copied>>, CCIfByVal<CCAssignToStack<4, 4>>,
                   CCIfFloats<InEvenWords>, CCIfFloats<CCAssignToStack<4, 4>>, asBits,
                   CCIfType<[i32, f32], CCAssignToReg<[R0, R1, R2, R3, R4, R5]>>,
                   CCIfType<[i32, f32], CCAssignToStack<4, 4>>, InPairs, CCAssignToStack<8, 8>],
                  [asBits, CCIfType<[i32, f32], CCAssignToReg<[R0, R1]>>,
                   CCIfType<[i64, f64], CCAssignToReg<[D0]>>]> {
  let CalleeSaved = Pairs<16, 28>.List # [R30];
  let VarArgs = VaList<12, [SavedRegisters<[R0, R1, R2, R3, R4, R5], i32, []>],
                       [VaNextSaved<0>, VaGroupEnd<4, 0>, VaNextOnStack<8>]>;
}

def : Frame {
  let StackPointer = R29;
  let FramePointer = R30;
  let BasePointer = R27;
  let ReturnAddress = R31;
  let StackAlignment = 8;
  let SaveReach = 4088;
  let AddImmediate = [(ADDI_X $reg, $reg, $imm)];
  let AndImmediate = [(ANDI_X $reg, $reg, $imm)];
  let OffsetRegister = [(ADDI_X $dst, $src, $imm)];
  let ExceptionRegisters = [R0, R1];
  let Jump = JUMP;
}

def : Packets<4, 15>;
def : ElfFlags<0x67>;
def : Target<"hexagon"> {
  let Description = "Qualcomm Hexagon v67";
  let DataLayout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-v32:32:32-v64:64:64";
  let PointerType = i32;
  let ElfMachine = 164;
  let DefaultProcessor = Processor<"hexagonv67", []>;
  let DefaultSuitsAll = false;
  // Elsewhere, unnamed arguments go on the stack.
  let TripleEnding = "musl";
  let StrictAlignment = 8;
  let CommentString = "//";
  let DollarInNames = false;
  let Nops = [[], [], [], [0x00, 0xC0, 0x00, 0x7F]];
  let FunctionAlignment = 4;
}
foreach later = [68, 69, 71, 73, 75, 79] in
  def : Processor<"hexagonv" # later, []>;
