// 64-bit little-endian PowerPC with the ELFv2 ABI, which starts at POWER8.

include "dagsel/prelude.td"

def Power8 : Processor<"ppc64le", []>;
def : Abi<"elfv2">;
def : ElfFlags<2>;
// Offsets from the table of contents always have 32 bits.
def : CodeModel<"medium">;

class Marked<int elfType, string mark> : Relocation<elfType, 4> { let AsmSuffix = mark; }
def TocHigh       : Marked<50, "@toc@ha">;
def TocLow        : Marked<48, "@toc@l">;
def TocLowAligned : Marked<64, "@toc@l">;
let NeedsSymbol = true in {
  def GOTHigh : Marked<17, "@got@ha">;
  def GOTLow  : Marked<59, "@got@l">;
  // The symbol tells the linker where its local entry is.
  def Call : Relocation<10, 4, "Field">;
}
def Branch : Relocation<11, 4, "Field">;
class Distance<int elfType, string mark> : Relocation<elfType, 4, "Field"> {
  let AsmPrefix = "(";
  let AsmSuffix = "-.)" # mark;
}
def DistanceHigh : Distance<252, "@ha">;
def DistanceLow  : Distance<250, "@l">;
let ForData = true in {
  def Data64 : Relocation<38, 8>;
  def Data32 : Relocation<1, 4>;
  def Distance64 : Relocation<44, 8, "Field">;
  def Distance32 : Relocation<26, 4, "Field">;
}

include "registers.td"
include "formats.td"
include "integers.td"
include "rotates.td"
include "memory.td"
include "floats.td"
include "vectors.td"
include "lanes.td"
include "control.td"
include "conditions.td"
include "atomics.td"
include "threads.td"
include "calling.td"
include "assembly.td"

def PowerPC : Target<"ppc64le"> {
  let Description = "64-bit little-endian PowerPC";
  let Architectures = ["powerpc64le", "ppc64le"];
  let DataLayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512";
  let PointerType = i64;
  let ElfMachine = 21;
  let DefaultProcessor = Power8;
  let UnalignedAccess = true;
  let RefusedFeatures = ["-altivec", "-vsx", "-power8-vector", "-direct-move", "-hard-float", "+longcall",
                         "+rop-protect"];
  let BracketsQuotedNames = true;
  let Nops = [[], [], [], [0, 0, 0, 0x60]];
  let FunctionAlignment = 4;
}
