// ARMv7-A in the A32 instruction set, with VFPv3-D16 and the hard-float AAPCS, as Linux has it.

include "dagsel/prelude.td"

def Divide : Feature<"hwdiv-arm", "Division">;
def Half   : Feature<"fp16", "Conversions of half-precision floats">;
def VFP4   : Feature<"vfp4d16", "Fused multiplication and addition", [Half]>;
def NEON   : Feature<"neon", "Vectors are passed in floating-point registers">;
def HasDivide : Predicate<[Divide]>;
def HasHalf   : Predicate<[Half]>;
def HasVFP4   : Predicate<[VFP4]>;
def Generic : Processor<"generic", [NEON]>;
foreach name = ["cortex-a7", "cortex-a15", "cortex-a17"] in
  def : Processor<name, [Divide, VFP4, NEON]>;
foreach name = ["aapcs-linux", "aapcs"] in
  def : Abi<name>;

// Version 5 of the EABI.
def : ElfFlags<0x05000000>;
// The architecture, its profile and its instruction sets.
foreach pair = [[6, 10], [7, 65], [8, 1], [9, 2]] in
  def : BuildAttribute<pair[0], "", pair[1]>;
def : BuildAttribute<10, "", 6>, Requires<[HasVFP4]>;
def : BuildAttribute<10, "", 4>, Requires<[Predicate<[], [VFP4]>]>;
// Floats follow IEEE 754, the stack is aligned to 8 bytes, floats are passed in registers, accesses may be unaligned.
foreach pair = [[20, 1], [23, 3], [24, 1], [25, 1], [28, 1], [34, 1]] in
  def : BuildAttribute<pair[0], "", pair[1]>;
def : BuildAttribute<44, "", 2>, Requires<[HasDivide]>;
def : DirectivesAtStart<"\t.syntax unified\n\t.arch armv7-a\n\t.arm\n">;
def : DirectivesAtStart<"\t.arch_extension idiv\n">, Requires<[HasDivide]>;
def : DirectivesAtStart<"\t.fpu vfpv3-d16\n">, Requires<[Predicate<[], [Half]>]>;
def : DirectivesAtStart<"\t.fpu vfpv3-d16-fp16\n">, Requires<[Predicate<[Half], [VFP4]>]>;
def : DirectivesAtStart<"\t.fpu vfpv4-d16\n">, Requires<[HasVFP4]>;

// The program counter reads as the address of its instruction plus 8.
class Branching<int elfType> : Relocation<elfType, 4, "Field"> {
  let Ahead = 8;
  let Addend = [AddendField<2, 0, 24>];
  let AddendBits = 26;
  // Its kind tells the linker whether it is Thumb code.
  let NeedsSymbol = true;
}
def Call : Branching<28>;
def Jump : Branching<29>;
class Halfword<int elfType, string half, bit isRelative> : Relocation<elfType, 4,
                                                                      !if(isRelative, "Field", "Absolute")> {
  let AsmPrefix = ":" # half # "16:" # !if(isRelative, "(", "");
  let AsmSuffix = !if(isRelative, "-.)", "");
  let Addend = [AddendField<0, 0, 12>, AddendField<12, 16, 4>];
  let AddendBits = 16;
  let NeedsSymbol = true;
}
def Low  : Halfword<43, "lower", false>;
def High : Halfword<44, "upper", false>;
def RelativeLow  : Halfword<45, "lower", true>;
def RelativeHigh : Halfword<46, "upper", true>;
class Literal<int elfType, string mark> : Relocation<elfType, 4> {
  let AsmSuffix = "(" # mark # ")";
  let NeedsSymbol = true;
}
def GOT : Literal<96, "GOT_PREL">;
def RelativeWord : Relocation<3, 4, "Field"> { let AsmSuffix = "-."; }
let ForData = true in {
  def Data32 : Relocation<2, 4>;
  def Data16 : Relocation<5, 2>;
  def Data8  : Relocation<8, 1>;
  def Distance32 : Relocation<3, 4, "Field">;
}
def Distance31 : Relocation<42, 4, "Field"> { let Addend = [AddendField<0, 0, 31>]; }
def Mentioned : Relocation<0, 0>;
def : UnwindIndex {
  let IndexSection = ".ARM.exidx";
  let TableSection = ".ARM.extab";
  let Distance = Distance31;
  let Mention = Mentioned;
  let Personalities = ["__aeabi_unwind_cpp_pr0", "__aeabi_unwind_cpp_pr1"];
}

include "registers.td"
include "formats.td"
include "integers.td"
include "memory.td"
include "control.td"
include "addresses.td"
include "floats.td"
include "conditions.td"
include "atomics.td"
include "calling.td"
include "assembly.td"

def ARM : Target<"arm"> {
  let Description = "32-bit Arm";
  let Architectures = ["armv7", "armv7a", "armv7l"];
  let TripleEnding = "eabihf";
  let DataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";
  let PointerType = i32;
  let ElfMachine = 40;
  let AddendsInPlace = true;
  let AttributeVendor = "aeabi";
  let AttributeSection = ".ARM.attributes";
  let AttributeDirective = ".eabi_attribute";
  let MappingSymbols = ["$a", "$d"];
  let DefaultProcessor = Generic;
  let UnalignedAccess = true;
  let RefusedFeatures = ["+soft-float", "-fp64", "-fpregs", "-vfp3d16", "+strict-align", "+reserve-r9", "+execute-only",
                         "+long-calls", "+harden-sls-retbr", "+harden-sls-blr", "+read-tp-tpidrurw",
                         "+read-tp-tpidrprw", "+mclass"];
  let CommentString = "@";
  let Nops = [[], [], [], [0x00, 0xF0, 0x20, 0xE3]];
  let FunctionAlignment = 4;
}
