// Inline assembly: its constraints and modifiers, and the instructions that only it has.

def SIMPLE : RegisterClass<[i8], (sequence "R%u", 16, 23)>;
def LOWER  : RegisterClass<[i8], (sequence "R%u", 15, 2)>;
def POINTERS : RegisterClass<[i16], (add W30, W26)>;
foreach RC = [SIMPLE, LOWER] in
  def : Moves<RC, (MOV $dst, $src), (STD $reg, inSlot), (LDD $reg, inSlot)>;
def : Moves<POINTERS, (COPY16 $dst, $src), (STD16 $reg, inSlot), (LOAD16 $reg, inSlot)>;
def : AlsoNames<[GPR], [R0, R1, R28, R29]>;
def : AlsoNames<[UPPER], [R28, R29]>;
def : AlsoNames<[PAIR], [W0, Y]>;
def : AlsoNames<[COUNTER, POINTER], [Y]>;
def : RegisterAlias<"__tmp_reg__", R0>;
def : RegisterAlias<"__zero_reg__", R1>;
def : NamedNumber<["in", "out"], "__SREG__", StatusPort>;
def : NamedNumber<["in", "out"], "__SP_L__", StackLowPort>;
def : NamedNumber<["in", "out"], "__SP_H__", StackHighPort>;

def : RegisterConstraint<"r", [GPR, PAIR]>;
def : RegisterConstraint<"d", [UPPER, UPPER_PAIR]>;
def : RegisterConstraint<"a", [SIMPLE]>;
def : RegisterConstraint<"l", [LOWER]>;
def : RegisterConstraint<"w", [COUNTER]>;
def : RegisterConstraint<"e", [POINTERS]>;
def : RegisterConstraint<"x", [PAIR]> { let Fixed = [W26]; }
foreach letter = ["b", "z"] in
  def : RegisterConstraint<letter, [PAIR]> { let Fixed = [Z]; }
def : RegisterConstraint<"t", [GPR]> { let Fixed = [R0]; }
foreach letter = ["m", "Q"] in
  def : MemoryConstraint<letter, POINTER, "{}">;
def : NumberConstraint<"I", 0, 63>;
def : NumberConstraint<"J", -63, 0>;
def : NumberConstraint<"K", 2, 2>;
def : NumberConstraint<"L", 0, 0>;
def : NumberConstraint<"M", 0, 255>;
def : NumberConstraint<"N", -1, -1>;
foreach number = [8, 16, 24] in
  def : NumberConstraint<"O", number, number>;
def : NumberConstraint<"P", 1, 1>;
def : NumberConstraint<"R", -6, 5>;
foreach n = 0...7 in
  def : AsmModifier<!substr("ABCDEFGH", n, 1)> { let OfRegister = "{}"; let Part = n; }
def : AlsoNames<[POINTER], [W26]>;
def : ViewModifier<"a", POINTER>;

def : AssemblerSyntax {
  let Separator = "$";
  let AlignTakesBytes = true;
  let DotFollowsInstruction = true;
  let DataDirectives = [[], [".word"]];
  let Preamble = ["__tmp_reg__ = 0", "__zero_reg__ = 1", "__SREG__ = 63", "__SP_H__ = 62", "__SP_L__ = 61"];
  let Check = "check_instruction";
}
def NearBranch : Relocation<2, 2, "Field">;
def : SymbolOperand<near, [NearBranch]>;
foreach kind = [far, SImm<12, 1>] in
  def : SymbolOperand<kind, [RelativeCall]>;
def : SymbolOperand<UImm<22, 1>, [AbsoluteCall]>;
def : SymbolOperand<uimm8, [Low, High, CodeLow, CodeHigh]>;
def : SymbolOperand<uimm16, [Data16]>;

def : Fixed<"nop", 0x0000>;
def : Fixed<"sec", 0x9408>;
def : Fixed<"clc", 0x9488>;
def : Fixed<"set", 0x9468>;
def : Fixed<"clt", 0x94E8>;
def : Fixed<"sleep", 0x9588>;
def : Fixed<"break", 0x9598>;
def : Fixed<"wdr", 0x95A8>;
def : Fixed<"spm", 0x95E8>;
def : Compare<"cpse", 0b000100>;
def : InstAlias<(ins GPR:$d), "clr\t$d", [(EOR $d, $d, $d)]>;
def : InstAlias<(ins GPR:$d), "lsl\t$d", [(ADD $d, $d, $d)]>;
def : InstAlias<(ins GPR:$d), "rol\t$d", [(ADC $d, $d, $d)]>;
def : InstAlias<(ins UPPER:$d), "ser\t$d", [(LDI $d, 255)]>;
def : MnemonicAlias<"brcs", "brlo">;
def : MnemonicAlias<"brcc", "brsh">;
def : MnemonicAlias<"ld", "ldd">;
def : MnemonicAlias<"st", "std">;
def : OneRegister<"lpm\t$d, Z+", 0b1001000, 5, (outs GPR:$d), (ins)>, Requires<[HasLPMX]>;
foreach n = 0...3 in {
  defvar onPort = ["cbi", "sbic", "sbi", "sbis"][n];
  def : Inst<(outs), (ins UImm<5>:$port, UImm<3>:$place), onPort # "\t$port, $place"> {
    bits<2> Kind = n;
    bits<5> port;
    bits<3> place;
    bits<16> Inst = { 0b100110, Kind, port, place };
  }
  defvar mnemonic = ["bld", "bst", "sbrc", "sbrs"][n];
  def : Inst<(outs), (ins GPR:$d, UImm<3>:$place), mnemonic # "\t$d, $place"> {
    bits<2> Kind = n;
    bits<5> d;
    bits<3> place;
    bits<16> Inst = { 0b11111, Kind, d, 0b0, place };
  }
}
foreach pointer = ["X", "Y", "Z"] in {
  foreach step = !range(!if(!eq(pointer, "X"), 0, 1), 3) in {
    defvar text = !if(!eq(step, 2), "-", "") # pointer # !if(!eq(step, 1), "+", "");
    defvar mode = !add(step, !cond(!eq(pointer, "X"): 12, !eq(pointer, "Y"): 8, true: 0));
    def : OneRegister<"ld\t$d, " # text, 0b1001000, mode, (outs GPR:$d), (ins)>;
    def : OneRegister<"st\t" # text # ", $d", 0b1001001, mode, (outs), (ins GPR:$d)>;
  }
  def : Respelling<pointer, pointer # "+0">;
}
