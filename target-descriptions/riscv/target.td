// RISC-V at either `XLen`.

include "dagsel/prelude.td"

#ifdef RV64
defvar XLen = 64;
#else
defvar XLen = 32;
#endif
defvar is64 = !eq(XLen, 64);
defvar XLenVT = !if(is64, i64, i32);
defvar XLenBytes = !div(XLen, 8);

def Zmmul : Feature<"zmmul", "Multiplication">;
def M     : Feature<"m", "Multiplication and division", [Zmmul]>;
def A     : Feature<"a", "Atomic updates">;
def Zicsr : Feature<"zicsr", "Control registers">;
def Zifencei : Feature<"zifencei", "The fence for instructions">;
def F     : Feature<"f", "Single-precision floating point", [Zicsr]>;
def D     : Feature<"d", "Double-precision floating point", [F]>;
def C     : Feature<"c", "Compressed instructions">;
def Zba   : Feature<"zba", "Address arithmetic">;
def Zbb   : Feature<"zbb", "Basic bit manipulation">;
def Zbc   : Feature<"zbc", "Multiplication without carries">;
foreach feature = [Zmmul, M, A, Zicsr, Zifencei, F, D, C, Zba, Zbb, Zbc] in
  def Has # !cast<string>(feature) : Predicate<[feature]>;

def Generic : Processor<"generic-rv" # !cast<string>(XLen), []>;
def : Processor<"generic", []>;
if is64 then
  def : Processor<"sifive-u74", [M, A, D, C]>;
else
  def : Processor<"sifive-e31", [M, A, C]>;

defvar integerAbi = !if(is64, "lp64", "ilp32");
def DoubleAbi : Abi<!strconcat(integerAbi, "d"), [D]>;
def SoftAbi   : Abi<integerAbi>;

def : ElfFlags<1>, Requires<[HasC]>;
def : ElfFlags<4>, Requires<[Predicate<[DoubleAbi]>]>;
def : BuildAttribute<4, "", 16>;
def : BuildAttribute<5, !strconcat("rv", !cast<string>(XLen), "i2p1")>;
foreach extension = [["M", "m2p0"], ["A", "a2p1"], ["F", "f2p2"], ["D", "d2p2"], ["C", "c2p0"], ["Zicsr", "zicsr2p0"],
                     ["Zifencei", "zifencei2p0"], ["Zmmul", "zmmul1p0"], ["Zba", "zba1p0"], ["Zbb", "zbb1p0"],
                     ["Zbc", "zbc1p0"]] in
  def : BuildAttribute<5, "_" # extension[1]>, Requires<[!cast<Predicate>("Has" # extension[0])]>;
// An assembler compresses what it can if any function of the module allows it.
def : DirectivesAroundFunction<"\t.option push\n\t.option norvc\n", "\t.option pop\n">, Requires<[Predicate<[], [C]>]>;

class Part<int elfType, string name> : Relocation<elfType, 4> {
  let AsmPrefix = "%" # name # "(";
  let AsmSuffix = ")";
}
def High     : Part<26, "hi">;
def LowLoad  : Part<27, "lo">;
def LowStore : Part<28, "lo">;
let NeedsSymbol = true in {
  def RelativeLow : Relocation<24, 4, "Field">;
  def Call : Relocation<19, 8, "Field"> { let SignedLowBits = 12; }
  def GOT : Relocation<20, 4, "Field"> { let Companion = RelativeLow; }
}
def Relative : Relocation<23, 4, "Field"> { let Companion = RelativeLow; }
def Branch : Relocation<16, 4, "Field">;
let ForData = true in {
  def Data32 : Relocation<1, 4>;
  def Data64 : Relocation<2, 8>;
  def Distance32 : Relocation<57, 4, "Field">;
}

include "registers.td"
include "formats.td"
include "integers.td"
include "control.td"
include "extensions.td"
include "floats.td"
include "atomics.td"
include "threads.td"
include "compressed.td"
include "calling.td"
include "assembly.td"
include "constraints.td"

def RISCV : Target<!strconcat("riscv", !cast<string>(XLen))> {
  let Description = !strconcat(!cast<string>(XLen), "-bit RISC-V");
  let Architectures = !foreach(suffix, ["", "gc", "i", "im", "imc", "imac"], !strconcat(Name, suffix));
  let DataLayout = !if(is64, "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128", "e-m:e-p:32:32-i64:64-n32-S128");
  let PointerType = XLenVT;
  let ElfMachine = 243;
  let AttributeVendor = "riscv";
  let RefusedFeatures = ["+e", "+tagged-globals"] # !foreach(n, !range(5, 32), "+reserve-x" # n);
  let DefaultProcessor = Generic;
  let Nops = [[], [0x01, 0x00], [], [0x13, 0, 0, 0]];
  let FunctionAlignment = 2;
}
