// AVR with avr-gcc's ABI, for devices with up to 128 KiB of program memory.

include "dagsel/prelude.td"

def FeatureMOVW : Feature<"movw", "Copies a pair in one instruction">;
def FeatureLPMX : Feature<"lpmx", "Loads from program memory into any register">;
def FeatureMUL  : Feature<"mul", "Multiplication">;
def FeatureJMP  : Feature<"jmpcall", "Absolute jumps and calls">;
def FeatureELPM : Feature<"elpm", "More than 64 KiB of program memory">;
def HasMOVW : Predicate<[FeatureMOVW]>;
def HasLPMX : Predicate<[FeatureLPMX]>;
def HasMUL  : Predicate<[FeatureMUL]>;
def HasJMP  : Predicate<[FeatureJMP]>;

// The ELF flags hold the number of the family, which the features tell.
defvar allFeatures = [FeatureMOVW, FeatureLPMX, FeatureMUL, FeatureJMP, FeatureELPM];
multiclass Family<int number, list<Feature> features, list<string> devices> {
  def "" : Processor<"avr" # number, features>;
  foreach device = devices in
    def : Processor<device, features>;
  def : ElfFlags<number>, Requires<[Predicate<features, !listremove(allFeatures, features)>]>;
}
defm Classic : Family<2, [], ["at90s8515", "at90s8535"]>;
defm : Family<25, [FeatureMOVW, FeatureLPMX],
              ["attiny44", "attiny45", "attiny84", "attiny85", "attiny88", "attiny861"]>;
defm : Family<35, [FeatureMOVW, FeatureLPMX, FeatureJMP], ["attiny167", "attiny1634", "atmega16u2", "atmega32u2"]>;
defm : Family<4, [FeatureMOVW, FeatureLPMX, FeatureMUL], ["atmega8", "atmega8a", "atmega48", "atmega48p", "atmega88",
                                                          "atmega88p"]>;
defm : Family<5, [FeatureMOVW, FeatureLPMX, FeatureMUL, FeatureJMP],
              ["atmega16", "atmega32", "atmega64", "atmega168", "atmega168p", "atmega324p", "atmega328", "atmega328p",
               "atmega328pb", "atmega32u4", "atmega640", "atmega644", "atmega644p"]>;
defm : Family<51, allFeatures, ["atmega128", "atmega1280", "atmega1281", "atmega1284", "atmega1284p", "at90usb1286"]>;
def : Abi<"avr-gcc">;

def ProgramMemory : AddressSpace<1, ".progmem.data">;
// The banks above 64 KiB.
foreach number = 2...6 in
  def : AddressSpace<number>;

class Marked<int elfType, string function> : Relocation<elfType, 2> {
  let AsmPrefix = function # "(";
  let AsmSuffix = ")";
}
def AbsoluteCall : Relocation<18, 4>;
def RelativeCall : Relocation<3, 2, "Field">;
def Relative : Relocation<3, 2, "InstructionEnd">;
def Low  : Marked<6, "lo8">;
def High : Marked<7, "hi8">;
// Code is addressed in words.
def CodeLow  : Marked<12, "pm_lo8">;
def CodeHigh : Marked<13, "pm_hi8">;
let ForData = true in {
  def Data16 : Relocation<4, 2>;
  def Data32 : Relocation<1, 4>;
  def Code16 : Marked<5, "pm"> { let ForCode = true; }
}

include "registers.td"
include "instructions.td"
include "arithmetic.td"
include "shifts.td"
include "memory.td"
include "control.td"
include "calling.td"
include "assembly.td"

def AVR : Target<"avr"> {
  let Description = "8-bit AVR microcontrollers";
  let DataLayout = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8";
  let PointerType = i16;
  let ElfMachine = 83;
  let DefaultProcessor = Classic;
  // Others have another size of return address, or other registers.
  let DefaultSuitsAll = false;
  let UnalignedAccess = true;
  let StartupRoutines = ["__do_copy_data", "__do_clear_bss", "__do_global_ctors", "__do_global_dtors"];
  let CommentString = ";";
  let DollarInNames = false;
  let Nops = [[], [0, 0]];
  let FunctionAlignment = 2;
}
