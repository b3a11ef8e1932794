// z/Architecture with the ELF ABI of Linux, from the z196 on.

include "dagsel/prelude.td"

def Vector : Feature<"vector", "Vectors are passed in registers">;
def Z196 : Processor<"z196", []>;
foreach name = ["arch9", "zEC12", "arch10"] in
  def : Processor<name, []>;
foreach name = !foreach(n, !range(13, 18), "z" # n) # !foreach(n, !range(11, 16), "arch" # n) in
  def : Processor<name, [Vector]>;
def : Abi<"elf">;

// Instructions count halfwords, from their own start.
class Halfwords<int elfType, string mark = ""> : Relocation<elfType, 6, "Field"> {
  let AsmSuffix = mark;
  let Skipped = 2;
}
def Relative : Halfwords<19>;
def Near : Halfwords<17>;
let NeedsSymbol = true in {
  def Call : Halfwords<20, "@PLT">;
  def GOT  : Halfwords<26, "@GOT">;
}
let ForData = true in {
  def Data64 : Relocation<22, 8>;
  def Data32 : Relocation<4, 4>;
  def Distance64 : Relocation<23, 8, "Field">;
  def Distance32 : Relocation<5, 4, "Field">;
}

include "registers.td"
include "formats.td"
include "memory.td"
include "integers.td"
include "shifts.td"
include "floats.td"
include "control.td"
include "conditions.td"
include "atomics.td"
include "threads.td"
include "calling.td"
include "assembly.td"

def SystemZ : Target<"s390x"> {
  let Description = "IBM Z";
  let Architectures = ["s390x", "systemz"];
  let DataLayout = "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64";
  let PointerType = i64;
  let BigEndian = true;
  let ElfMachine = 22;
  let DefaultProcessor = Z196;
  let DefaultSuitsAll = false;
  let UnalignedAccess = true;
  let SymbolAlignment = 2;
  let RefusedFeatures = ["+soft-float", "+backchain"];
  let RegisterPrefix = "%";
  let Nops = [[], [0x07, 0x00], [], [0x47, 0, 0, 0]];
  let FunctionAlignment = 16;
}
