// x86-64 with the System V ABI, in AT&T syntax.

include "dagsel/prelude.td"

def SSSE3  : Feature<"ssse3", "Looks up bytes in a vector">;
def SSE41  : Feature<"sse4.1", "Rounding, blends, and more operations on vectors of integers", [SSSE3]>;
def SSE42  : Feature<"sse4.2", "Orders 64-bit lanes", [SSE41]>;
def AVX1   : Feature<"avx", "Three operands, and 256-bit vectors of floats", [SSE42]>;
def AVX2   : Feature<"avx2", "256-bit vectors of integers", [AVX1]>;
def FMA    : Feature<"fma", "Fused multiplication and addition", [AVX1]>;
def F16C   : Feature<"f16c", "Converts between half and float", [AVX1]>;
def AVX512 : Feature<"avx512f", "Not used; vectors of 512 bits can't be passed with it", [AVX2, FMA, F16C]>;
def POPCNT : Feature<"popcnt", "Counts the bits that are set">;
def LZCNT  : Feature<"lzcnt", "Counts leading zeros">;
def BMI    : Feature<"bmi", "Counts trailing zeros, and works on the lowest bit that is set">;
def BMI2   : Feature<"bmi2", "Shifts by any register">;
def CX16   : Feature<"cx16", "Compares and swaps 16 bytes">;
foreach feature = [CX16, SSSE3, SSE41, SSE42, AVX2, FMA, F16C, POPCNT, LZCNT, BMI, BMI2] in
  def "Has" # !cast<string>(feature) : Predicate<[feature]>;
def HasAVX : Predicate<[AVX1]>;

def Baseline : Processor<"x86-64", []>;
def : Processor<"generic", []>;
def : Processor<"core2", [CX16, SSSE3]>;
foreach name = ["x86-64-v2", "nehalem", "westmere"] in
  def : Processor<name, [CX16, SSE42, POPCNT]>;
def : Processor<"sandybridge", [CX16, AVX1, POPCNT]>;
def : Processor<"ivybridge", [CX16, F16C, POPCNT]>;
foreach name = ["x86-64-v3", "haswell", "broadwell", "skylake", "alderlake", "raptorlake", "meteorlake", "znver1",
                "znver2", "znver3"] in
  def : Processor<name, [CX16, AVX2, FMA, F16C, POPCNT, LZCNT, BMI, BMI2]>;
foreach name = ["x86-64-v4", "skylake-avx512", "cascadelake", "icelake-client", "icelake-server", "tigerlake",
                "sapphirerapids", "emeraldrapids", "graniterapids", "znver4", "znver5"] in
  def : Processor<name, [CX16, AVX512, POPCNT, LZCNT, BMI, BMI2]>;

def : Abi<"sysv">;
// Those of the segment registers, and of 32-bit pointers.
foreach number = [256, 257, 258, 270, 271] in
  def : AddressSpace<number>;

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
include "bmi.td"
include "sse-formats.td"
include "sse.td"
include "packed.td"
include "lanes.td"
include "x87.td"
include "control.td"
include "conditions.td"
include "atomics.td"
include "threads.td"
include "calling.td"
include "intrinsics.td"
include "assembly.td"
include "assembly-sse.td"
include "memory-forms.td"
include "constraints.td"

def X86 : Target<"x86-64"> {
  let Description = "64-bit x86";
  let Architectures = ["x86_64", "amd64"];
  let DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
  let PointerType = i64;
  let ElfMachine = 62;
  let UnwindSectionType = 0x70000001;
  let DefaultProcessor = Baseline;
  let UnalignedAccess = true;
  let RefusedFeatures = ["-sse", "-sse2", "+soft-float", "+retpoline", "+retpoline-indirect-calls",
                         "+retpoline-indirect-branches", "+lvi-cfi", "+lvi-load-hardening", "+seses", "+harden-sls-ret",
                         "+harden-sls-ijmp", "+tagged-globals"];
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
