// BPF, version 3 of its instructions.

include "dagsel/prelude.td"

foreach n = 0...10 in
  def R#n : Register<"r" # n, n> { let AltNames = ["w" # n]; }
defvar order = (add (sequence "R%u", 1, 5), R0, (sequence "R%u", 6, 9));
def GPR : RegisterClass<[i64], order>;
def WORD : RegisterClass<[i32], order> { let NameIndex = 1; }

// The loader must see which map, variable or function is meant.
let NeedsSymbol = true in {
  def Address : Relocation<1, 8> { let Addend = [AddendField<0, !if(isBigEndian, 0, 32), 32>]; }
  def Callee : Relocation<10, 8, "Field"> { let Addend = [AddendField<0, !if(isBigEndian, 32, 16), 16>]; }
}
def Relative : Relocation<0, 8, "InstructionEnd">;
let ForData = true in {
  def Data64 : Relocation<2, 8>;
  def Data32 : Relocation<3, 4>;
}

include "instructions.td"

def : RegisterConstraint<"r", [GPR]>;
def : RegisterConstraint<"w", [WORD]>;
def : MemoryConstraint<"m", GPR, "({} + 0)">;

def : CallingConv<["ccc", "fastcc"], [CCIfByVal<CCPassByReference>, CCAssignToReg<[R1, R2, R3, R4, R5]>],
                  [CCAssignToReg<[R0]>]> {
  let CalleeSaved = [R6, R7, R8, R9];
}

def : Frame {
  let StackPointer = R10;
  let StackAlignment = 8;
  let GivenBytes = 512;
  let AddImmediate = [];
  let Jump = JA;
}

defvar floats = [f16, bf16, f32, f64, f128];
def : Unsupported<[], floats, "it has no floats">;
def : Unsupported<[sdiv, srem], [], "version 3 has no signed division">;
def : Unsupported<[brind, tail_call, atomic_fence], [], "it has no such instruction">;

def : Processor<"v4", []>;
def : Target<!if(isBigEndian, "bpfeb", "bpfel")> {
  let Description = "BPF v3, " # !if(isBigEndian, "big", "little") # "-endian";
  let Architectures = !if(isBigEndian, ["bpfeb"], ["bpfel", "bpf"]);
  let DataLayout = !if(isBigEndian, "E", "e") # "-m:e-p:64:64-i64:64-i128:128-n32:64-S128";
  let PointerType = i64;
  let BigEndian = isBigEndian;
  let ElfMachine = 247;
  let AddendsInPlace = true;
  let HasLibrary = false;
  let DefaultProcessor = Processor<"v3", []>;
  let DefaultSuitsAll = false;
  let StrictAlignment = 8;
  let Nops = !listconcat(!listsplat([]<int>, 7), [[0x05, 0, 0, 0, 0, 0, 0, 0]]);
  let FunctionAlignment = 8;
}
