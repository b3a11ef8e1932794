// SPARC V9 with the 64-bit ABI.

include "dagsel/prelude.td"

def Popc : Feature<"popc", "A quick count of ones">;
def V9 : Processor<"v9", []>;
foreach name = ["niagara2", "niagara3", "niagara4"] in
  def : Processor<name, [Popc]>;
def : Abi<"sysv">;

def : DirectivesAtStart<"\t.register\t%g2, #scratch\n\t.register\t%g3, #scratch\n\t.register\t%g7, #ignore\n">;

class Part<int elfType, string name> : Relocation<elfType, 4> {
  let AsmPrefix = "%" # name # "(";
  let AsmSuffix = ")";
}
def Call      : Relocation<7, 4, "Field">;
def Branch22  : Relocation<8, 4, "Field">;
def Branch19  : Relocation<41, 4, "Field">;
def Branch16  : Relocation<40, 4, "Field">;
def High : Part<9, "hi">;
def Low  : Part<12, "lo">;
let NeedsSymbol = true in {
  def LinkedCall : Relocation<18, 4, "Field">;
  def GOTHigh : Part<15, "got22">;
  def GOTLow  : Part<13, "got10">;
  def RelativeHigh : Part<17, "pc22">;
  def RelativeLow  : Part<16, "pc10">;
}
let ForData = true in {
  def Data32 : Relocation<3, 4>;
  def Data64 : Relocation<32, 8>;
  def Distance32 : Relocation<6, 4, "Field">;
  def Distance64 : Relocation<46, 8, "Field">;
}

include "registers.td"
include "formats.td"
include "integers.td"
include "memory.td"
include "floats.td"
include "control.td"
include "atomics.td"
include "calling.td"
include "assembly.td"

def Sparc : Target<"sparc64"> {
  let Description = "64-bit SPARC";
  let Architectures = ["sparc64", "sparcv9"];
  let DataLayout = "E-m:e-i64:64-i128:128-n32:64-S128";
  let PointerType = i64;
  let BigEndian = true;
  let ElfMachine = 43;
  let GotScope = "Everything";
  let StrictAlignment = 8;
  let DefaultProcessor = V9;
  let RefusedFeatures = ["+soft-float"]
      # !listflatten(!foreach(bank, ["g", "o", "l", "i"], !foreach(n, !range(8), "+reserve-" # bank # n)));
  let CommentString = "!";
  let RegisterPrefix = "%";
  let Nops = [[], [], [], [1, 0, 0, 0]];
  let FunctionAlignment = 4;
}
