// x86-64 with the System V ABI, in AT&T syntax.

include "dagsel/prelude.td"

def SSE41  : Feature<"sse4.1", "Rounding, and more operations on vectors of integers">;
def SSE42  : Feature<"sse4.2", "Includes sse4.1", [SSE41]>;
def POPCNT : Feature<"popcnt", "Counts the bits that are set">;
def LZCNT  : Feature<"lzcnt", "Counts leading zeros">;
def BMI    : Feature<"bmi", "Counts trailing zeros">;
def HasSSE41  : Predicate<[SSE41]>;
def HasPOPCNT : Predicate<[POPCNT]>;
def HasLZCNT  : Predicate<[LZCNT]>;
def HasBMI    : Predicate<[BMI]>;

def Baseline : Processor<"x86-64", []>;
def : Processor<"generic", []>;
foreach name = ["x86-64-v2", "nehalem", "sandybridge", "ivybridge"] in
  def : Processor<name, [SSE42, POPCNT]>;
foreach name = ["x86-64-v3", "x86-64-v4", "haswell", "skylake", "znver1", "znver2", "znver3", "znver4", "znver5"] in
  def : Processor<name, [SSE42, POPCNT, LZCNT, BMI]>;

def PCRelative : Relocation<2, 4, "InstructionEnd">;
def PCRelative8 : Relocation<15, 1, "InstructionEnd">;
def DirectCall : Relocation<4, 4, "InstructionEnd">;
def Absolute32S : Relocation<11, 4>;
let NeedsSymbol = true in {
  def PLT : Relocation<4, 4, "InstructionEnd"> { let AsmSuffix = "@PLT"; }
  // The linker may turn the `movq` that has it into a `leaq`.
  def GOT : Relocation<42, 4, "InstructionEnd"> { let AsmSuffix = "@GOTPCREL"; }
}
let ForData = true in {
  def Data64 : Relocation<1, 8>;
  def Data32 : Relocation<10, 4>;
  def Distance64 : Relocation<24, 8, "Field">;
  def Distance32 : Relocation<2, 4, "Field">;
}

include "registers.td"
include "formats.td"
include "moves.td"
include "arithmetic.td"
include "sse.td"
include "x87.td"
include "control.td"
include "conditions.td"
include "atomics.td"
include "calling.td"

def X86 : Target<"x86-64"> {
  let Description = "64-bit x86";
  let Architectures = ["x86_64", "amd64"];
  let Abi = "sysv";
  let DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
  let PointerType = i64;
  let ElfMachine = 62;
  let UnwindSectionType = 0x70000001;
  let DefaultProcessor = Baseline;
  let UnalignedAccess = true;
  let RegisterPrefix = "%";
  let Nops = [[0x90],
              [0x66, 0x90],
              [0x0F, 0x1F, 0x00],
              [0x0F, 0x1F, 0x40, 0],
              [0x0F, 0x1F, 0x44, 0, 0],
              [0x66, 0x0F, 0x1F, 0x44, 0, 0],
              [0x0F, 0x1F, 0x80, 0, 0, 0, 0],
              [0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0],
              [0x66, 0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0],
              [0x66, 0x2E, 0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0]];
  let FunctionAlignment = 16;
  let LoopAlignment = 16;
}
