// AArch64 with the AAPCS64, as Linux has it.

include "dagsel/prelude.td"

def FP   : Feature<"fp-armv8", "Floating point">;
def NEON : Feature<"neon", "Vectors of 64 and 128 bits", [FP]>;
def HasFP   : Predicate<[FP]>;
def HasNEON : Predicate<[NEON]>;
def Generic : Processor<"generic", [NEON]>;
def : Abi<"aapcs">;

class Marked<int elfType, string mark> : Relocation<elfType, 4> { let AsmPrefix = mark; }
def Page : Relocation<275, 4>;
def Low  : Marked<277, ":lo12:">;
// By the logarithm of the size of the access.
defvar lowTypes = [278, 284, 285, 286, 299];
foreach size = 0...4 in
  def Low # size : Marked<lowTypes[size], ":lo12:">;
let NeedsSymbol = true in {
  def GOTPage : Marked<311, ":got:">;
  def GOTLow  : Marked<312, ":got_lo12:">;
}
def Jump : Relocation<282, 4, "Field">;
def Call : Relocation<283, 4, "Field">;
let ForData = true in {
  def Data64 : Relocation<257, 8>;
  def Data32 : Relocation<258, 4>;
  def Distance64 : Relocation<260, 8, "Field">;
  def Distance32 : Relocation<261, 4, "Field">;
}

include "registers.td"
include "formats.td"
include "integers.td"
include "memory.td"
include "floats.td"
include "neon.td"
include "control.td"
include "conditions.td"
include "atomics.td"
include "threads.td"
include "calling.td"
include "assembly.td"
include "intrinsics.td"
include "constraints.td"

// Code for the small model does for this one too.
def : CodeModel<"tiny">;

def AArch64 : Target<"aarch64"> {
  let Description = "64-bit Arm";
  let Architectures = ["aarch64", "arm64"];
  let DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32";
  let PointerType = i64;
  let ElfMachine = 183;
  let DefaultProcessor = Generic;
  let UnalignedAccess = true;
  let RefusedFeatures = ["+strict-align", "+harden-sls-retbr", "+harden-sls-blr", "+tagged-globals", "+tpidr-el1",
                         "+tpidr-el2", "+tpidr-el3", "+tpidrro-el0"]
      # !foreach(n, !listremove(!range(1, 29), [18]), "+reserve-x" # n)
      # !foreach(n, !range(8, 19), "+call-saved-x" # n);
  let CommentString = "//";
  let Nops = [[], [], [], [0x1F, 0x20, 0x03, 0xD5]];
  let FunctionAlignment = 4;
}
