// MIPS32 release 2 with the ABI o32, in either byte order.

include "dagsel/prelude.td"

def NoMadd : Feature<"nomadd4", "No instructions that multiply and add floats">;
def Release2 : Processor<"mips32r2", []>;
foreach name = ["generic", "mips32r3", "mips32r5", "p5600"] in
  def : Processor<name, []>;
def : Abi<"o32">;

// o32 for release 2, with its delay slots filled, and calls that suit shared libraries.
def : ElfFlags<0x70001005>;
def : ElfFlags<2>, Requires<[IsPIC]>;
// 32-bit registers, and floats that work in either mode of the unit (FPXX).
def : FixedSection<".MIPS.abiflags", 0x7000002A, [0, 0, 32, 2, 1, 1, 0, 5] # !listsplat(0, 16)>;
def : DirectivesAtStart<"\t.module\tfp=xx\n\t.module\tnooddspreg\n\t.abicalls\n">;
def : DirectivesAtStart<"\t.option\tpic0\n">, Requires<[IsNotPIC]>;
def : DirectivesAtStart<"\t.option\tpic2\n">, Requires<[IsPIC]>;
def : DirectivesAroundFunction<"\t.set\tpush\n\t.set\tnoreorder\n\t.set\tnoat\n", "\t.set\tpop\n">;

def Jump : Relocation<4, 4> { let Addend = [AddendField<2, 0, 26>]; let AddendBits = 28; }
def Branch : Relocation<10, 4, "InstructionEnd"> { let Addend = [AddendField<2, 0, 16>]; let AddendBits = 18; }
class Part<int elfType, string name> : Relocation<elfType, 4> {
  let AsmPrefix = "%" # name # "(";
  let AsmSuffix = ")";
  let Addend = [AddendField<0, 0, 16>];
}
class HighPart<int elfType, string name> : Part<elfType, name> {
  let Addend = [AddendField<16, 0, 16>];
  let SignedLowBits = 16;
}
def High : HighPart<5, "hi">;
def Low  : Part<6, "lo"> { let ComesLast = true; }
// For a symbol that only this object knows, the table has the address of its page.
def GOTPage : HighPart<9, "got">;
let NeedsSymbol = true in {
  def GOT : Part<9, "got">;
  def GOTHigh : Part<22, "got_hi">;
  def GOTLow  : Part<23, "got_lo">;
  def LazyGOT : Part<11, "call16">;
}
let ForData = true in {
  def Data32 : Relocation<2, 4>;
  def Distance32 : Relocation<248, 4, "Field">;
}

include "registers.td"
include "formats.td"
include "integers.td"
include "memory.td"
include "control.td"
include "floats.td"
include "atomics.td"
include "calling.td"
include "assembly.td"

def Mips : Target<!if(isBigEndian, "mips", "mipsel")> {
  let Description = !if(isBigEndian, "32-bit MIPS, big-endian", "32-bit MIPS, little-endian");
  let DataLayout = !strconcat(!if(isBigEndian, "E", "e"), "-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64");
  let PointerType = i32;
  let BigEndian = isBigEndian;
  let ElfMachine = 8;
  let AddendsInPlace = true;
  let GotScope = "Globals";
  let StrictAlignment = 8;
  let DefaultProcessor = Release2;
  let DefaultSuitsAll = false;
  let RefusedFeatures = ["+soft-float", "+single-float", "+nan2008", "+mips16", "+micromips", "+mips32r6", "+mips64",
                         "+noabicalls", "+xgot", "+long-calls", "+use-indirect-jump-hazard"];
  let RegisterPrefix = "$";
  let Nops = [[], [], [], [0, 0, 0, 0]];
  let FunctionAlignment = 4;
}
